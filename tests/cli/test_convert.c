/* pointcell convert. */
#include "tests/cli/program.h"
#include "tests/cli/room.h"

#include <pointcell/geometry.h>

#include <stdlib.h>

static void assert_file_is(const char *path, const char *text)
{
    char *content = load_file(path, NULL);
    ck_assert_str_eq(content, text);
    free(content);
}

static void assert_same_bytes(const char *path, const char *other_path)
{
    size_t lengths[2];
    char *contents[] = {load_file(path, &lengths[0]), load_file(other_path, &lengths[1])};
    ck_assert(lengths[0] == lengths[1] && memcmp(contents[0], contents[1], lengths[0]) == 0);
    free(contents[0]);
    free(contents[1]);
}

static const char *const names[][2] = {{"a.ply", "b.ply"}, {"a.pcd", "b.pcd"}, {"a.las", "b.las"},
                                       {"a.csv", "b.csv"}, {"a.pts", "b.pts"}, {"a.npy", "b.npy"}};

START_TEST(the_saved_transform_reproduces_what_register_wrote)
{
    const struct pair pair = save_plain_room();
    const char *registered = scratch_path(names[_i][0]);
    const char *converted = scratch_path(names[_i][1]);
    const char *transform = scratch_path("transform.txt");
    assert_status(
        RUN("register", pair.source, pair.target, "-o", registered, "--transform", transform), 0);
    assert_status(RUN("convert", pair.source, converted, "--apply", transform), 0);
    assert_same_bytes(registered, converted);
}
END_TEST

/* The first cell's centroid, x = 0.71, is nearer to the next cell's point than to its own. */
START_TEST(each_cell_keeps_its_own_point_nearest_the_centroid)
{
    const char *input = save_text("a.csv", "x,y,z,time\n1,0.5,0.5,1\n0.99,0,0,2\n0.99,0.99,0.99,3\n"
                                           "0.15,0.5,0.5,4\nnan,0,0,5\n0,0,0,6\n0,0,0,7\n"
                                           "-0.75,0,0,8\n-0.25,0,0,9\n");
    const char *output = scratch_path("b.csv");
    const struct run *run = RUN("convert", input, output, "--voxel", "1", "--json");
    assert_status(run, 0);
    ck_assert_double_eq(number_at(run, "input_points"), 9);
    ck_assert_double_eq(number_at(run, "points"), 3);
    assert_file_is(output, "x,y,z,time\n1,0.5,0.5,1\n0.15,0.5,0.5,4\n-0.75,0,0,8\n");

    assert_contains(RUN("convert", input, output, "--voxel", "0")->output, "Wrote 9 of 9 points");
    assert_contains(RUN("convert", input, output, "--voxel", "1e-30")->errors, "too small");
}
END_TEST

START_TEST(thinning_keeps_as_many_points_as_there_are_cells)
{
    const struct pair pair = save_room((struct room){.points = 20000, .type = PCELL_FLOAT64});
    pcell_cloud *cloud = read_cloud(pair.source);
    static double centroids[20000][3];
    size_t cells = 0;
    assert_ok(pcell_downsample(NULL, pcell_cloud_points(cloud), 0.2, centroids[0], &cells));
    pcell_cloud_free(cloud);
    const struct run *run = RUN("convert", pair.source, "/dev/null", "--voxel", "0.2", "--json");
    ck_assert_double_eq(number_at(run, "points"), (double)cells);
}
END_TEST

START_TEST(standard_output_gets_only_the_cloud)
{
    const char *input = save_text("a.xyz", "1.5 2 3\n");
    const struct run *run = RUN("convert", input, "/dev/stdout", "--format", "csv");
    ck_assert_str_eq(run->output, "x,y,z\n1.5,2,3\n");
    assert_contains(run->errors, "Wrote 1 of 1");
    assert_contains(RUN("convert", input, "/dev/stdout", "--ascii")->output, "format ascii 1.0\n");
}
END_TEST

START_TEST(an_unusable_output_is_refused_before_reading)
{
    const char *missing = scratch_path("missing.ply");
    const char *transform = save_text("transform.txt", "");
    const struct run *run = RUN("convert", missing, scratch_path("a.e57"));
    assert_status(run, 2);
    assert_contains(run->errors, "a.e57: a cloud is written only as .ply, .pcd");
    assert_contains(RUN("convert", missing, scratch_path("a"))->errors, "written only as");
    assert_contains(RUN("convert", missing, "/dev/stdout", "--format", "dxf")->errors,
                    "--format dxf: ");
    assert_contains(RUN("convert", missing, transform, "--apply", transform)->errors,
                    "replace the transform");
}
END_TEST

START_TEST(writing_over_the_input_loses_nothing)
{
    const char *shift = save_text("shift.txt", "1 0 0 10\n0 1 0 0\n0 0 1 0\n0 0 0 1\n");
    const char *path = save_text("a.csv", "x,y,z,time\n1,2,3,4\n");
    assert_status(RUN("convert", path, path, "--apply", shift), 0);
    assert_file_is(path, "x,y,z,time\n11,2,3,4\n");

    path = save_text("b.csv", "x,y,z,label\n1,2,3,kerb\n");
    assert_status(RUN("convert", path, path, "--apply", shift), 0);
    assert_file_is(path, "x,y,z,label\n11,2,3,kerb\n");

    static const char labelled[] = "1\n1 2 3 kerb\n";
    path = save_text("b.pts", labelled);
    const struct run *run = RUN("convert", path, path, "--apply", shift);
    assert_status(run, 2);
    assert_contains(run->errors, "would lose the text in 'column_4'");
    assert_status(RUN("register", path, save_plain_room().target, "-o", path), 2);
    assert_file_is(path, labelled);

    path = save_text("c.pts", "1\n1 2 3 0 0 1\n");
    assert_contains(RUN("convert", path, path)->errors, "would lose the normals");
}
END_TEST

START_TEST(losses_and_odd_names_reach_the_json)
{
    const char *input = save_text("a\"\n\xFF.csv", "x,y,z,h\xF6he\n1,2,3,4\n");
    const struct run *run = RUN("convert", input, scratch_path("b\xFE.pts"), "--json");
    assert_status(run, 0);
    assert_contains(text_at(run, "input"), "a\"\n\xC3\xBF.csv");
    assert_contains(text_at(run, "left_out"), "the field 'h");
    assert_contains(run->errors, "leaves out the field 'h");
}
END_TEST

START_TEST(a_full_disk_is_a_system_failure)
{
    const struct run *run = RUN("convert", save_plain_room().source, "/dev/full");
    assert_status(run, 3);
    assert_contains(run->errors, "No space");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("convert");
    TCase *tests = add_case(suite, "convert");
    tcase_add_loop_test(tests, the_saved_transform_reproduces_what_register_wrote, 0,
                        COUNT_OF(names));
    tcase_add_test(tests, each_cell_keeps_its_own_point_nearest_the_centroid);
    tcase_add_test(tests, thinning_keeps_as_many_points_as_there_are_cells);
    tcase_add_test(tests, standard_output_gets_only_the_cloud);
    tcase_add_test(tests, an_unusable_output_is_refused_before_reading);
    tcase_add_test(tests, writing_over_the_input_loses_nothing);
    tcase_add_test(tests, losses_and_odd_names_reach_the_json);
    tcase_add_test(tests, a_full_disk_is_a_system_failure);
    return suite;
}
