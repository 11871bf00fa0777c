/* The covariance, against the errors that noisy trials really make. */
#include "tests/host/boxes.h"
#include "tests/host/scenes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { TRIALS = 200 };

/* The 95% point of chi-squared with six degrees of freedom. */
static const double REGION_95 = 12.592;

/* The last is sampled at the same places every time. */
enum scene { SMALL_ROOM, ROOM, YARD, HILLS, FIXED_HILLS };

static const struct trial {
    enum scene scene;
    pcell_method method;
    double noise;
    bool is_classic;
    pcell_robust_kernel kernel;
    double trim;
} trials[] = {
    {ROOM, PCELL_METHOD_GICP, 0.01, false, PCELL_ROBUST_DEFAULT, 0},
    {ROOM, PCELL_METHOD_PLANE, 0.01, false, PCELL_ROBUST_DEFAULT, 0},
    {ROOM, PCELL_METHOD_PLANE, 0.01, true, PCELL_ROBUST_TUKEY, 0},
    {ROOM, PCELL_METHOD_PLANE, 0.01, true, PCELL_ROBUST_DEFAULT, 0.2},
    {ROOM, PCELL_METHOD_GICP, 0.002, false, PCELL_ROBUST_DEFAULT, 0},
    {ROOM, PCELL_METHOD_GICP, 0.03, false, PCELL_ROBUST_DEFAULT, 0},
    {SMALL_ROOM, PCELL_METHOD_GICP, 0.01, false, PCELL_ROBUST_DEFAULT, 0},
    {HILLS, PCELL_METHOD_PLANE, 0.01, false, PCELL_ROBUST_DEFAULT, 0},
    {FIXED_HILLS, PCELL_METHOD_POINT, 0.01, true, PCELL_ROBUST_DEFAULT, 0},
    {YARD, PCELL_METHOD_GICP, 0.01, false, PCELL_ROBUST_DEFAULT, 0},
};

static pcell_points hills(double noise, uint64_t place_seed, uint64_t noise_seed)
{
    enum { POINTS = 5000 };
    double(*xyz)[3] = test_memory(POINTS, sizeof *xyz);
    for (size_t i = 0; i < POINTS; i++) {
        const double x = random_between(&place_seed, 0, 10);
        const double y = random_between(&place_seed, 0, 10);
        const double exact[3] = {x, y, 0.6 * sin(x) * cos(0.8 * y) + 0.2 * sin(1.7 * y + x)};
        for (int axis = 0; axis < 3; axis++)
            xyz[i][axis] = exact[axis] + noise * random_gaussian(&noise_seed);
    }
    return pcell_points_f64(xyz[0], POINTS);
}

static pcell_points scan(const struct trial *trial, uint64_t seed)
{
    if (trial->scene == HILLS || trial->scene == FIXED_HILLS)
        return hills(trial->noise, trial->scene == HILLS ? seed : 0, ~seed);
    if (trial->scene == YARD)
        return survey_of(cluttered_yard(4, 15, 1), 100, trial->noise, seed);
    return room_corner(trial->scene == ROOM ? 6000 : 1000, trial->noise, seed);
}

/* What takes the result to the truth, as the header defines it. */
static void find_error(const pcell_registration *result, pcell_transform truth, double error[6])
{
    const double *centre = moved(pcell_points_f64(result->center, 1), truth).data;
    double turn[3][3] = {0};
    for (int i = 0; i < 27; i++)
        turn[i / 9][i / 3 % 3] += truth.m[i / 9][i % 3] * result->transform.m[i / 3 % 3][i % 3];
    for (int axis = 0; axis < 3; axis++) {
        const int next = (axis + 1) % 3;
        const int last = (axis + 2) % 3;
        error[axis] = centre[axis] - result->center[axis] - result->center_motion[axis];
        error[3 + axis] = (turn[last][next] - turn[next][last]) / 2;
    }
}

static double form(const double matrix[6][6], const double vector[6])
{
    double sum = 0;
    for (int i = 0; i < 36; i++)
        sum += vector[i / 6] * matrix[i / 6][i % 6] * vector[i % 6];
    return sum;
}

static bool region_holds_truth(const struct trial *trial, uint64_t seed)
{
    pcell_registration_options options = options_for((int)trial->method);
    options.robust_kernel = trial->kernel;
    options.trim = trial->trim;
    if (trial->is_classic) {
        options.voxel = 0;
        options.max_distance = 0.5;
    }
    const pcell_transform truth = motion((double[]){1, 2, 3}, 1, (double[]){0.05, -0.03, 0.04});
    const pcell_points source = moved(scan(trial, 2 * seed + 1), inverse_of(truth));
    const pcell_registration result = registered(source, scan(trial, 2 * seed + 2), options);
    double error[6];
    find_error(&result, truth, error);
    return form(result.information, error) <= REGION_95;
}

START_TEST(the_95_percent_region_holds_the_truth_about_that_often)
{
    if (getenv("POINTCELL_SMALL_TESTS")) {
        puts("skipped: the trials of the covariance, as too large");
        return;
    }
    int held = 0;
    for (uint64_t seed = 0; seed < TRIALS; seed++)
        held += region_holds_truth(&trials[_i], seed);
    ck_assert_int_ge(held, TRIALS * 85 / 100);
    ck_assert_int_le(held, TRIALS * 99 / 100);
}

START_TEST(the_information_inverts_the_covariance)
{
    pcell_registration_options options = options_for(_i % METHOD_COUNT);
    options.estimates_scale = _i >= METHOD_COUNT;
    const struct world world = cluttered_yard(4, 15, 1);
    const pcell_registration result =
        registered(survey_of(world, 100, 0.005, 2), survey_of(world, 100, 0.005, 1), options);
    ck_assert_uint_eq(result.weak_direction_count, 0);
    for (int i = 0; i < 36; i++) {
        double product = 0;
        for (int k = 0; k < 6; k++)
            product += result.information[i / 6][k] * result.covariance[k][i % 6];
        ck_assert_double_eq_tol(product, i / 6 == i % 6, 1e-6);
    }
}

START_TEST(a_corridor_is_uncertain_along_itself_in_any_unit_and_place)
{
    const pcell_transform to_map = scaled_by(shift_by(5e8, 5e9, 3e5), 1000);
    const pcell_points source = corridor(12000, 0.003, 2);
    const pcell_points target = corridor(12000, 0.003, 1);
    const pcell_registration metres = registered(source, target, options_for(_i));
    ck_assert_str_eq(weak_names(&metres), "x");
    ck_assert_double_gt(metres.covariance[0][0], 30 * 30);
    ck_assert_double_lt(metres.information[0][0], 1e-4 * metres.information[2][2]);
    ck_assert_double_gt(metres.information[2][2], _i == PCELL_METHOD_POINT ? 1e5 : 1e7);

    const pcell_registration far =
        registered(moved(source, to_map), moved(target, to_map), options_for(_i));
    ck_assert_double_eq_tol(far.information[2][2] * 1e6 / metres.information[2][2], 1, 0.05);
    ck_assert_double_eq_tol(far.information[5][5] / metres.information[5][5], 1, 0.05);
}

START_TEST(without_pairs_nothing_is_known)
{
    const pcell_points room = room_corner(_i ? 2 : 500, 0, 1);
    const pcell_registration result =
        registered(moved(room, shift_by(1000, 0, 0)), room, options_for(PCELL_METHOD_GICP));
    assert_outcome(result, _i ? "too_few_points" : "no_correspondences");
    for (int i = 0; i < 6; i++)
        ck_assert(result.information[i][i] == 0 && result.covariance[i][i] >= 100);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("uncertainty");
    TCase *tests = add_case(suite, "uncertainty");
    tcase_add_loop_test(tests, the_95_percent_region_holds_the_truth_about_that_often, 0,
                        COUNT_OF(trials));
    tcase_add_loop_test(tests, the_information_inverts_the_covariance, 0, 2 * METHOD_COUNT);
    tcase_add_loop_test(tests, a_corridor_is_uncertain_along_itself_in_any_unit_and_place, 0,
                        METHOD_COUNT);
    tcase_add_loop_test(tests, without_pairs_nothing_is_known, 0, 2);
    return suite;
}
