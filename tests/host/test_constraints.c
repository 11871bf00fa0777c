/* More freedom than a rigid motion has, and less: a scale, and locked components. */
#include "tests/host/boxes.h"
#include "tests/host/real_pairs.h"

#include <math.h>

static pcell_points yard(uint64_t seed)
{
    return survey_of(cluttered_yard(5, 25, 1), 120, 0.003, seed);
}

static pcell_transform nudge(void)
{
    return motion((double[]){1, 2, 6}, 3, (double[]){0.15, -0.1, 0.08});
}

static pcell_registration_options scaling(int method)
{
    pcell_registration_options options = options_for(method);
    options.estimates_scale = true;
    return options;
}

START_TEST(a_scale_is_found_only_when_asked_for)
{
    static const double scales[] = {0.9, 1, 1.12};
    const int method = _i % METHOD_COUNT;
    const pcell_transform truth = scaled_by(nudge(), scales[_i / METHOD_COUNT]);
    const pcell_points source =
        moved(yard(method == PCELL_METHOD_POINT ? 1 : 2), inverse_of(truth));
    const pcell_registration result = registered(source, yard(1), scaling(method));
    assert_outcome(result, "converged");
    ck_assert_double_eq_tol(result.scale, scales[_i / METHOD_COUNT], 2e-3);
    ck_assert_double_lt(disagreement(source, result.transform, truth), 0.02);
    ck_assert_double_eq(registered(source, yard(1), options_for(method)).scale, 1);
}

START_TEST(a_guess_may_change_the_unit)
{
    const pcell_transform truth = scaled_by(nudge(), 1.03e-3);
    const pcell_points source = moved(yard(2), inverse_of(truth));
    pcell_registration_options options = scaling(PCELL_METHOD_GICP);
    options.initial = scaled_by(pcell_identity(), 1e-3);
    pcell_registration result = registered(source, yard(1), options);
    ck_assert_double_lt(disagreement(source, result.transform, truth), 0.01);

    options.initial.m[0][0] *= 1.1;
    assert_error(pcell_register(NULL, source, source, &options, &result), PCELL_ERROR_ARGUMENT,
                 "unequally");
    options.initial = scaled_by(pcell_identity(), 0);
    assert_error(pcell_register(NULL, source, source, &options, &result), PCELL_ERROR_ARGUMENT,
                 "scale of 0");
}

START_TEST(a_far_start_does_not_shrink_the_source)
{
    struct real_pair pair;
    if (!real_pair_read("registration/bunny_045_to_000", &pair))
        return;
    pcell_registration_options options = options_for(_i);
    options.estimates_scale = true;
    const pcell_registration result =
        registered(pcell_cloud_points(pair.source), pcell_cloud_points(pair.target), options);
    ck_assert_double_eq_tol(result.scale, 1, 0.005);
    real_pair_free(&pair);
}

START_TEST(a_scale_that_runs_away_is_stopped_and_does_not_converge)
{
    const pcell_points target = yard(1);
    pcell_registration_options options = options_for(PCELL_METHOD_POINT);
    options.estimates_scale = true;
    options.voxel = 0.5;
    options.max_distance = 100;
    const pcell_registration result =
        registered(moved(target, scaled_by(pcell_identity(), 5)), target, options);
    assert_outcome(result, "iteration_limit");
    ck_assert_double_eq(result.scale, 0.5);
}

START_TEST(three_walls_look_alike_at_any_scale)
{
    const pcell_points source = moved(room_corner(9000, 0.003, 2), inverse_of(nudge()));
    const pcell_registration result = registered(source, room_corner(9000, 0.003, 1), scaling(_i));
    assert_outcome(result, "degenerate");
    ck_assert_str_eq(weak_names(&result), "scale");
    ck_assert_double_eq_tol(result.scale, 1, 0.03);
}

/* Roll, pitch and yaw of what has been added to the guess's rotation. */
static void added_angles(pcell_transform found, pcell_transform guess, double angles[3])
{
    double d[3][3] = {0};
    for (int i = 0; i < 27; i++)
        d[i / 9][i / 3 % 3] += found.m[i / 9][i % 3] * guess.m[i / 3 % 3][i % 3];
    angles[0] = atan2(d[2][1], d[2][2]);
    angles[1] = -asin(d[2][0]);
    angles[2] = atan2(d[1][0], d[0][0]);
}

START_TEST(locked_components_stay_as_in_the_guess)
{
    const pcell_points target =
        moved(survey_of(cluttered_yard(3, 12, 1), 40, 0.003, 1), shift_by(4, 2, 1));
    const pcell_points source = moved(target, inverse_of(nudge()));
    pcell_registration_options options = options_for(_i % METHOD_COUNT);
    options.initial = motion((double[]){3, -1, 2}, 1, (double[]){0.01, 0.02, 0.03});
    options.free_components = (unsigned)_i;
    const pcell_registration result = registered(source, target, options);

    double angles[3];
    added_angles(result.transform, options.initial, angles);
    for (int axis = 0; axis < 3; axis++) {
        if (!(_i & PCELL_FREE_X << axis))
            ck_assert_double_eq(result.transform.m[axis][3], options.initial.m[axis][3]);
        if (!(_i & PCELL_FREE_ROLL << axis))
            ck_assert_double_eq_tol(angles[axis], 0, 1e-13);
    }
    /* The pose that was measured is the one that is returned. */
    const pcell_points centre = moved(pcell_points_f64(result.center, 1), result.transform);
    for (int axis = 0; axis < 3; axis++)
        ck_assert_double_eq_tol(((const double *)centre.data)[axis],
                                result.center[axis] + result.center_motion[axis], 1e-12);
}

static double misfit(pcell_points source, pcell_points target, pcell_transform transform)
{
    pcell_correspondence *pairs = test_memory(source.count, sizeof *pairs);
    assert_ok(pcell_correspond(NULL, source, target, &transform, INFINITY, pairs));
    double squares = 0;
    for (size_t i = 0; i < source.count; i++)
        squares += pairs[i].residual * pairs[i].residual;
    return squares;
}

START_TEST(the_reduced_system_beats_zeroing_afterwards)
{
    const pcell_points target = room_corner(9000, 0.003, 1);
    const pcell_points source = moved(room_corner(9000, 0.003, 2), inverse_of(nudge()));
    pcell_registration_options options = options_for(PCELL_METHOD_PLANE);
    options.voxel = 0;
    options.max_distance = 10;
    options.free_components = PCELL_FREE_X | PCELL_FREE_Y | PCELL_FREE_Z | PCELL_FREE_YAW;
    const pcell_registration result = registered(source, target, options);
    assert_outcome(result, "converged");
    ck_assert_double_eq(result.transform.m[2][2], 1);
    ck_assert(result.covariance[3][3] == 0 && result.information[3][3] == 0);

    const pcell_transform full = nudge();
    const double yaw = atan2(full.m[1][0], full.m[0][0]) * 180 / M_PI;
    const pcell_transform zeroed =
        motion((double[]){0, 0, 1}, yaw, (double[]){full.m[0][3], full.m[1][3], full.m[2][3]});
    ck_assert_double_lt(misfit(source, target, result.transform),
                        0.7 * misfit(source, target, zeroed));
}

START_TEST(a_planar_motion_is_found_in_map_coordinates)
{
    const pcell_transform to_map = shift_by(5e5, 5e6, 300);
    const pcell_transform planar = motion((double[]){0, 0, 1}, 3, (double[]){0.2, -0.1, 0});
    const pcell_points source = moved(moved(yard(2), planar), to_map);
    pcell_registration_options options = options_for(PCELL_METHOD_GICP);
    options.free_components = PCELL_FREE_X | PCELL_FREE_Y | PCELL_FREE_YAW;
    const pcell_registration result = registered(source, moved(yard(1), to_map), options);
    assert_outcome(result, "converged");
    ck_assert_double_lt(largest_gap(moved(source, result.transform), moved(yard(2), to_map)),
                        0.005);
}

START_TEST(a_map_is_levelled_about_its_centre)
{
    const pcell_transform to_map = shift_by(5e5, 5e6, 300);
    const pcell_transform tilt = motion((double[]){1, 2, 0}, 1, (double[]){0, 0, 0.1});
    const pcell_points source = moved(moved(yard(2), tilt), to_map);
    pcell_registration_options options = options_for(PCELL_METHOD_GICP);
    options.free_components = PCELL_FREE_Z | PCELL_FREE_ROLL | PCELL_FREE_PITCH;
    options.locks_center = true;
    const pcell_registration result = registered(source, moved(yard(1), to_map), options);
    ck_assert_double_lt(largest_gap(moved(source, result.transform), moved(yard(2), to_map)), 0.02);
    for (int axis = 0; axis < 2; axis++) {
        ck_assert_double_eq_tol(result.center_motion[axis], 0, 1e-9);
        ck_assert(result.covariance[axis][axis] == 0 && result.information[axis][axis] == 0);
    }
}

START_TEST(only_free_directions_can_be_weak)
{
    const pcell_points source = moved(flat_grid(0.001, 2), shift_by(0.1, 0, 0.02));
    pcell_registration_options options = options_for(PCELL_METHOD_PLANE);
    options.free_components = PCELL_FREE_Z | PCELL_FREE_ROLL | PCELL_FREE_PITCH;
    assert_outcome(registered(source, flat_grid(0.001, 1), options), "converged");

    options.free_components = PCELL_FREE_X;
    pcell_registration result = registered(source, flat_grid(0.001, 1), options);
    ck_assert_str_eq(weak_names(&result), "x");

    options.free_components = 0;
    assert_error(pcell_register(NULL, source, source, &options, &result), PCELL_ERROR_ARGUMENT,
                 "no component");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("constraints");
    TCase *tests = add_case(suite, "constraints");
    tcase_add_loop_test(tests, a_scale_is_found_only_when_asked_for, 0, 3 * METHOD_COUNT);
    tcase_add_test(tests, a_guess_may_change_the_unit);
    tcase_add_loop_test(tests, a_far_start_does_not_shrink_the_source, 0, METHOD_COUNT);
    tcase_add_test(tests, a_scale_that_runs_away_is_stopped_and_does_not_converge);
    tcase_add_loop_test(tests, three_walls_look_alike_at_any_scale, 0, PCELL_METHOD_POINT);
    tcase_add_loop_test(tests, locked_components_stay_as_in_the_guess, 1, PCELL_FREE_ALL);
    tcase_add_test(tests, the_reduced_system_beats_zeroing_afterwards);
    tcase_add_test(tests, a_planar_motion_is_found_in_map_coordinates);
    tcase_add_test(tests, a_map_is_levelled_about_its_centre);
    tcase_add_test(tests, only_free_directions_can_be_weak);
    return suite;
}
