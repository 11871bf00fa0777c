/* The files that pointcell register writes. */
#include "support/view.h"
#include "tests/cli/program.h"
#include "tests/cli/room.h"

#include <pointcell/geometry.h>

#include <math.h>

#define MAP_CORNER 500000, 5000000, 300

enum { POINTS = 6000 };

static void assert_cloud_near(const char *path, pcell_points expected, pcell_type type,
                              double tolerance)
{
    pcell_cloud *cloud = read_cloud(path);
    const pcell_points points = pcell_cloud_points(cloud);
    ck_assert_int_eq(points.type, type);
    ck_assert_uint_eq(points.count, expected.count);
    for (size_t row = 0; row < points.count; row++) {
        double found[3];
        double wanted[3];
        view_read(points, row, found);
        view_read(expected, row, wanted);
        for (size_t axis = 0; axis < 3; axis++)
            ck_assert_double_le(fabs(found[axis] - wanted[axis]), tolerance);
    }
    pcell_cloud_free(cloud);
}

/* Checks the moved source against the target, whose points it shares. */
static void assert_lands_on_target(const char *moved, struct pair pair, pcell_type type)
{
    pcell_cloud *target = read_cloud(pair.target);
    assert_cloud_near(moved, pcell_cloud_points(target), type, 0.01);
    pcell_cloud_free(target);
}

START_TEST(the_saved_transform_reproduces_the_moved_cloud)
{
    const struct pair pair =
        save_room((struct room){POINTS, PCELL_FLOAT64, {MAP_CORNER}, {MAP_CORNER}, false});
    const char *moved = scratch_path("moved.ply");
    const char *saved = scratch_path("transform.txt");
    const struct run *run =
        RUN("register", pair.source, pair.target, "-o", moved, "--transform", saved);
    assert_status(run, 0);
    ck_assert_str_eq(run->errors, "");
    assert_lands_on_target(moved, pair, PCELL_FLOAT64);

    static double again[3 * POINTS];
    pcell_transform transform;
    pcell_cloud *source = read_cloud(pair.source);
    assert_ok(pcell_transform_read(saved, &transform));
    assert_ok(
        pcell_transform_points(NULL, pcell_cloud_points(source), &transform, PCELL_FLOAT64, again));
    assert_cloud_near(moved, pcell_points_f64(again, POINTS), PCELL_FLOAT64, 0);
    pcell_cloud_free(source);
}
END_TEST

START_TEST(float_stays_float_near_the_origin)
{
    const struct pair pair = save_plain_room();
    assert_status(RUN("register", pair.source, pair.target, "-o", pair.source), 0);
    assert_lands_on_target(pair.source, pair, PCELL_FLOAT32);
}
END_TEST

START_TEST(float_becomes_double_when_moved_far)
{
    const struct pair pair = save_room((struct room){.points = POINTS, .target_corner = {5000}});
    const char *guess = save_text("guess.txt", "1 0 0 5000\n0 1 0 0\n0 0 1 0\n0 0 0 1\n");
    const char *moved = scratch_path("moved.ply");
    assert_status(RUN("register", pair.source, pair.target, "--init", guess, "-o", moved), 0);
    assert_lands_on_target(moved, pair, PCELL_FLOAT64);
}
END_TEST

START_TEST(float_in_map_coordinates_gets_a_warning)
{
    const struct pair pair =
        save_room((struct room){POINTS, PCELL_FLOAT32, {MAP_CORNER}, {MAP_CORNER}, false});
    const struct run *run = RUN("register", pair.source, pair.target, "--json");
    ck_assert_double_eq(number_at(run, "coarse_resolution"), 0.5);
    assert_contains(run->errors, "warning: float32");
    assert_contains(run->errors, "only 0.5");

    run = RUN("register", pair.source, pair.target, "--quiet");
    ck_assert_str_eq(run->errors, "");
    assert_contains(run->output, "Status:");
}
END_TEST

/* Two points are too few to register, so the result is exactly the first guess. */
START_TEST(normals_turn_and_fields_survive)
{
    const char *source = save_text("source.csv", "x,y,z,nx,ny,nz,intensity,time,class,label\n"
                                                 "1,2,3,1,0,0,0.25,1700000000.5,2,kerb\n"
                                                 "4,5,6,0,0,1,0.75,1700000001.5,6,roof\n");
    const char *guess = save_text("guess.txt", "0 -1 0 10\n1 0 0 0\n0 0 1 0\n0 0 0 1\n");
    const char *moved = scratch_path("moved.ply");
    const struct run *run =
        RUN("register", source, save_plain_room().target, "--init", guess, "-o", moved);
    assert_status(run, 1);
    assert_contains(run->errors, "leaves out the text in 'label'");

    pcell_cloud *cloud = read_cloud(moved);
    assert_fields(cloud, "x y z nx ny nz intensity time class");
    assert_row(pcell_cloud_points(cloud), 0, 8, 1, 3);
    assert_row(pcell_cloud_normals(cloud), 0, 0, 1, 0);
    ck_assert_double_eq(field_value(cloud, 1, "time"), 1700000001.5);
    pcell_cloud_free(cloud);
}
END_TEST

static void assert_refused_at_once(const struct run *run, const char *words)
{
    assert_status(run, 2);
    assert_contains(run->errors, words);
    ck_assert_str_eq(run->output, "");
}

START_TEST(bad_output_paths_are_refused_before_the_work)
{
    const struct pair pair = save_plain_room();
    const char *source = pair.source;
    const char *target = pair.target;
    const char *fresh = scratch_path("fresh.ply");
    assert_refused_at_once(RUN("register", source, target, "-o", scratch_path("a.e57")), ".ply");
    assert_refused_at_once(RUN("register", source, target, "-o", scratch_path("no/a.ply")),
                           "No such file");
    assert_refused_at_once(RUN("register", source, target, "--transform", scratch_path("")),
                           "Is a directory");
    assert_refused_at_once(RUN("register", source, target, "-o", target), "replace the target");
    assert_refused_at_once(RUN("register", source, target, "--transform", source),
                           "replace the source");
    assert_refused_at_once(RUN("register", source, target, "-o", fresh, "--transform", fresh),
                           "replace the moved cloud");
}
END_TEST

START_TEST(a_full_disk_does_not_cost_the_result)
{
    const struct pair pair = save_plain_room();
    const char *moved = scratch_path("moved.ply");
    const struct run *run = RUN("register", pair.source, pair.target, "--transform", "/dev/full",
                                "-o", moved, "--json");
    assert_status(run, 3);
    assert_contains(run->errors, "No space left");
    ck_assert_str_eq(text_at(run, "status"), "converged");
    assert_lands_on_target(moved, pair, PCELL_FLOAT32);
}
END_TEST

START_TEST(a_cloud_on_standard_output_has_it_alone)
{
    const struct pair pair = save_plain_room();
    const char *redirected = scratch_path("redirected");
    const char *const words[] = {"register", pair.source, pair.target, "-o", "/dev/stdout", NULL};
    const struct run *run = run_program(redirected, words);
    assert_status(run, 0);
    assert_contains(run->errors, "converged");
    assert_lands_on_target(redirected, pair, PCELL_FLOAT32);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("outputs");
    TCase *tests = add_case(suite, "outputs");
    tcase_add_test(tests, the_saved_transform_reproduces_the_moved_cloud);
    tcase_add_test(tests, float_stays_float_near_the_origin);
    tcase_add_test(tests, float_becomes_double_when_moved_far);
    tcase_add_test(tests, float_in_map_coordinates_gets_a_warning);
    tcase_add_test(tests, normals_turn_and_fields_survive);
    tcase_add_test(tests, bad_output_paths_are_refused_before_the_work);
    tcase_add_test(tests, a_full_disk_does_not_cost_the_result);
    tcase_add_test(tests, a_cloud_on_standard_output_has_it_alone);
    return suite;
}
