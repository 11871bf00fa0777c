/* Registration finds known motions, in any unit and at any offset. */
#include "tests/host/scenes.h"

#include <math.h>

static const double skew_axis[3] = {1, -2, 3};

static pcell_transform small_motion(void)
{
    return motion(skew_axis, 0.5, (double[]){0.02, -0.02, 0.01});
}

START_TEST(every_method_recovers_a_motion_between_two_samplings)
{
    const pcell_transform truth = motion(skew_axis, 8, (double[]){0.5, -0.3, 0.4});
    const pcell_points source = moved(room_corner(60000, 0.002, 1), inverse_of(truth));
    const pcell_registration result =
        registered(source, room_corner(50000, 0.002, 2), options_for(_i));
    assert_outcome(result, "converged");
    ck_assert_double_lt(disagreement(source, result.transform, truth),
                        _i == PCELL_METHOD_POINT ? 0.05 : 0.003);
    ck_assert_double_eq_tol(result.rotation_degrees, 8, 0.2);
    ck_assert_double_gt(result.fitness, 0.99);
}

START_TEST(the_same_points_are_aligned_to_rounding)
{
    const pcell_points target = room_corner(5000, 0.01, 1);
    const pcell_points source = moved(target, inverse_of(small_motion()));
    pcell_registration_options options = options_for(_i);
    options.voxel = 0;
    options.max_distance = 1;
    const pcell_registration result = registered(source, target, options);
    assert_outcome(result, "converged");
    ck_assert_double_lt(disagreement(source, result.transform, small_motion()), 5e-6);
    ck_assert_double_lt(result.rmse, 5e-6);
    ck_assert_uint_eq(result.correspondences, 5000);
}

START_TEST(identical_clouds_give_the_identity)
{
    const pcell_points cloud = room_corner(100000, 0, 1);
    const pcell_registration result = registered(cloud, cloud, options_for(_i));
    assert_outcome(result, "converged");
    ck_assert_double_eq(disagreement(cloud, result.transform, pcell_identity()), 0);
    ck_assert_double_eq(result.rmse, 0);
    ck_assert_double_eq(result.fitness, 1);
}

static pcell_points strip_of_sheet(double from, double to, uint64_t seed)
{
    enum { COUNT = 60000 };
    const float *sheet = make_points(SHAPE_SURFACE, COUNT, seed);
    float *strip = test_memory(COUNT, sizeof(float[3]));
    size_t count = 0;
    for (size_t i = 0; i < COUNT; i++)
        if (sheet[3 * i] > from && sheet[3 * i] < to)
            memcpy(strip + 3 * count++, sheet + 3 * i, sizeof(float[3]));
    return pcell_points_f32(strip, count);
}

START_TEST(half_an_overlap_is_enough)
{
    const pcell_transform truth = motion(skew_axis, 4, (double[]){0.2, 0.1, -0.2});
    const pcell_points source = moved(strip_of_sheet(-5, 1.5, 1), inverse_of(truth));
    const pcell_registration result =
        registered(source, strip_of_sheet(-1.5, 5, 2), options_for(_i));
    assert_outcome(result, "converged");
    ck_assert_double_lt(disagreement(source, result.transform, truth), 0.02);
    ck_assert_double_eq_tol(result.fitness, 0.5, 0.1);
}

START_TEST(stray_points_do_not_set_the_scale)
{
    const pcell_points target = room_corner(30000, 0.002, 1);
    const pcell_points scene = moved(room_corner(30000, 0.002, 2), inverse_of(small_motion()));
    const pcell_points source = moved(scene, pcell_identity());
    uint64_t seed = 3;
    for (size_t i = 0; i < 3 * source.count; i += 97)
        ((double *)source.data)[i] = random_between(&seed, -1e5, 1e5);
    const pcell_registration result = registered(source, target, options_for(PCELL_METHOD_GICP));
    assert_outcome(result, "converged");
    ck_assert_double_lt(disagreement(scene, result.transform, small_motion()), 0.003);
}

START_TEST(a_sparse_source_aligns_to_a_dense_target)
{
    const pcell_points source = moved(room_corner(120, 0, 1), inverse_of(small_motion()));
    const pcell_registration result =
        registered(source, room_corner(300000, 0, 2), options_for(_i));
    assert_outcome(result, "converged");
    ck_assert_double_lt(disagreement(source, result.transform, small_motion()), 0.01);
}

START_TEST(a_hundred_random_points_align)
{
    for (uint64_t seed = 0; seed < 10; seed++) {
        const pcell_points target = pcell_points_f32(make_points(SHAPE_VOLUME, 100, seed), 100);
        const pcell_transform truth = motion(skew_axis, 4, (double[]){0.3, 0.2, -0.2});
        const pcell_points source = moved(target, inverse_of(truth));
        const pcell_registration result = registered(source, target, options_for(_i));
        assert_outcome(result, "converged");
        ck_assert_double_lt(disagreement(source, result.transform, truth), 0.02);
    }
}

/* Upright voxels would slice the noisy floor into layers, and miss it by most of a centimetre. */
START_TEST(noise_averages_out_on_walls_along_the_axes)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        const pcell_transform truth = shift_by(0.1, -0.05, 0.03);
        const pcell_points source = moved(room_corner(200000, 0.02, seed), inverse_of(truth));
        const pcell_registration result = registered(source, room_corner(200000, 0.02, seed + 10),
                                                     options_for(PCELL_METHOD_GICP));
        ck_assert_double_lt(disagreement(source, result.transform, truth), 0.003);
    }
}

START_TEST(map_coordinates_give_the_unshifted_result)
{
    const pcell_transform offset = shift_by(500000, 5000000, 300);
    const pcell_points target = room_corner(_i % 2 ? 150000 : 6000, 0.002, 1);
    const pcell_points source = moved(room_corner(target.count, 0.002, 2), small_motion());
    const pcell_points far_source = moved(source, offset);
    const pcell_registration near = registered(source, target, options_for(_i / 2));
    const pcell_registration far =
        registered(far_source, moved(target, offset), options_for(_i / 2));
    assert_outcome(far, "converged");
    ck_assert_double_lt(
        largest_gap(moved(far_source, far.transform), moved(moved(source, near.transform), offset)),
        1e-5);
    ck_assert_double_eq(far.coarse_resolution, 0);
}

START_TEST(a_tiny_turn_far_from_the_origin_is_reported_at_the_centre)
{
    const pcell_transform offset = shift_by(500000, 5000000, 300);
    const pcell_points room = room_corner(6000, 0, 1);
    const pcell_points target =
        moved(moved(room, motion((double[]){0, 0, 1}, 0.01, (double[3]){0})), offset);
    const pcell_points source = moved(room, offset);
    const pcell_registration result = registered(source, target, options_for(PCELL_METHOD_GICP));
    assert_outcome(result, "converged");
    ck_assert_double_gt(fabs(result.transform.m[0][3]), 800);
    ck_assert_double_lt(largest_gap(moved(source, result.transform), target), 1e-5);
    ck_assert_double_eq_tol(result.rotation_degrees, 0.01, 1e-5);

    const pcell_points centre = pcell_points_f64(result.center, 1);
    const double *step = result.center_motion;
    ck_assert_double_lt(hypot(step[0], step[1]), 0.003);
    ck_assert_double_lt(disagreement(centre, result.transform, shift_by(step[0], step[1], step[2])),
                        1e-8);
}

START_TEST(float_input_in_map_coordinates_reports_its_resolution)
{
    const pcell_transform offset = shift_by(500000, 5000000, 300);
    const pcell_points room = room_corner(6000, 0, 1);
    float *narrow = test_memory(room.count, sizeof(float[3]));
    assert_ok(pcell_transform_points(NULL, room, &offset, PCELL_FLOAT32, narrow));
    const pcell_registration result = registered(
        pcell_points_f32(narrow, room.count), moved(room, offset), options_for(PCELL_METHOD_GICP));
    ck_assert_double_eq(result.coarse_resolution, 0.5);
}

START_TEST(the_unit_does_not_matter)
{
    static const double units[] = {1e-6, 1000, 1e9};
    const double unit = units[_i];
    const pcell_transform scale = {
        {{unit, 0, 0, 0}, {0, unit, 0, 0}, {0, 0, unit, 0}, {0, 0, 0, 1}}};
    const pcell_points target = room_corner(40000, 0.002, 1);
    const pcell_points source = moved(room_corner(40000, 0.002, 2), small_motion());
    const pcell_registration metres = registered(source, target, options_for(PCELL_METHOD_GICP));
    const pcell_registration other =
        registered(moved(source, scale), moved(target, scale), options_for(PCELL_METHOD_GICP));
    assert_outcome(other, "converged");
    ck_assert_double_lt(largest_gap(moved(moved(source, scale), other.transform),
                                    moved(moved(source, metres.transform), scale)),
                        1e-4 * unit);
}

START_TEST(an_initial_guess_joins_a_local_frame_to_a_map)
{
    const pcell_transform truth = motion(skew_axis, 140, (double[]){500000, 5000000, 300});
    const pcell_points source = room_corner(20000, 0.002, 1);
    pcell_registration_options options = options_for(PCELL_METHOD_GICP);
    options.initial = motion(skew_axis, 137, (double[]){500000.3, 5000000, 299.8});
    const pcell_registration result =
        registered(source, moved(room_corner(20000, 0.002, 2), truth), options);
    assert_outcome(result, "converged");
    ck_assert_double_lt(disagreement(source, result.transform, truth), 0.003);
    ck_assert_double_eq_tol(result.rotation_degrees, 140, 0.02);
}

START_TEST(a_prepared_target_gives_the_same_bits_for_each_source)
{
    const pcell_points target = room_corner(40000, 0.002, 1);
    const pcell_registration_options options = options_for(_i);
    pcell_target *prepared = NULL;
    const pcell_points copy = moved(target, pcell_identity());
    assert_ok(pcell_target_prepare(NULL, copy, &options, &prepared));
    memset((void *)copy.data, 0xff, copy.count * copy.stride);

    pcell_registration result;
    pcell_registration_init(&result);
    for (uint64_t seed = 2; seed < 5; seed++) {
        const pcell_points source = moved(room_corner(9000 * seed, 0.002, seed), small_motion());
        assert_ok(pcell_register_to(NULL, source, prepared, seed % 2 ? &options : NULL, &result));
        const pcell_registration direct = registered(source, target, options);
        assert_same_bits(&result, &direct);
    }

    const pcell_registration_options other = options_for((_i + 1) % METHOD_COUNT);
    assert_error(pcell_register_to(NULL, target, prepared, &other, &result), PCELL_ERROR_ARGUMENT,
                 "prepared with another");
    assert_outcome(result, "not_run");
    pcell_target_free(prepared);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("alignment");
    TCase *tests = add_case(suite, "alignment");
    tcase_add_loop_test(tests, every_method_recovers_a_motion_between_two_samplings, 0,
                        METHOD_COUNT);
    tcase_add_loop_test(tests, the_same_points_are_aligned_to_rounding, 0, METHOD_COUNT);
    tcase_add_loop_test(tests, identical_clouds_give_the_identity, 0, METHOD_COUNT);
    tcase_add_loop_test(tests, half_an_overlap_is_enough, 0, PCELL_METHOD_POINT);
    tcase_add_test(tests, stray_points_do_not_set_the_scale);
    tcase_add_loop_test(tests, a_sparse_source_aligns_to_a_dense_target, 0, PCELL_METHOD_POINT);
    tcase_add_loop_test(tests, a_hundred_random_points_align, 0, METHOD_COUNT);
    tcase_add_test(tests, noise_averages_out_on_walls_along_the_axes);
    tcase_add_loop_test(tests, map_coordinates_give_the_unshifted_result, 0, 2 * METHOD_COUNT);
    tcase_add_test(tests, a_tiny_turn_far_from_the_origin_is_reported_at_the_centre);
    tcase_add_test(tests, float_input_in_map_coordinates_reports_its_resolution);
    tcase_add_loop_test(tests, the_unit_does_not_matter, 0, 3);
    tcase_add_test(tests, an_initial_guess_joins_a_local_frame_to_a_map);
    tcase_add_loop_test(tests, a_prepared_target_gives_the_same_bits_for_each_source, 0,
                        METHOD_COUNT);
    return suite;
}
