/* What each format makes of a cloud's fields and of their names. */
#include "formats/cloud.h"
#include "support/memory.h"
#include "support/view.h"
#include "tests/formats/writing/written.h"

#include <math.h>

static const char survey[] =
    "FIELDS x y z normal_x normal_y normal_z intensity time class rgb\n"
    "SIZE 8 8 8 4 4 4 2 8 1 4\nTYPE F F F F F F U F U U\nPOINTS 2\nDATA ascii\n"
    "500000.001 5400000.002 1.5 1 0 0 65535 1700000000.000001 2 16711680\n"
    "nan nan nan 0 0 1 7 0.1 6 255\n";

static const struct {
    const char *name;
    bool as_text;
} targets[] = {
    {"b.ply", false}, {"b.PLY", true},  {"b.pcd", false}, {"b.pcd", true},  {"b.npy", false},
    {"b.csv", false}, {"b.tsv", false}, {"b.txt", false}, {"b.xyz", false},
};

static const struct written *write_to_target(int target, pcell_cloud *cloud,
                                             const pcell_transform *transform)
{
    const pcell_write_options options = {.as_text = targets[target].as_text,
                                         .transform = transform};
    return write_as(targets[target].name, cloud, options);
}

static void assert_color(const pcell_cloud *cloud, size_t row, double red, double blue)
{
    const pcell_colors colors = pcell_cloud_points(cloud).colors;
    ck_assert_uint_eq(colors.channels, 3);
    ck_assert_double_eq(view_channel(colors, row, 0), red);
    ck_assert_double_eq(view_channel(colors, row, 2), blue);
}

START_TEST(attributes_survive_and_normals_turn_in_any_locale)
{
    if (_i % 2 == 1 && !select_decimal_comma())
        return;
    const pcell_transform turn = {{{0, -1, 0, 0}, {1, 0, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
    const struct written *file = write_to_target(_i / 2, cloud_of("a.pcd", survey), &turn);
    ck_assert_str_eq(file->report.left_out, "");

    pcell_cloud *cloud = read_cloud(file->path);
    assert_row(pcell_cloud_points(cloud), 0, -5400000.002, 500000.001, 1.5);
    assert_row(pcell_cloud_normals(cloud), 0, 0, 1, 0);
    ck_assert(isnan(field_value(cloud, 1, "x")));
    ck_assert_double_eq(field_value(cloud, 0, "intensity"), 65535);
    ck_assert_double_eq(field_value(cloud, 0, "time"), 1700000000.000001);
    ck_assert_double_eq(field_value(cloud, 1, "class"), 6);
    assert_color(cloud, 0, 1, 0);
    assert_color(cloud, 1, 0, 1);
    pcell_cloud_free(cloud);
}
END_TEST

START_TEST(an_empty_cloud_can_be_read_again)
{
    const pcell_write_options none = {.rows = (size_t[]){0}, .as_text = targets[_i].as_text};
    pcell_cloud *cloud =
        read_cloud(write_as(targets[_i].name, cloud_of("a.pcd", survey), none)->path);
    ck_assert_uint_eq(pcell_cloud_points(cloud).count, 0);
    pcell_cloud_free(cloud);
}
END_TEST

static const struct {
    const char *name;
    const char *source;
    const char *content;
} texts[] = {
    {"b.xyz", "1.5 2 3\n", "1.5 2 3\n"},
    {"b.txt", "1.5 2 3 0.25\n", "# x y z intensity\n1.5 2 3 0.25\n"},
    {"b.csv", "1.5 2 3\n", "x,y,z\n1.5,2,3\n"},
    {"b.tsv", "1.5 2 3\n", "x\ty\tz\n1.5\t2\t3\n"},
    {"b.pts", "x y z r g b intensity\n1.5 2 3 255 0 9 -40\n", "1\n1.5 2 3 -40 255 0 9\n"},
    {"b.pts", "x y z r g b\n1.5 2 3 1 0.5 0\n", "1\n1.5 2 3 255 128 0\n"},
    {"b.pcd", "1.5 2 3 255 0 0\n",
     "# .PCD v0.7 - Point Cloud Data file format\nVERSION 0.7\nFIELDS x y z rgb\nSIZE 8 8 8 4\n"
     "TYPE F F F U\nCOUNT 1 1 1 1\nWIDTH 1\nHEIGHT 1\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS 1\n"
     "DATA ascii\n1.5 2 3 16711680\n"},
};

START_TEST(text_is_laid_out_as_other_programs_expect)
{
    pcell_cloud *cloud = cloud_of("a.xyz", texts[_i].source);
    ck_assert_str_eq(write_as(texts[_i].name, cloud, AS_TEXT)->content, texts[_i].content);
}
END_TEST

START_TEST(binary_pcd_packs_a_colour_as_a_float)
{
    pcell_points points = pcell_points_f32((float[]){1, 2, 3}, 1);
    points.colors = (pcell_colors){(uint8_t[]){255, 0, 9}, 0, PCELL_UINT8, 3};
    pcell_cloud *cloud = NULL;
    assert_ok(pcell_cloud_create(points, &cloud));
    const struct written *file = write_as("a.pcd", cloud, PLAINLY);
    assert_has(file->content, "FIELDS x y z rgb\nSIZE 4 4 4 4\nTYPE F F F F\n");
    ck_assert_mem_eq(file->content + file->length - 4, "\x09\0\xFF\0", 4);
}
END_TEST

START_TEST(pcd_holds_doubles_as_text)
{
    const struct written *file = write_as("b.pcd", cloud_of("a.pcd", survey), PLAINLY);
    assert_has(file->content, "SIZE 8 8 8 8 8 8 2 8 1 4\n");
    assert_has(file->content, "DATA ascii\n500000.001 5400000.002 1.5 1 0 0 65535");
}
END_TEST

START_TEST(pcd_keeps_fine_colours_beside_the_packed_ones)
{
    pcell_cloud *cloud = cloud_of("a.csv", "x,y,z,r,g,b\n1,2,3,65535,1234,0\n");
    cloud = read_cloud(write_as("a.pcd", cloud, PLAINLY)->path);
    assert_fields(cloud, "x y z rgb red green blue");
    assert_color(cloud, 0, 1, 0);
    cloud = through_ply(cloud);
    ck_assert_double_eq(field_value(cloud, 0, "green"), 1234);
    pcell_cloud_free(cloud);
}
END_TEST

START_TEST(whole_fractions_of_white_stay_bright)
{
    pcell_cloud *cloud = cloud_of("a.csv", "x,y,z,r,g,b\n1,2,3,1,0,0\n");
    cloud = read_cloud(write_to_target(_i, cloud, NULL)->path);
    assert_color(cloud, 0, 1, 0);
    pcell_cloud_free(cloud);
}
END_TEST

START_TEST(the_sixteen_bits_of_a_las_colour_come_back_from_pcd)
{
    pcell_cloud *cloud = cloud_of("a.csv", "x,y,z,r,g,b\n1,2,3,65535,1234,0\n");
    cloud = read_cloud(write_as("a.las", cloud, PLAINLY)->path);
    cloud = read_cloud(write_as("a.pcd", cloud, PLAINLY)->path);
    cloud = read_cloud(write_as("b.las", cloud, PLAINLY)->path);
    ck_assert_double_eq(field_value(cloud, 0, "packed_red"), 255);
    ck_assert_double_eq(field_value(cloud, 0, "green"), 1234);
    pcell_cloud_free(cloud);
}
END_TEST

static const char frame[] = "FIELDS x y z histogram stamp\nSIZE 4 4 4 4 8\nTYPE F F F F U\n"
                            "COUNT 1 1 1 2 1\nWIDTH 2\nHEIGHT 2\nDATA ascii\n"
                            "1 2 3 0.5 0.25 18446744073709551615\n4 5 6 7 8 9\n"
                            "0 0 0 0 0 0\n0 0 0 0 0 0\n";

START_TEST(grids_arrays_and_long_integers_go_where_they_can)
{
    const struct written *file = write_as("b.pcd", cloud_of("a.pcd", frame), AS_TEXT);
    assert_has(file->content, "COUNT 1 1 1 2 1\nWIDTH 2\nHEIGHT 2\n");
    assert_has(file->content, "0.5 0.25 18446744073709551615\n");
    ck_assert_str_eq(file->report.left_out, "");

    file = write_as("b.npy", cloud_of("a.pcd", frame), PLAINLY);
    assert_has(file->content + 10, "('histogram', '<f4', (2,)), ('stamp', '<u8')");
    file = write_as("b.csv", cloud_of("a.pcd", frame), PLAINLY);
    assert_has(file->content, "histogram_0,histogram_1,stamp\n1,2,3,0.5,0.25,18446744073709551615");
    ck_assert_str_eq(file->report.left_out, "the 2 x 2 grid");

    const pcell_write_options one_row = {.rows = (size_t[]){1}, .row_count = 1};
    file = write_as("b.pcd", cloud_of("a.pcd", frame), one_row);
    assert_has(file->content, "WIDTH 1\nHEIGHT 1\n");
    ck_assert_str_eq(file->report.left_out, "the 2 x 2 grid");
}
END_TEST

START_TEST(positions_alone_are_a_plain_array)
{
    const char *path = write_as("a.npy", cloud_of("a.xyz", "1 2 3\n4 5 6\n"), PLAINLY)->path;
    assert_array(path, PCELL_FLOAT64, 2, 3, (const double[]){1, 2, 3, 4, 5, 6});
}
END_TEST

START_TEST(what_pts_cannot_hold_is_named)
{
    ck_assert_str_eq(write_as("a.pts", cloud_of("a.pcd", survey), PLAINLY)->report.left_out,
                     "the normals, the field 'time', the field 'class'");
}
END_TEST

START_TEST(the_coordinate_system_is_named_where_it_is_lost)
{
    pcell_cloud *cloud = cloud_of("a.xyz", "1 2 3\n");
    strcpy(cloud->coordinate_system, "EPSG:25832");
    assert_has(write_to_target(_i, cloud, NULL)->report.left_out, "coordinate system (EPSG:25832)");
}
END_TEST

static const struct {
    const char *name;
    const char *file;
    const char *written;
} names[] = {
    {"a\nend_header", "b.ply", "double a_end_header\nend_header\n"},
    {"a b\r\nDATA", "b.pcd", "FIELDS x y z a_b__DATA\n"},
    {"X", "b.ply", "double X_4\n"},
    {"h\xC3\xB6he", "b.ply", "double h__he\n"},
    {"h\xC3\xB6he", "b.csv", "z,h\xC3\xB6he\n"},
    {"h\xF6he\xED\xA0\x80", "b.csv", "z,h_he___\n"},
    {"a,\"b\"\nc", "b.csv", "z,\"a,\"\"b\"\"_c\"\n"},
    {"0#", "b.csv", "z,\"0#\"\n"},
    {"=1+1", "b.csv", "z,'=1+1\n"},
    {" @SUM(A1)", "b.tsv", "z\t\" '@SUM(A1)\"\n"},
    {"a;-2", "b.csv", "z,\"a;'-2\"\n"},
    {"\t+a", "b.tsv", "z\t_+a\n"},
    {"532", "b.csv", "z,_532\n"},
    {"a b,c", "b.xyz", "# x y z a_b_c\n"},
    {"a', 'O')\\\n", "b.npy", "('a\\', \\'O\\')\\\\_', '<f8'), ]"},
    {"h\xC3\xB6he", "b.npy", "NUMPY\3"},
};

START_TEST(a_name_stays_a_name)
{
    pcell_cloud *cloud = cloud_of("a.xyz", "1 2 3 4\n");
    struct column *column = columns_last(&cloud->columns);
    memory_free(column->name);
    column->name = memory_copy_text(names[_i].name);

    const struct written *file = write_as(names[_i].file, cloud, PLAINLY);
    const char *expected = names[_i].written;
    ck_assert_ptr_nonnull(memmem(file->content, file->length, expected, strlen(expected)));
    cloud = read_cloud(file->path);
    ck_assert_uint_eq(pcell_cloud_field_count(cloud), 4);
    ck_assert_double_eq(field_value(cloud, 0, pcell_cloud_field_name(cloud, 3)), 4);
    pcell_cloud_free(cloud);
}
END_TEST

START_TEST(a_name_of_zero_bytes_is_no_name)
{
    static const char ply[] = "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\n"
                              "property float y\nproperty float z\nproperty float \0\0a\n"
                              "end_header\n1 2 3 4\n";
    static const char csv[] = "Title\nx,y,z,\0a\n1,2,3,4\n";
    const char *path = scratch_path(_i == 0 ? "a.ply" : "a.csv");
    write_file(path, _i == 0 ? ply : csv, (_i == 0 ? sizeof ply : sizeof csv) - 1);
    pcell_cloud *cloud = read_cloud(write_as("b.csv", read_cloud(path), PLAINLY)->path);
    ck_assert_double_eq(field_value(cloud, 0, "column_4"), 4);
    pcell_cloud_free(cloud);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("fields");
    TCase *tests = add_case(suite, "fields");
    tcase_add_loop_test(tests, attributes_survive_and_normals_turn_in_any_locale, 0,
                        2 * COUNT_OF(targets));
    tcase_add_loop_test(tests, an_empty_cloud_can_be_read_again, 0, COUNT_OF(targets));
    tcase_add_loop_test(tests, text_is_laid_out_as_other_programs_expect, 0, COUNT_OF(texts));
    tcase_add_test(tests, binary_pcd_packs_a_colour_as_a_float);
    tcase_add_test(tests, pcd_holds_doubles_as_text);
    tcase_add_test(tests, pcd_keeps_fine_colours_beside_the_packed_ones);
    tcase_add_loop_test(tests, whole_fractions_of_white_stay_bright, 0, COUNT_OF(targets));
    tcase_add_test(tests, the_sixteen_bits_of_a_las_colour_come_back_from_pcd);
    tcase_add_test(tests, grids_arrays_and_long_integers_go_where_they_can);
    tcase_add_test(tests, positions_alone_are_a_plain_array);
    tcase_add_test(tests, what_pts_cannot_hold_is_named);
    tcase_add_loop_test(tests, the_coordinate_system_is_named_where_it_is_lost, 0,
                        COUNT_OF(targets));
    tcase_add_loop_test(tests, a_name_stays_a_name, 0, COUNT_OF(names));
    tcase_add_loop_test(tests, a_name_of_zero_bytes_is_no_name, 0, 2);
    return suite;
}
