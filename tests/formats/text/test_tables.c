/* Reading tables in text, and telling them from clouds. */
#include "tests/formats/samples.h"

static const double table[] = {1.5, -2, 30, 7, 4, 5.25, 6, 8};

static const char *const spellings[] = {
    "1.5 -2 30 7\n4 5.25 6 8\n",
    "  1.5 \t -2\t30 7\n\n4 5.25 6 8",
    "1.5,-2,3e1,7\r\n+4, 5.25 ,6.,8\r\n",
    ";;;\n1.5;-2;30;7;\n4;5.25;6;8;\n;;;\n",
    "1.5 -2 30 7\r4 5.25 6 8\r",
    "\xEF\xBB\xBF+1.5,-2,30,7\n4,5.25,6,8\n",
    "\xEF\xBB\xBFx,y,scale,angle\n1.5,-2,30,7\n4,5.25,6,8\n",
    "\"a\",\"b, in mm\",\"c\",\"d\"\n\"1.5\",\"-2\",\"30\",\"7\"\n4,5.25,6,8\n",
    "bin 1\tbin 2\tbin 3\tbin 4\n1.5\t-2\t30\t7\n4\t5.25\t6\t8\n",
    ",0,1,2,3\n0,1.5,-2,30,7\n1,4,5.25,6,8\n",
    "\"\",\"V1\",\"V2\",\"V3\",\"V4\"\n\"1\",1.5,-2,30,7\n\"2\",4,5.25,6,8\n",
    "Name\ta\tb\tc\td\nold oak\t1.5\t-2\t30\t7\nelm\t4\t5.25\t6\t8\n",
    "id,a,b,c,d\n#1,1.5,-2,30,7\n#2,4,5.25,6,8\n",
    "tree,a,b,c,d\noak,1.5,-2,30,7\n#2,4,5.25,6,8\n",
    "a,b,c,d\n1.5,-2,30,7\n#0,0,0,0\n4,5.25,6,8\n",
    "sep=;\na;b;c;d\n1.5;-2;30;7\n4;5.25;6;8\n",
    "a,b,kind,c,d\n1.5,-2,oak,30,7\n4,5.25,,6,8\n",
    "# a title\n1.5 -2 30 7\n// a note\n4 5.25 6 8\n# the end\n",
    "1,5 -2 30 7\n4 5,25 6 8\n",
    "a;b;c;d\n1,5;-2;30;7\n;;;\n4;5,25;6;8\n",
    "Features\n1.5,-2,30,7\n4,5.25,6,8\n",
    "Features,,,,\n,,,,\nid,a,b,c,d\n,m,m,m,m\n1,1.5,-2,30,7\n2,4,5.25,6,8\n",
    "\t0\t1\t2\t3\n0\t1.5\t-2\t30\t7\n1\t4\t5.25\t6\t8\n",
    "a,b,c,d,note\n1.5,-2,30,7,\n4,5.25,6,8,\n",
    "a,b,c,d,Label\n1.5,-2,30,7,0\n4,5.25,6,8,1\n",
    "x,y,width,height\n1.5,-2,30,7\n4,5.25,6,8\n",
    "# x y z are in metres\n1.5 -2 30 7\n4 5.25 6 8\n",
};

START_TEST(every_spelling_gives_the_same_table)
{
    assert_array(save_text("a.csv", spellings[_i]), PCELL_FLOAT64, 2, 4, table);
}
END_TEST

static const struct {
    const char *name;
    const char *text;
    size_t dimensions;
} kinds[] = {
    {"a.txt", "1 2 3 4\n", 4},
    {"a.TSV", "1\t2\t3\t4\n", 4},
    {"a.dat", "1 2 3 4\n", 4},
    {"a.csv", "1\n", 1},
    {"a.csv", "x,y\n1,2\n", 2},
    {"a.xyz", "1 2 3 4\n", 3},
    {"a.pts", "1\n1 2 3 4\n", 3},
    {"a.csv", "Z,time,Y,X\n3,9,2,1\n", 3},
    {"a.csv", "Point,Elevation,Northing,Easting\n9,3,2,1\n", 3},
    {"a.tsv", "# columns: id x y z\n9\t1\t2\t3\n", 3},
    {"a.txt", "//X,Y,Z,Intensity\n1\n1,2,3,4\n", 3},
    {"a.txt", "FIELDS i x y z\nPOINTS 1\nDATA ascii\n9 1 2 3\n", 3},
};

START_TEST(the_name_and_the_header_decide_between_table_and_cloud)
{
    assert_array(save_text(kinds[_i].name, kinds[_i].text), PCELL_FLOAT64, 1, kinds[_i].dimensions,
                 (const double[]){1, 2, 3, 4});
}
END_TEST

START_TEST(a_first_row_that_counts_can_be_data)
{
    assert_array(save_text("a.csv", "0,1,2\n3,4,5\n"), PCELL_FLOAT64, 2, 3,
                 (const double[]){0, 1, 2, 3, 4, 5});
    assert_array(save_text("a.csv", "0.0,1,2\n.5,.5,.5\n"), PCELL_FLOAT64, 2, 3,
                 (const double[]){0, 1, 2, 0.5, 0.5, 0.5});
}
END_TEST

static const struct refusal refusals[] = {
    {"", "it is empty"},
    {"# nothing\na,b\n", "no rows of numbers"},
    {"1,2,3\n\n4,5\n", "line 3: expected 3 values but found 2"},
    {"1 2\n3 4 5\n", "line 2: expected 2 values but found 3"},
    {"1,2,3\n4,5,6\n7;8;9\n", "separator seems to differ"},
    {"1,234 2,345\n", "line 1: '1,234' may have a decimal comma or a thousands separator"},
    {"a,b\n1,5,2,5\n", "line 1: 'a,b' does not name the 4 values of the next line, which may have"},
    {"length\n1,5\n2,5\n", "may have decimal commas"},
    {"1,2\n3\n", "line 2: expected 2 values but found 1"},
    {"1.5,a,b\n1,2,3\n", "line 1: 'a' is not a number"},
    {"1,2,3\n4,,6\n", "line 2: a value is empty"},
    {",2,3\n4,5,6\n", "line 1: a value is empty"},
    {"a,b\n1,unknown\n3,4\n", "line 2: 'unknown' is not a number"},
    {"1,\xEF\xBC\x95\n", "outside ASCII"},
    {"NA,NA\n3,4\n", "line 1: 'NA' is not a number"},
    {"#N/A,#N/A\n3,4\n", "line 1: '#N/A' is not a number"},
    {"oak,1,2\nelm,3,4\n", "line 1: 'oak' is not a number"},
    {"1,2\na,b\n3,4\n", "line 2: 'a' is not a number"},
    {"0,1,2\n0.5,1.0,2.5\n", "line 1: it counts the columns"},
    {"0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9\n",
     "counts the columns"},
};

START_TEST(faults_are_named)
{
    assert_array_refused(save_text("a.csv", refusals[_i].text), refusals[_i].words);
}
END_TEST

START_TEST(the_widest_vectors_are_read_with_all_their_digits)
{
    enum { ROWS = 2, DIMENSIONS = 65536 };
    static double values[ROWS * DIMENSIONS];
    uint64_t seed = 1;
    for (int i = 0; i < COUNT_OF(values); i++)
        values[i] = random_between(&seed, -1e-100, 0);
    const char *path = save_array("wide.csv", PCELL_FLOAT64, ROWS, DIMENSIONS, values);
    assert_array(path, PCELL_FLOAT64, ROWS, DIMENSIONS, values);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("tables");
    TCase *tests = add_case(suite, "tables");
    tcase_add_loop_test(tests, every_spelling_gives_the_same_table, 0, COUNT_OF(spellings));
    tcase_add_loop_test(tests, the_name_and_the_header_decide_between_table_and_cloud, 0,
                        COUNT_OF(kinds));
    tcase_add_test(tests, a_first_row_that_counts_can_be_data);
    tcase_add_loop_test(tests, faults_are_named, 0, COUNT_OF(refusals));
    tcase_add_test(tests, the_widest_vectors_are_read_with_all_their_digits);
    return suite;
}
