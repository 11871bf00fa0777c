/* Tracking a simulated drive and real scans, by the library and by the example. */
#include "tests/host/maps.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static size_t frames_or_few(size_t frames)
{
    return tests_are_small() ? 3 : frames;
}

static pcell_map *map_after(size_t frames)
{
    pcell_map *map = test_map(NULL);
    const pcell_transform start = drive_pose(0);
    assert_outcome(tracked(NULL, map, small_scan(0), &start), "not_run");
    for (size_t frame = 1; frame < frames; frame++)
        assert_outcome(tracked(NULL, map, small_scan(frame), NULL), "converged");
    return map;
}

static void assert_finds(pcell_map *map, size_t frame)
{
    const pcell_registration result = tracked(NULL, map, small_scan(frame), NULL);
    assert_outcome(result, "converged");
    assert_pose_near(&result.transform, drive_pose(frame), 0.15, 0.15);
}

/* 185 m, with two corners. The map moves its origin, and forgets the start. */
START_TEST(a_drive_stays_on_its_route_with_a_map_that_stays_local)
{
    const size_t frames = frames_or_few(200);
    pcell_map *map = map_after(1);
    for (size_t frame = 1; frame < frames; frame++)
        assert_finds(map, frame);

    const pcell_transform end = drive_pose(frames - 1);
    const size_t count = pcell_map_count(map);
    assert_ok(pcell_map_drop_beyond(map, (double[]){end.m[0][3], end.m[1][3], 0}, 120));
    ck_assert_uint_eq(pcell_map_count(map), count);
}

/* Every other scan of 90 m around a corner, each smeared over up to 1.5 m of the way. */
START_TEST(distorted_scans_drift_by_under_a_hundredth)
{
    enum { RINGS = 32, COLUMNS = 360 };
    float *xyz = test_memory(RINGS * COLUMNS, sizeof(float[3]));
    pcell_map *map = test_map(NULL);
    for (size_t frame = 0; frame < 2 * frames_or_few(50); frame += 2) {
        const size_t count = drive_scan((struct lidar){RINGS, COLUMNS, true}, frame, xyz);
        const pcell_transform truth = drive_pose(frame);
        const pcell_registration result =
            tracked(NULL, map, pcell_points_f32(xyz, count), frame == 0 ? &truth : NULL);
        assert_outcome(result, frame == 0 ? "not_run" : "converged");
        assert_pose_near(&result.transform, truth, 0.9, 1.5);
    }
}

START_TEST(millimetres_and_map_coordinates_behave_alike)
{
    const double unit = _i == 0 ? 1000 : 1;
    const pcell_transform place = shift_by(_i == 0 ? 0 : 5e5, _i == 0 ? 0 : 5.4e6, 0);
    const pcell_transform enlarge = scaled_by(pcell_identity(), unit);
    pcell_map *plain = test_map(NULL);
    pcell_map *other = test_map(NULL);
    for (size_t frame = 0; frame < frames_or_few(15); frame++) {
        const pcell_points scan = small_scan(frame);
        pcell_transform expected = tracked(NULL, plain, scan, NULL).transform;
        for (int axis = 0; axis < 3; axis++)
            expected.m[axis][3] = unit * expected.m[axis][3] + place.m[axis][3];
        const pcell_registration result =
            tracked(NULL, other, moved(scan, enlarge), frame == 0 ? &place : NULL);
        assert_pose_near(&result.transform, expected, 1e-3 * unit, 1e-3);
    }
}

/* The same room, placed ever farther along: a float 50 km from its origin would be off by 2 mm. */
START_TEST(precision_lasts_however_far_the_way)
{
    const pcell_points scan = room_corner(3000, 0, 1);
    pcell_map *map = test_map(NULL);
    pcell_transform pose = pcell_identity();
    for (size_t stop = 0; stop < frames_or_few(50); stop++) {
        pose.m[0][3] += 1000.1;
        assert_ok(pcell_map_add(NULL, map, scan, &pose));
        assert_ok(pcell_map_drop_beyond(map, (double[]){pose.m[0][3], 0, 0}, 100));
    }
    const pcell_registration result = tracked(NULL, map, scan, NULL);
    assert_pose_near(&result.transform, pose, 1e-5, 1e-4);
    ck_assert_double_lt(result.rmse, 1e-5);
}

static pcell_points noise_in_a_cube(double side, size_t count)
{
    double *rows = test_memory(count, sizeof(double[3]));
    uint64_t seed = 1;
    for (size_t i = 0; i < 3 * count; i++)
        rows[i] = random_between(&seed, -side / 2, side / 2);
    return pcell_points_f64(rows, count);
}

START_TEST(useless_scans_keep_the_prediction_and_the_map)
{
    const pcell_points useless[] = {
        pcell_points_f32(NULL, 0),  pcell_points_f32(test_memory(5000, sizeof(float[3])), 5000),
        noise_in_a_cube(0.2, 5000), noise_in_a_cube(1e30, 5000),
        noise_in_a_cube(20, 5000),
    };
    size_t frame = frames_or_few(6);
    pcell_map *map = map_after(frame);
    const pcell_points before = points_of_map(map);
    for (int i = 0; i < COUNT_OF(useless); i++, frame++) {
        const pcell_registration result = tracked(NULL, map, useless[i], NULL);
        assert_outcome(result, i < 4 ? "too_few_points" : "no_correspondences");
        assert_pose_near(&result.transform, drive_pose(frame), 0.6, 4);
        ck_assert(result.correspondences == 0 && result.information[0][0] == 0);
        assert_same_points(points_of_map(map), before);
    }
    assert_finds(map, frame);
    assert_finds(map, frame + 1);
}

START_TEST(the_reach_widens_for_a_jump)
{
    const size_t frames = frames_or_few(12);
    pcell_map *map = map_after(frames);
    assert_finds(map, frames + 2);
    assert_finds(map, frames + 3);
}

START_TEST(a_map_that_nothing_fits_is_started_anew)
{
    pcell_map *map = test_map(NULL);
    /* The smaller cube gives the map a range that holds none of a real scan. */
    assert_outcome(tracked(NULL, map, noise_in_a_cube(_i ? 0.05 : 2, 5000), NULL), "not_run");
    const pcell_points scan = small_scan(0);
    for (int i = 1; i < 10; i++)
        ck_assert_uint_eq(tracked(NULL, map, scan, NULL).correspondences, 0);
    const pcell_transform start = drive_pose(0);
    assert_outcome(tracked(NULL, map, scan, &start), "restarted");
    assert_finds(map, 1);
}

START_TEST(scans_beyond_a_given_range_leave_the_map)
{
    pcell_map_options options;
    pcell_map_options_init(&options);
    options.range = 100;
    pcell_map *map = test_map(&options);
    const pcell_transform start = drive_pose(0);
    assert_outcome(tracked(NULL, map, small_scan(0), &start), "not_run");
    for (int i = 0; i < 12; i++)
        assert_outcome(tracked(NULL, map, noise_in_a_cube(1e5, 5000), NULL), "too_few_points");
    assert_outcome(tracked(NULL, map, small_scan(0), &start), "converged");
}

static void assert_drives_as_one_thread(pcell_lease *lease)
{
    pcell_lease *alone = test_lease(1, PCELL_ISA_GENERIC);
    pcell_map *expected_map = test_map(NULL);
    pcell_map *map = test_map(NULL);
    for (size_t frame = 0; frame < frames_or_few(12); frame++) {
        const pcell_points scan = small_scan(frame);
        const pcell_registration expected = tracked(alone, expected_map, scan, NULL);
        const pcell_registration result = tracked(lease, map, scan, NULL);
        assert_same_bits(&result, &expected);
    }
    assert_same_points(points_of_map(map), points_of_map(expected_map));
}

START_TEST(the_same_bits_on_every_isa)
{
    assert_drives_as_one_thread(test_lease(2, _i));
}

START_TEST(the_same_bits_on_opencl)
{
    if (has_devices(PCELL_DEVICE_OPENCL))
        assert_drives_as_one_thread(capped_lease(PCELL_DEVICE_OPENCL, 0));
}

static pcell_registration track_file(pcell_map *map, const char *path)
{
    pcell_cloud *cloud = NULL;
    assert_ok(pcell_cloud_read(path, &cloud));
    const pcell_registration result = tracked(NULL, map, pcell_cloud_points(cloud), NULL);
    pcell_cloud_free(cloud);
    return result;
}

/* The bounds are those of tolerances.tsv. */
START_TEST(two_real_scans_from_a_car)
{
    const char *truth_path = data_path("registration/kitti_street/truth.txt");
    if (!truth_path)
        return;
    pcell_transform truth;
    assert_ok(pcell_transform_read(truth_path, &truth));
    pcell_map *map = test_map(NULL);
    track_file(map, data_path("registration/kitti_street/target.bin"));
    const pcell_registration result =
        track_file(map, data_path("registration/kitti_street/source.bin"));
    assert_outcome(result, "converged");
    assert_pose_near(&result.transform, truth, 0.03, 0.15);
}

static void save_scan(size_t frame, const char *name)
{
    pcell_cloud *cloud = NULL;
    assert_ok(pcell_cloud_create(small_scan(frame), &cloud));
    assert_ok(pcell_cloud_write(scratch_path(name), cloud, NULL, NULL));
    pcell_cloud_free(cloud);
}

/* It lies beside the program. The paths go through the environment, and so need no quoting. */
static FILE *start_example(const char *folder)
{
    setenv("FOLDER", folder, 1);
    return popen("\"${POINTCELL_PROGRAM%/*}/examples/odometry\" \"$FOLDER\" 2>/dev/null", "r");
}

START_TEST(the_example_runs_a_folder_in_natural_order)
{
    const char *names[] = {"drive/8.ply", "drive/9.ply", "drive/10.ply", "drive/11.ply"};
    ck_assert_int_eq(mkdir(scratch_path("drive"), 0700), 0);
    ck_assert_int_ne(pclose(start_example(scratch_path("drive"))), 0);
    for (int frame = 0; frame < COUNT_OF(names); frame++)
        save_scan((size_t)frame, names[frame]);

    FILE *output = start_example(scratch_path("drive"));
    const pcell_transform start = drive_pose(0);
    char line[512];
    size_t frame = 0;
    for (; fgets(line, sizeof line, output); frame++) {
        pcell_transform pose = pcell_identity();
        char *rest = line;
        for (int i = 0; i < 12; i++)
            pose.m[i / 4][i % 4] = strtod(rest, &rest);
        ck_assert_str_eq(rest, "\n");
        pose = motion_product(&start, &pose);
        assert_pose_near(&pose, drive_pose(frame), 0.05, 0.1);
    }
    ck_assert_int_eq(pclose(output), 0);
    ck_assert_uint_eq(frame, COUNT_OF(names));
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("odometry");
    TCase *cpu = add_case(suite, "cpu");
    tcase_add_test(cpu, a_drive_stays_on_its_route_with_a_map_that_stays_local);
    tcase_add_test(cpu, distorted_scans_drift_by_under_a_hundredth);
    tcase_add_loop_test(cpu, millimetres_and_map_coordinates_behave_alike, 0, 2);
    tcase_add_test(cpu, precision_lasts_however_far_the_way);
    tcase_add_test(cpu, useless_scans_keep_the_prediction_and_the_map);
    tcase_add_test(cpu, the_reach_widens_for_a_jump);
    tcase_add_loop_test(cpu, a_map_that_nothing_fits_is_started_anew, 0, 2);
    tcase_add_test(cpu, scans_beyond_a_given_range_leave_the_map);
    tcase_add_loop_test(cpu, the_same_bits_on_every_isa, 0, ISA_COUNT);
    tcase_add_test(cpu, two_real_scans_from_a_car);
    tcase_add_test(cpu, the_example_runs_a_folder_in_natural_order);
    TCase *opencl = add_case(suite, "opencl");
    tcase_set_tags(opencl, "opencl");
    tcase_add_test(opencl, the_same_bits_on_opencl);
    return suite;
}
