/* Reading XYZ text. */
#include "tests/formats/samples.h"

#include <stdlib.h>

/* Each holds the points (1.5, -2, 30) and (4, 5.25, 6). */
static const char *const spellings[] = {
    "1.5 -2 30\n4 5.25 6\n",
    "  1.5 \t -2\t30 \n\n4 5.25 6",
    "1.5,-2,3e1\r\n+4, 5.25 ,6.\r\n",
    "1.5;-2;30;\n;;;\n4;5.25;6;\n",
    "1.5 -2 30\r4 5.25 6\r",
    "1.5 -2 30\r\r\n4 5.25 6\r\r\n",
    "\xEF\xBB\xBF+1.5 -2 30\n4 5.25 6\n",
    "\xEF\xBB\xBFX,Y,Z\n1.5,-2,30\n4,5.25,6\n",
    "\"x\",\"y\",\"z\"\n\"1.5\",\"-2\",\"30\"\n4,5.25,6\n",
    "z y id x\n30 -2 1 1.5\n6 5.25 2 4\n",
    ",x,y,z\n0,1.5,-2,30\n1,4,5.25,6\n",
    "Point name\tX\tY\tZ\nA1\t1.5\t-2\t30\nA2\t4\t5.25\t6\n",
    "# id x y z\n1 1.5 -2 30\n2 4 5.25 6\n",
    "# columns: y, x, z\n-2, 1.5, 30\n5.25, 4, 6\n",
    "//X,Y,Z\n2\n1.5,-2,30\n4,5.25,6\n",
    "# x y z are in metres\n1.5 -2 30\n// a note\n4 5.25 6\n# the end\n",
    "2\n1.5 -2 30\n4 5.25 6\n",
    "1\n1.5 -2 30\n1\n4 5.25 6\n",
    "2,,\n1.5,-2,30\n4,5.25,6\n",
    "1,5 -2 30\n4 5,25 6\n",
    "1,5 -2,0 30,0\n4,0 5,25 6,0\n",
    "1,500\t-2,000\t30,000\n4,0\t5,250\t6,000\n",
    "1,500;-2,000;30,000\n4,000;5,250;6,000\n",
    "x,y,z\n\"1,5\",-2,30\n4,\"5,25\",6\n",
    "1.5|-2|30\n4|5.25|6\n",
    "sep=~\n1.5~-2~30\n4~5.25~6\n",
    "1.5 \342\210\2222 30\n4 5.25 6\n",
    "1.5 -2 30 # a remark\r4 5.25 6 // another\n",
    "\t1.5\t\t-2\t30\n4\t5.25\t\t\t6\n",
    ",,,,\n,,x,y,z\n,,1.5,-2,30\n,,4,5.25,6\n",
    "\tx\ty\tz\n0\t1.5\t-2\t30\n1\t4\t5.25\t6\n",
    "Survey of the yard, 2024\n1.5 -2 30\n4 5.25 6\n",
    "My first scan\n1.5 -2 30\n4 5.25 6\n",
    "Origin,100,200,300\nx,y,z\nm,m,m\n1.5,-2,30\n4,5.25,6\n",
    "Point,Northing,Easting,Elevation,Code\n1,-2,1.5,30,\nCP2,5.25,4,6,\"big,\nold oak\"\n",
    "Y (m) X (m) Z [m]\n-2 1.5 30\n5.25 4 6\n",
    "\"Northing\n(m)\";Easting (m);H\n-2;1,5;30\n5,25;4;6\n",
    "pos_z,X coordinate,position.y,height\n30,1.5,-2,0\n6,4,5.25,0\n",
    "id,x,y,z\n\"A, 1\",1.5,-2,30\n# A2,0,0,0\n// A3,0,0,0\nA4,4,5.25,6\n# the end of the list\n",
    "id,x,y,z\nA1,1.5,-2,30\n#12,4,5.25,6\n#Total,5.5,3.25,36\n",
    "id,x,y,z\n#12,1.5,-2,30\nA1,4,5.25,6\n",
    "#Origin,1,2,3\nPoint;E;N;H\n#A1;1,5;-2;30\n#scan 3 of 5\n#A2;4;5,25;6\n",
    "#name x y z\n#1 1,5 -2 30\n# 2 0 0 0\n#3 4 5,25 6 # a remark\n",
    ",,id,x,y,z\n,,#1,1.5,-2,30\n,,#2,4,5.25,6\n",
    "id,x,y,z\n\"#1\",1.5,-2,30\n\"# 2\",4,5.25,6\n\"# a note, quoted\",,,\n",
    "x,y,z,id\n1.5,-2,30,A1\n#0,0,0,A2\n4,5.25,6,A3\n",
    "time,x,y,z\n1,1.5,-2,30\n#2,0,0,0\n3,4,5.25,6\n",
    "#0 0 0 0\n1.5 -2 30 1\n#0 0 0 0\n4 5.25 6 1\n",
    "1.5 -2 30 \"1,2,3,4,5,6,7\"\n4 5.25 6 \"1;2;3;4;5;6;7;8;9;0\"\n",
    "note,x,y,z\n12\" pipe,1.5,-2,30\nbig \"old\" oak,4,5.25,6\n",
    "```csv\nx,y,z\n1.5,-2,30\n4,5.25,6\n```\n",
    "note,x,y,z\n\"1,5\",1.5,-2,30\n\"1,234\",4,5.25,6\n",
    "Yard survey 2024\n1.5,-2,30\n4,5.25,6\n",
    "Scan 2024-01-05 10:30\n1.5 -2 30\n4 5.25 6\n",
    "x,y,z,450,550\n1.5,-2,30,0,0\n4,5.25,6,0,0\n",
    "1.5:-2:30\n4:5.25:6\n",
    "x y z time\n1.5 -2 30 1:10:20:30\n4 5.25 6 1:10:20:31\n",
    "N E H\n-2 1.5 30\n5.25 4 6\n",
    "1.5 -2 30\n4 5.25 6 old oak\n",
    "code,x,y,z\n\"1,5\",1.5,-2,30\nkerb,4,5.25,6\n",
    "x,y,z,note\n1.5,-2,30,\"see 1 2 3 4 5 6\"\n4,5.25,6,\"see 1 2 3 4 5 6\"\n",
};

START_TEST(every_spelling_gives_the_same_points)
{
    pcell_cloud *cloud = read_cloud(save_text("a.xyz", spellings[_i]));
    ck_assert_uint_eq(pcell_cloud_points(cloud).count, 2);
    assert_row(pcell_cloud_points(cloud), 0, 1.5, -2, 30);
    assert_row(pcell_cloud_points(cloud), 1, 4, 5.25, 6);
    pcell_cloud_free(cloud);
}
END_TEST

static const struct {
    const char *text;
    const char *fields;
} layouts[] = {
    {"1 2 3 0.5\n", "x y z intensity"},
    {"1 2 3 0.5 7\n", "x y z column_4 column_5"},
    {"1 2 3 10 20 30\n", "x y z red green blue"},
    {"1 2 3 0 0.6 -0.8\n4 5 6 0 0 0\n", "x y z nx ny nz"},
    {"1 2 3 0.5 0.5 900\n", "x y z column_4 column_5 column_6"},
    {"1 2 3 9 10 20 30\n", "x y z intensity red green blue"},
    {"1 2 3 10.0 20.0 30.0 255.0\n", "x y z red green blue alpha"},
    {"1 2 3 10 20 30 0 0 1\n", "x y z red green blue nx ny nz"},
    {"1 2 3 0 0 1 10 20 30\n", "x y z nx ny nz red green blue"},
    {"1 2 3 kerb\n", "x y z column_4"},
    {"x y z\n", "x y z"},
    {"x,y,z,4\n1.5,2.5,3.5,4.5\n", "x y z 4"},
    {",x,y,z,3,4\n0,1,2,3,4,5\n1,1,2,3,4,5\n", "column_1 x y z 3 4"},
    {"# x y z scan:line\n1 2 3 4\n", "x y z scan:line"},
    {"x,y,z,\"a \"\"b\"\", c\"\n1,2,3,4\n", "x y z a \"b\", c"},
    {"North,East,Up,red (8 bit),green,blue,Time (s)\n1,2,3,4,5,6,7\n",
     "y x z red green blue Time (s)"},
    {"0\n", "x y z"},
};

START_TEST(unnamed_columns_are_named_by_their_values)
{
    pcell_cloud *cloud = read_cloud(save_text("a.txt", layouts[_i].text));
    assert_fields(cloud, layouts[_i].fields);
    ck_assert_int_eq(pcell_cloud_has_color(cloud), strstr(layouts[_i].fields, "red") != NULL);
    ck_assert_int_eq(pcell_cloud_normals(cloud).count > 0,
                     strstr(layouts[_i].fields, "nx") != NULL);
    pcell_cloud_free(cloud);
}
END_TEST

START_TEST(named_columns_survive_writing)
{
    pcell_cloud *cloud = read_cloud(save_text("a.csv", "Nz,Label,X,Y,Z,R,G,B,GPS time,Ny,Nx,t,t\n"
                                                       "0.8,kerb,1,2,3,10,20,30,1e9,0.6,0,5,6\n"));
    cloud = through_ply(cloud);
    assert_fields(cloud, "x y z nx ny nz red green blue GPS_time t t_12");
    assert_row(pcell_cloud_normals(cloud), 0, 0, 0.6, 0.8);
    ck_assert_double_eq(field_value(cloud, 0, "blue"), 30);
    ck_assert_double_eq(field_value(cloud, 0, "GPS_time"), 1e9);
    ck_assert_double_eq(field_value(cloud, 0, "t_12"), 6);
    pcell_cloud_free(cloud);

    char *written = load_file(scratch_path("written.ply"), NULL);
    ck_assert_ptr_nonnull(strstr(written, "property uchar red\n"));
    free(written);
}
END_TEST

static const struct refusal refusals[] = {
    {"", "it is empty"},
    {"# nothing\n\n", "no points"},
    {"1,234 2,345 3,456\n", "line 1: '1,234' may have a decimal comma or a thousands separator"},
    {"0.5 1 2\n1,234 2 3\n", "line 2: '1,234' may have a decimal comma or a thousands separator"},
    {"0,5;1;2\n1.234;2;3\n", "line 2: '1.234' may have a decimal point or a thousands separator"},
    {"1.5 2 3\n1,5 2 3\n", "line 2: '1,5' has a decimal comma, unlike the numbers before it"},
    {"1,5, 2,5, 3,5\n", "line 1: '1,5, 2,5, 3,5' may have decimal commas"},
    {"x,y,z\n1,5,2,5,3,5\n", "line 2: expected 3 values but found 6 in '1,5,2,5,3,5'; decimal"},
    {"1 2 3\n1,2,3\n4,5,6\n", "line 1: expected 3 values but found 1"},
    {"1 2 3\n1,2,3\n", "separator seems to differ"},
    {"1 2\n", "line 1: expected 3 values but found 2"},
    {"1 2 3\n\n4 5 6 7\n", "line 3: expected 3 values but found 4"},
    {"1 2 3\n4 5\n", "line 2: expected 3 values but found 2"},
    {"1 2 3\n4\n", "line 2: expected 3 values but found 1"},
    {"1,2,3\n4,,6\n", "line 2: a value is empty"},
    {"1 2 3\n4 5 6m\n", "line 2: '6m' is not a number"},
    {"1,2,3\n#N/A,5,6\n", "line 2: '#N/A' is not a number"},
    {"1 two 3\n4 5 6\n", "line 1: 'two' is not a number"},
    {"x,y,z\n1,two,three\n4,5,6\n", "line 2: 'two' is not a number"},
    {"x\ty\tz\ti\n1\t\t3\t4\n", "line 2: a value is empty"},
    {"x,y,z,note\n1,2,3,\"two\nlines\"\n4,5\n", "line 4: expected 4 values but found 2"},
    {"x y depth\n1 2 3\n", "line 1: 'x y depth' seems to be a header, but does not name"},
    {"range,azimuth,tilt\n1,2,3\n", "line 1: 'range,azimuth,tilt' seems to be a header"},
    {"0,1,2\n0.5,1.5,2.5\n", "line 1: it counts the columns"},
    {"P1,1,2,3\nP2,4,5,6\n", "line 1: 'P1' is not a number; if it is a point's name, add a header"},
    {"x y z X\n1 2 3 4\n", "line 1: both 'x' and 'X' may be x"},
    {"E,N,Height,Elevation\n1,2,3,4\n", "line 1: both 'Height' and 'Elevation' may be z"},
    {"id,x,y,z\n1,1,2,3\nTotal,1,2,3\nMean,1,2,3\n",
     "line 3: 'Total' seems to sum up the other rows"},
    {"id,x,y,z\n11,1,2,3\n#12,4,5,6\n",
     "line 3: '#12,4,5,6' may be a comment, or a row whose name"},
    {"id x y z\n#A1 1 2 3\nA2 4 5 6\n", "line 2: '#A1 1 2 3' may be a comment"},
    {"id,x,y,z\n#1,1,2,3\n#2,4,,6\n", "line 3: a value is empty"},
    {"4000000000\n1 2 3\n", "claims 4000000000 points, but only 6 bytes follow"},
    {"2\n1.25 2.25 3.25\n", "it holds 1 points, and its count line claims 1 more"},
    {"1\n1 2 3\n4 5 6\n", "line 3: there are more points"},
    {"\xFF\xFE"
     "1",
     "UTF-16 text is damaged or cut short at byte 2"},
};

START_TEST(faults_are_named)
{
    assert_refused(save_text("a.xyz", refusals[_i].text), refusals[_i].words);
}
END_TEST

static const char *const grouped[] = {
    "1,234,567.5 1,234 0.125\n",
    "1.234.567,5;1.234;0,125\n",
    "\"1,234,567.5\",\"1,234\",0.125\n",
    "1'234'567.5\t1'234\t0.125\n",
    "1\302\240234\302\240567,5;1\240234;0,125\n",
};

START_TEST(thousands_may_be_grouped)
{
    pcell_cloud *cloud = read_cloud(save_text("a.txt", grouped[_i]));
    assert_row(pcell_cloud_points(cloud), 0, 1234567.5, 1234, 0.125);
    pcell_cloud_free(cloud);
}
END_TEST

START_TEST(what_comes_late_is_understood_too)
{
    enum { ROWS = 1000 };
    struct sample sample = {0};
    put_text(&sample, "x\ty\tz\tnote\ttime\n");
    for (int row = 0; row < ROWS; row++)
        put_text(&sample, "1,500\t2\t3\t\t7\n");
    put_text(&sample, "0,5\t2\t3\tkerb\t\n");

    pcell_cloud *cloud = read_cloud(save_sample("a.txt", &sample));
    assert_row(pcell_cloud_points(cloud), 0, 1.5, 2, 3);
    assert_fields(cloud, "x y z note time");
    cloud = through_ply(cloud);
    assert_fields(cloud, "x y z time");
    ck_assert_double_eq(field_value(cloud, 0, "time"), 7);
    ck_assert_double_nan(field_value(cloud, ROWS, "time"));
    pcell_cloud_free(cloud);
}
END_TEST

START_TEST(names_with_a_hash_are_read_beyond_the_first_lines)
{
    enum { ROWS = 1000 };
    struct sample sample = {0};
    put_text(&sample, "name,x,y,z\n");
    for (int row = 0; row < ROWS; row++)
        put_text(&sample, "%s%d,%d,2,3\n", row < _i * ROWS / 2 ? "P" : "#", row, row);
    pcell_cloud *cloud = read_cloud(save_sample("a.csv", &sample));
    ck_assert_uint_eq(pcell_cloud_points(cloud).count, ROWS);
    assert_row(pcell_cloud_points(cloud), ROWS - 1, ROWS - 1, 2, 3);
    pcell_cloud_free(cloud);
}
END_TEST

START_TEST(row_numbers_are_not_taken_for_x)
{
    struct sample sample = {0};
    for (int row = 0; row < 10; row++)
        put_text(&sample, "%d,5000000.5,500000.25,300\n", 100 + row);
    assert_refused(save_sample("a.csv", &sample), "add a header");
}
END_TEST

START_TEST(endless_lines_are_refused)
{
    const size_t length = 3 << 20;
    char *text = calloc(length + 1, 1);
    ck_assert_ptr_nonnull(text);
    memset(text, '1', length);
    assert_refused(save_text("long.xyz", text), "line 1: it is longer than");
    for (size_t i = 1; i < 10000; i += 2)
        text[i] = ' ';
    text[10000] = '\0';
    assert_refused(save_text("wide.xyz", text), "more than 4096 columns");
    free(text);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("xyz");
    TCase *tests = add_case(suite, "xyz");
    tcase_add_loop_test(tests, every_spelling_gives_the_same_points, 0, COUNT_OF(spellings));
    tcase_add_loop_test(tests, unnamed_columns_are_named_by_their_values, 0, COUNT_OF(layouts));
    tcase_add_test(tests, named_columns_survive_writing);
    tcase_add_loop_test(tests, faults_are_named, 0, COUNT_OF(refusals));
    tcase_add_loop_test(tests, thousands_may_be_grouped, 0, COUNT_OF(grouped));
    tcase_add_test(tests, what_comes_late_is_understood_too);
    tcase_add_loop_test(tests, names_with_a_hash_are_read_beyond_the_first_lines, 0, 2);
    tcase_add_test(tests, row_numbers_are_not_taken_for_x);
    tcase_add_test(tests, endless_lines_are_refused);
    return suite;
}
