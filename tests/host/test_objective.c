/* Registration that minimises the caller's residuals. */
#include "tests/host/scenes.h"

#include <math.h>

#define PLANE "residual dot(p - q, nq)\n"

/* It reads every part of a pair, and has a branch, a setting and a function. */
#define EVERYTHING                                                                                 \
    "param sharpness = 2\n"                                                                        \
    "likeness = exp(-sharpness * norm(cp - cq))\n"                                                 \
    "if dot(np, nq) < 0\n normal = nq - np\nelse\n normal = nq + np\nend\n"                        \
    "residual likeness * dot(p - q, normal)\n"                                                     \
    "residual (p - q) * 0.01\n"

enum { MOST_OBJECTIVES = 8 };

static pcell_objective *objectives[MOST_OBJECTIVES];
static size_t objective_count;
static pcell_points source;
static pcell_points target;
static pcell_transform truth;

static void free_objectives(void)
{
    while (objective_count > 0)
        pcell_objective_free(objectives[--objective_count]);
}

static pcell_status compile(pcell_lease *lease, const char *text, pcell_engine engine)
{
    pcell_graph *graph = NULL;
    assert_ok(pcell_graph_parse(text, NULL, &graph));
    pcell_compile_options options;
    pcell_compile_options_init(&options);
    options.engine = engine;
    ck_assert_uint_lt(objective_count, MOST_OBJECTIVES);
    const pcell_status status =
        pcell_objective_compile(lease, graph, &options, &objectives[objective_count++]);
    pcell_graph_free(graph);
    return status;
}

static pcell_registration_options options_on(pcell_lease *lease, const char *text,
                                             pcell_engine engine)
{
    assert_ok(compile(lease, text, engine));
    pcell_registration_options options = options_for(PCELL_METHOD_GICP);
    options.objective = objectives[objective_count - 1];
    return options;
}

static pcell_registration_options minimising(const char *text)
{
    return options_on(NULL, text, PCELL_ENGINE_INTERPRETER);
}

static pcell_points painted(pcell_points points, float red, float green, float blue)
{
    const double(*at)[3] = points.data;
    float(*colors)[3] = test_memory(points.count, sizeof *colors);
    for (size_t i = 0; i < points.count; i++) {
        colors[i][0] = red * (float)at[i][0];
        colors[i][1] = green;
        colors[i][2] = blue;
    }
    points.colors = (pcell_colors){colors, 0, PCELL_FLOAT32, 3};
    return points;
}

static void make_scene(void)
{
    truth = motion((double[]){1, 2, 3}, 2, (double[]){0.1, 0, -0.05});
    target = painted(room_corner(20000, 0.003, 1), 0.08F, 0.25F, 0.5F);
    source = moved(painted(room_corner(18003, 0.003, 2), 0.08F, 0.25F, 0.5F), inverse_of(truth));
}

static void assert_finds_truth(pcell_registration_options options)
{
    const pcell_registration result = registered(source, target, options);
    assert_outcome(result, "converged");
    ck_assert_double_lt(disagreement(source, result.transform, truth), 0.003);
}

static void vary(pcell_registration_options *options, int variation)
{
    options->estimates_scale = variation == 1;
    options->trim = variation == 2 ? 0.2 : 0;
    options->robust_kernel = variation == 2 ? PCELL_ROBUST_HUBER : PCELL_ROBUST_DEFAULT;
    options->free_components = variation == 3 ? PCELL_FREE_ALL & ~PCELL_FREE_Y : PCELL_FREE_ALL;
}

START_TEST(a_written_plane_has_the_bits_of_the_built_in_one)
{
    pcell_registration_options written = minimising(PLANE);
    pcell_registration_options built_in = options_for(PCELL_METHOD_PLANE);
    vary(&written, _i);
    vary(&built_in, _i);
    const pcell_registration expected = registered(source, target, built_in);
    const pcell_registration result = registered(source, target, written);
    ck_assert_uint_gt(result.iterations, 3);
    assert_same_bits(&result, &expected);
}

START_TEST(three_residuals_give_point_to_point)
{
    const pcell_registration expected = registered(source, target, options_for(PCELL_METHOD_POINT));
    const pcell_registration result = registered(source, target, minimising("residual p - q"));
    assert_outcome(result, "converged");
    ck_assert_double_lt(disagreement(source, result.transform, expected.transform), 1e-3);
    ck_assert_double_eq_tol(result.covariance[0][0] / expected.covariance[0][0], 1, 0.2);
}

START_TEST(a_residual_may_be_divided_by_its_noise)
{
    pcell_registration_options plain = minimising(PLANE);
    pcell_registration_options divided = minimising("residual dot(p - q, nq) / 0.0001");
    vary(&plain, _i);
    vary(&divided, _i);
    const pcell_registration expected = registered(source, target, plain);
    const pcell_registration result = registered(source, target, divided);
    ck_assert_int_eq(result.outcome, expected.outcome);
    ck_assert_double_lt(disagreement(source, result.transform, expected.transform), 1e-4);
    ck_assert_double_eq_tol(result.covariance[0][0] / expected.covariance[0][0], 1, 0.05);
}

/* Only the derivative by np can turn the source here. */
START_TEST(a_source_normal_turns_with_the_pose)
{
    pcell_registration_options options = minimising("residual cross(np, nq)");
    options.free_components = PCELL_FREE_ROLL | PCELL_FREE_PITCH | PCELL_FREE_YAW;
    options.locks_center = true;
    const pcell_registration result = registered(source, target, options);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            ck_assert_double_eq_tol(result.transform.m[row][column], truth.m[row][column], 0.003);
}

static const char *const offsets[] = {
    EVERYTHING,
    "residual dot(-q + p, nq)",
    "residual dot(p + vector(0, 0.01, 0) - q, nq)",
    "aim = q\nif q.z > -1000\n aim = q - vector(0, 0.01, 0)\nend\nresidual dot(p - aim, nq)",
};

START_TEST(map_coordinates_lose_nothing)
{
    const pcell_transform far = shift_by(500000, 5400000, 300);
    const pcell_registration_options options = minimising(offsets[_i]);
    const pcell_registration near = registered(source, target, options);
    const pcell_registration result = registered(moved(source, far), moved(target, far), options);
    assert_outcome(result, "converged");
    const pcell_points expected = moved(moved(source, near.transform), far);
    ck_assert_double_lt(largest_gap(moved(moved(source, far), result.transform), expected), 1e-4);
}

/* Only the pairs beyond x = 6 count, and those are on two walls. */
START_TEST(a_point_is_in_the_callers_frame)
{
    const pcell_registration result =
        registered(source, target, minimising("residual dot(p - q, nq) + sqrt(q.x - 6) * 1e-9"));
    const double left_out = (double)result.undefined_pairs / (double)result.correspondences;
    ck_assert_double_eq_tol(left_out, 2.0 / 3, 0.05);
    assert_outcome(result, "degenerate");
    ck_assert_str_eq(weak_names(&result), "x");
}

START_TEST(pairs_without_a_slope_constrain_nothing)
{
    const pcell_registration result =
        registered(source, target, minimising("residual select(q.x > 6, dot(p - q, nq), 0)"));
    ck_assert_uint_eq(result.undefined_pairs, 0);
    ck_assert_str_eq(weak_names(&result), "x");
}

START_TEST(what_a_residual_ignores_is_weak)
{
    const pcell_registration result = registered(source, target, minimising("residual p.z - q.z"));
    assert_outcome(result, "degenerate");
    ck_assert_uint_ge(result.weak_direction_count, 3);
    ck_assert(isfinite(result.transform.m[0][3]));
}

/* The square root is defined only if every level has each channel in its place. */
START_TEST(each_channel_reaches_the_residual)
{
    source = moved(painted(room_corner(90000, 0.003, 2), 0.08F, 0.125F, 1), inverse_of(truth));
    target = painted(room_corner(90000, 0.003, 1), 0.08F, 0.25F, 0.5F);
    pcell_registration_options options =
        minimising("error = norm(cp - vector(0.08 * p.x, 0.125, 1))\n"
                   "error = error + norm(cq - vector(0.08 * q.x, 0.25, 0.5))\n"
                   "residual dot(p - q, nq) * select(error < 0.06, 1, sqrt(-error))\n");
    options.trim = 0.1;
    const pcell_registration result = registered(source, target, options);
    assert_outcome(result, "converged");
    ck_assert_double_gt(result.voxel, 0);
    ck_assert_uint_eq(result.undefined_pairs, 0);
}

START_TEST(only_a_cloud_whose_colour_is_read_needs_one)
{
    pcell_registration result;
    pcell_registration_init(&result);
    const pcell_registration_options by_source = minimising("residual cp.z * dot(p - q, nq)");
    const pcell_registration_options by_target = minimising("residual cq.z * dot(p - q, nq)");
    pcell_points *grey = _i == 0 ? &source : &target;
    grey->colors.data = NULL;
    assert_finds_truth(_i == 0 ? by_target : by_source);
    assert_error(pcell_register(NULL, source, target, _i == 0 ? &by_source : &by_target, &result),
                 PCELL_ERROR_ARGUMENT, _i == 0 ? "source" : "target");
}

START_TEST(a_setting_changes_without_compiling)
{
    const pcell_registration_options options =
        minimising("param gap = 0\nresidual dot(p - q - vector(0, 0, gap), nq)");
    assert_finds_truth(options);
    assert_ok(pcell_objective_set(objectives[0], "gap", 0.02));
    truth.m[2][3] += 0.02;
    assert_finds_truth(options);
    assert_error(pcell_objective_set(objectives[0], "gab", 1), PCELL_ERROR_ARGUMENT, "gab");
    assert_error(pcell_objective_set(objectives[0], "gap", NAN), PCELL_ERROR_ARGUMENT, "finite");
}

START_TEST(a_prepared_target_serves_objectives_that_read_the_same)
{
    const pcell_registration_options built_in = options_for(PCELL_METHOD_PLANE);
    const pcell_registration_options alike = minimising(PLANE);
    const pcell_registration_options with_color = minimising("residual cq.x * dot(p - q, nq)");
    pcell_target *prepared = NULL;
    assert_ok(pcell_target_prepare(NULL, target, &built_in, &prepared));
    pcell_registration result;
    pcell_registration_init(&result);
    assert_ok(pcell_register_to(NULL, source, prepared, &alike, &result));
    assert_outcome(result, "converged");
    assert_error(pcell_register_to(NULL, source, prepared, &with_color, &result),
                 PCELL_ERROR_ARGUMENT, "colours");
    pcell_target_free(prepared);
}

START_TEST(what_cannot_move_the_pose_is_refused)
{
    const pcell_engine engine = PCELL_ENGINE_INTERPRETER;
    assert_error(compile(NULL, "residual q.x + floor(p.x)", engine), PCELL_ERROR_ARGUMENT,
                 "p or np");
    assert_error(compile(NULL, "block a\nresidual a", engine), PCELL_ERROR_ARGUMENT, "pair");
    ck_assert_ptr_null(objectives[0]);
}

static pcell_registration fitted_on(pcell_lease *lease, pcell_engine engine)
{
    pcell_registration_options options = options_on(lease, EVERYTHING, engine);
    options.estimates_scale = true;
    options.robust_kernel = PCELL_ROBUST_CAUCHY;
    const pcell_registration result = registered_on(lease, source, target, &options);
    ck_assert_str_eq(weak_names(&result), "scale"); /* A corner has none. */
    ck_assert_double_lt(disagreement(source, result.transform, truth), 0.1);
    return result;
}

START_TEST(every_engine_and_isa_gives_the_same_bits)
{
    const pcell_registration expected =
        fitted_on(test_lease(1, PCELL_ISA_GENERIC), PCELL_ENGINE_INTERPRETER);
    for (pcell_engine engine = PCELL_ENGINE_COMPILER; engine <= PCELL_ENGINE_INTERPRETER;
         engine++) {
        const pcell_registration result = fitted_on(test_lease(2, _i), engine);
        assert_same_bits(&result, &expected);
    }
}

START_TEST(a_device_gives_the_same_bits)
{
    if (!has_devices((unsigned)_i))
        return;
    const pcell_registration expected =
        fitted_on(test_lease(1, PCELL_ISA_BEST), PCELL_ENGINE_INTERPRETER);
    pcell_lease *lease = capped_lease((unsigned)_i, 0);
    const pcell_registration result = fitted_on(lease, PCELL_ENGINE_INTERPRETER);
    assert_same_bits(&result, &expected);
    for (size_t device = 0; device < pcell_lease_device_count(lease); device++)
        ck_assert_str_eq(device_usage_of(lease, device).warning, "");
}

static TCase *add_scene_case(Suite *suite, const char *name)
{
    TCase *tests = add_case(suite, name);
    tcase_add_checked_fixture(tests, make_scene, free_objectives);
    return tests;
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("objective");
    TCase *tests = add_scene_case(suite, "objective");
    tcase_add_loop_test(tests, a_written_plane_has_the_bits_of_the_built_in_one, 0, 4);
    tcase_add_test(tests, three_residuals_give_point_to_point);
    tcase_add_loop_test(tests, a_residual_may_be_divided_by_its_noise, 0, 3);
    tcase_add_test(tests, a_source_normal_turns_with_the_pose);
    tcase_add_loop_test(tests, map_coordinates_lose_nothing, 0, COUNT_OF(offsets));
    tcase_add_test(tests, a_point_is_in_the_callers_frame);
    tcase_add_test(tests, pairs_without_a_slope_constrain_nothing);
    tcase_add_test(tests, what_a_residual_ignores_is_weak);
    tcase_add_test(tests, each_channel_reaches_the_residual);
    tcase_add_loop_test(tests, only_a_cloud_whose_colour_is_read_needs_one, 0, 2);
    tcase_add_test(tests, a_setting_changes_without_compiling);
    tcase_add_test(tests, a_prepared_target_serves_objectives_that_read_the_same);
    tcase_add_test(tests, what_cannot_move_the_pose_is_refused);
    tcase_add_loop_test(tests, every_engine_and_isa_gives_the_same_bits, 0, ISA_COUNT);

    TCase *opencl = add_scene_case(suite, "opencl");
    tcase_set_tags(opencl, "opencl");
    tcase_add_loop_test(opencl, a_device_gives_the_same_bits, PCELL_DEVICE_OPENCL,
                        PCELL_DEVICE_OPENCL + 1);
    TCase *cuda = add_scene_case(suite, "cuda");
    tcase_add_loop_test(cuda, a_device_gives_the_same_bits, PCELL_DEVICE_CUDA,
                        PCELL_DEVICE_CUDA + 1);
    return suite;
}
