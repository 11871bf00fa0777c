/* A local map's own calls: add, drop, read and register. */
#include "tests/host/maps.h"

#include <math.h>

static pcell_map *map_of(pcell_points scan, pcell_transform pose, const pcell_map_options *options)
{
    pcell_map *map = test_map(options);
    assert_ok(pcell_map_add(NULL, map, scan, &pose));
    return map;
}

static pcell_registration located(pcell_points scan, const pcell_map *map, pcell_transform prior,
                                  double reach)
{
    pcell_registration result;
    pcell_registration_init(&result);
    assert_ok(pcell_map_register(NULL, map, scan, &prior, reach, &result));
    return result;
}

START_TEST(it_holds_a_scan_at_its_pose_and_only_once)
{
    const pcell_transform pose = motion((double[]){1, 2, 3}, 50, (double[]){5e5, 4e6, 100});
    const pcell_points scan = room_corner(20000, 0, 1);
    pcell_map *map = map_of(scan, pose, NULL);
    const pcell_points held = points_of_map(map);
    ck_assert_uint_gt(held.count, 3000);

    /* Only the cells along the edges average two walls. */
    const double *back = moved(held, inverse_of(pose)).data;
    size_t on_walls = 0;
    for (size_t i = 0; i < 3 * held.count; i += 3)
        on_walls += fabs(fmin(fmin(back[i], back[i + 1]), back[i + 2]) - 1) < 1e-5;
    ck_assert_uint_gt(on_walls, held.count * 95 / 100);

    assert_ok(pcell_map_add(NULL, map, scan, &pose));
    assert_same_points(points_of_map(map), held);
}

static size_t count_within(pcell_points points, const double centre[3], double distance)
{
    size_t count = 0;
    const double *at = points.data;
    for (size_t i = 0; i < points.count; i++, at += 3)
        count += hypot(hypot(at[0] - centre[0], at[1] - centre[1]), at[2] - centre[2]) <= distance;
    return count;
}

START_TEST(it_drops_just_what_is_far)
{
    const double centre[3] = {-30, 3, 1};
    pcell_map *map = map_of(small_scan(0), drive_pose(0), NULL);
    const size_t near = count_within(points_of_map(map), centre, 15);
    ck_assert(near > 0 && near < pcell_map_count(map));
    assert_ok(pcell_map_drop_beyond(map, centre, 15));
    ck_assert_uint_eq(pcell_map_count(map), near);
    ck_assert_uint_eq(count_within(points_of_map(map), centre, 15), near);

    assert_ok(pcell_map_drop_beyond(map, centre, 0));
    ck_assert_uint_eq(pcell_map_count(map), 0);
    assert_outcome(located(small_scan(1), map, drive_pose(0), 1), "too_few_points");
}

START_TEST(given_scales_are_used_and_strays_left_out)
{
    pcell_map_options options;
    pcell_map_options_init(&options);
    options.voxel = 0.25;
    options.range = 12;
    const pcell_points scan = moved(small_scan(0), pcell_identity());
    ((double *)scan.data)[0] = 1e30;
    ((double *)scan.data)[3] = NAN;
    const pcell_map *map = map_of(scan, pcell_identity(), &options);
    const pcell_registration result = located(scan, map, shift_by(0.1, 0, 0), 0.3);
    ck_assert(result.voxel == 0.25 && result.fitness == 1 && result.skipped_source_points == 1);
    ck_assert_uint_eq(count_within(points_of_map(map), result.center, 12.001),
                      pcell_map_count(map));
}

START_TEST(each_method_finds_the_pose)
{
    pcell_map_options options;
    pcell_map_options_init(&options);
    options.method = (pcell_method)_i;
    const pcell_transform truth = motion((double[]){1, 2, 3}, 2, (double[]){0.2, -0.1, 0.1});
    const pcell_map *map = map_of(room_corner(20000, 0.005, 1), truth, &options);
    const pcell_registration result =
        located(room_corner(20000, 0.005, 2), map, pcell_identity(), PCELL_AUTOMATIC);
    assert_outcome(result, "converged");
    /* Point to point sees the sampling. */
    const bool is_rough = _i == PCELL_METHOD_POINT;
    assert_pose_near(&result.transform, truth, is_rough ? result.voxel / 2 : 0.005,
                     is_rough ? 0.5 : 0.05);
    ck_assert_double_gt(result.fitness, 0.99);
    ck_assert(result.covariance[0][0] > 0 && result.covariance[0][0] < 1e-4);
}

/* A spinning scanner in the middle of a box, whose sides may be out of its sight. */
static pcell_points scan_inside(double half_width, size_t rings, uint64_t seed)
{
    enum { COLUMNS = 900 };
    double *rows = test_memory(rings * COLUMNS, sizeof(double[3]));
    size_t count = 0;
    for (size_t i = 0; i < rings * COLUMNS; i++) {
        const size_t column = i / rings;
        const double pitch = 25 - 40 * (double)(i % rings) / (double)rings;
        const pcell_transform beam = motion_from(0, 0, 0, pitch, 360.0 * (double)column / COLUMNS);
        const double to_floor = beam.m[2][0] < 0 ? -1.7 / beam.m[2][0] : INFINITY;
        const double range =
            fmin(to_floor, half_width / fabs(beam.m[1][0])) + 0.02 * random_gaussian(&seed);
        for (int axis = 0; axis < 3; axis++)
            rows[3 * count + (size_t)axis] = range * beam.m[axis][0];
        count += range < 80;
    }
    return pcell_points_f64(rows, count);
}

/* The rings look alike from everywhere, and would hold the scanner back. */
START_TEST(open_directions_keep_the_prior)
{
    const bool is_corridor = _i % 2;
    const double half_width = is_corridor ? 4 : INFINITY;
    const size_t rings = _i < 2 ? 64 : 16;
    pcell_map *map = map_of(scan_inside(half_width, rings, 0), pcell_identity(), NULL);
    for (uint64_t frame = 1; frame < (tests_are_small() ? 2 : 8); frame++) {
        const double x = 0.7 * (double)frame;
        const pcell_transform prior = shift_by(x, is_corridor ? 0.1 : 0, 0.1);
        const pcell_registration result =
            tracked(NULL, map, scan_inside(half_width, rings, frame), &prior);
        assert_outcome(result, "degenerate");
        ck_assert_str_eq(weak_names(&result), is_corridor ? "x" : "x y yaw");
        assert_pose_near(&result.transform, shift_by(x, 0, 0), 0.02, rings == 64 ? 0.1 : 0.3);
    }
}

START_TEST(bad_options_are_named)
{
    pcell_map_options options[6];
    for (int i = 0; i < COUNT_OF(options); i++)
        pcell_map_options_init(&options[i]);
    options[0].method = PCELL_METHOD_COLOR;
    options[1].voxel = 0;
    options[2].range = NAN;
    options[3].neighbors = 2;
    options[4].max_iterations = 0;
    options[5].least_fitness = 1.5;
    const char *words[] = {"method", "voxel", "range", "neighbors", "iterations", "least_fitness"};
    pcell_map *map = NULL;
    for (int i = 0; i < COUNT_OF(options); i++)
        assert_error(pcell_map_create(&options[i], &map), PCELL_ERROR_ARGUMENT, words[i]);
    ck_assert_ptr_null(map);
    assert_error(pcell_map_create(NULL, NULL), PCELL_ERROR_ARGUMENT, "NULL");
}

#define assert_refused(call, words) assert_error(call, PCELL_ERROR_ARGUMENT, words)

START_TEST(bad_arguments_are_named_and_change_nothing)
{
    const pcell_points scan = small_scan(0);
    const pcell_transform pose = pcell_identity();
    const pcell_transform scaled = scaled_by(pose, 2);
    const pcell_transform far = shift_by(1e6, 0, 0);
    const pcell_transform beyond = shift_by(0, 1e300, 0);
    pcell_map *map = map_of(scan, pose, NULL);
    const pcell_points before = points_of_map(map);
    pcell_registration result;
    pcell_registration_init(&result);

    assert_refused(pcell_map_add(NULL, NULL, scan, &pose), "map is NULL");
    assert_refused(pcell_map_add(NULL, map, scan, NULL), "pose is NULL");
    assert_refused(pcell_map_add(NULL, map, scan, &scaled), "not rigid");
    assert_refused(pcell_map_add(NULL, map, scan, &far), "drop them first");
    assert_refused(pcell_map_add(NULL, map, pcell_points_f32(NULL, 5), &pose), "scan");
    assert_refused(pcell_map_drop_beyond(map, (double[]){0, NAN, 0}, 1), "centre");
    assert_refused(pcell_map_drop_beyond(map, (double[]){0, 0, 0}, NAN), "distance");
    assert_refused(pcell_map_register(NULL, map, scan, NULL, 1, &result), "prior is NULL");
    assert_refused(pcell_map_register(NULL, map, scan, &pose, INFINITY, &result), "reach");
    assert_refused(pcell_map_track(NULL, map, scan, &beyond, &result), "1e15");
    assert_refused(pcell_map_track(NULL, NULL, scan, NULL, &result), "map is NULL");
    assert_refused(pcell_map_track(NULL, map, scan, NULL, NULL), "pcell_registration");
    assert_refused(pcell_map_copy_points(map, NULL), "NULL");
    assert_outcome(located(scan, map, far, PCELL_AUTOMATIC), "no_correspondences");
    assert_same_points(points_of_map(map), before);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("map");
    TCase *cases = add_case(suite, "map");
    tcase_add_test(cases, it_holds_a_scan_at_its_pose_and_only_once);
    tcase_add_test(cases, it_drops_just_what_is_far);
    tcase_add_test(cases, given_scales_are_used_and_strays_left_out);
    tcase_add_loop_test(cases, each_method_finds_the_pose, 0, PCELL_METHOD_POINT + 1);
    tcase_add_loop_test(cases, open_directions_keep_the_prior, 0, 4);
    tcase_add_test(cases, bad_options_are_named);
    tcase_add_test(cases, bad_arguments_are_named_and_change_nothing);
    return suite;
}
