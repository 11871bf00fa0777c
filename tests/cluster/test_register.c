/* Registration on a cluster, against one process. */
#include "tests/cluster/threads.h"
#include "tests/host/scenes.h"

#include <math.h>

/* Enough for 20 segments and more, so that the finest level's rounds are spread. */
enum { SOURCE_POINTS = 6001, TARGET_POINTS = 7000, SEGMENT_POINTS = 256 };

static pcell_points source;
static pcell_points target;
static pcell_objective *objectives[2];

static pcell_points shaded(pcell_points points)
{
    const double(*at)[3] = points.data;
    float *greys = test_memory(points.count, sizeof *greys);
    for (size_t i = 0; i < points.count; i++)
        greys[i] = (float)(0.5 + 0.4 * sin(at[i][0] + 2 * at[i][1] - at[i][2]));
    points.colors = (pcell_colors){greys, 0, PCELL_FLOAT32, 1};
    return points;
}

static void make_scene(void)
{
    const pcell_transform offset = motion((double[]){1, 2, 3}, 1, (double[]){0.1, 0, -0.05});
    target = shaded(room_corner(TARGET_POINTS, 0.003, 1));
    source = moved(shaded(room_corner(SOURCE_POINTS, 0.003, 2)), offset);
}

static void free_objectives(void)
{
    for (int i = 0; i < COUNT_OF(objectives); i++)
        pcell_objective_free(objectives[i]);
}

static pcell_objective *interpreted(const char *text)
{
    pcell_graph *graph = NULL;
    assert_ok(pcell_graph_parse(text, NULL, &graph));
    pcell_compile_options options;
    pcell_compile_options_init(&options);
    options.engine = PCELL_ENGINE_INTERPRETER;
    pcell_objective *objective = NULL;
    assert_ok(pcell_objective_compile(test_lease(1, PCELL_ISA_BEST), graph, &options, &objective));
    pcell_graph_free(graph);
    return objective;
}

static pcell_registration_options every_point(int method, unsigned iterations)
{
    pcell_registration_options options = options_for(method);
    if (method != PCELL_METHOD_PHOTOGEOMETRIC)
        options.voxel = 0;
    options.max_distance = 0.5;
    options.max_iterations = iterations;
    return options;
}

static pcell_status try_register(pcell_cluster *cluster, pcell_points moving,
                                 const pcell_registration_options *options,
                                 pcell_registration *result)
{
    pcell_registration_init(result);
    return pcell_cluster_register(cluster, moving, target, options, result);
}

/* ---- The same bits ---- */

struct comparison {
    pcell_registration_options options;
    pcell_registration expected;
    uint64_t segments_alone;
};

static void compare_with_one_process(pcell_cluster *cluster, const void *context)
{
    const struct comparison *comparison = context;
    pcell_registration result;
    assert_ok(try_register(cluster, source, &comparison->options, &result));
    assert_same_bits(&result, &comparison->expected);

    const uint64_t segments = usage_of(pcell_cluster_lease(cluster)).cpu_segments;
    const bool is_repeated = comparison->options.method == PCELL_METHOD_PHOTOGEOMETRIC;
    if (pcell_cluster_size(cluster) > 1 && !is_repeated)
        ck_assert_uint_lt(segments, comparison->segments_alone);
}

static void assert_same_on(size_t ranks, pcell_registration_options options)
{
    pcell_lease *lease = test_lease(1, PCELL_ISA_BEST);
    struct comparison comparison = {options, registered_on(lease, source, target, &options), 0};
    comparison.segments_alone = usage_of(lease).cpu_segments;
    ck_assert_uint_gt(comparison.expected.iterations, 1);
    run_on_ranks(ranks, compare_with_one_process, &comparison);
}

START_TEST(any_number_of_ranks_gives_the_same_bits)
{
    assert_same_on((size_t)_i, options_for(PCELL_METHOD_GICP));
}

START_TEST(every_method_gives_the_same_bits)
{
    assert_same_on(3, every_point(_i, 4));
}

START_TEST(trimming_and_scale_give_the_same_bits)
{
    pcell_registration_options options = every_point(PCELL_METHOD_PLANE, 4);
    options.robust_kernel = PCELL_ROBUST_HUBER;
    options.trim = 0.2;
    options.estimates_scale = true;
    assert_same_on(3, options);
}

START_TEST(a_global_start_gives_the_same_bits)
{
    pcell_registration_options options = every_point(PCELL_METHOD_PLANE, 4);
    options.is_global = true;
    assert_same_on(2, options);
}

START_TEST(a_written_residual_gives_the_same_bits)
{
    pcell_registration_options options = every_point(PCELL_METHOD_GICP, 4);
    options.objective = objectives[0] = interpreted("residual dot(p - q, nq + np)");
    assert_same_on(3, options);
}

/* ---- Traffic ---- */

static pcell_traffic traffic_for(pcell_cluster *cluster, unsigned iterations)
{
    pcell_registration_options options = every_point(PCELL_METHOD_POINT, iterations);
    options.translation_tolerance = options.rotation_tolerance = 0;
    const pcell_traffic before = traffic_of(cluster);
    pcell_registration result;
    assert_ok(try_register(cluster, source, &options, &result));
    ck_assert_uint_eq(result.iterations, iterations);
    const pcell_traffic after = traffic_of(cluster);
    return (pcell_traffic){.exchanges = after.exchanges - before.exchanges,
                           .messages = after.messages - before.messages,
                           .bytes = after.bytes - before.bytes};
}

/* A rank sends its subtrees to its parent, and the totals to each child: a heading and a body. */
static void measure_an_iteration(pcell_cluster *cluster, const void *context)
{
    (void)context;
    enum { MOST_RECORD_BYTES = 512 };
    const pcell_traffic fewer = traffic_for(cluster, 1);
    const pcell_traffic more = traffic_for(cluster, 2);
    const uint64_t children = (uint64_t)ceil(log2((double)pcell_cluster_size(cluster)));
    const uint64_t subtrees = (uint64_t)ceil(log2((double)SOURCE_POINTS / SEGMENT_POINTS));
    ck_assert_uint_eq(more.exchanges - fewer.exchanges, 1);
    ck_assert_uint_le(more.messages - fewer.messages, 2 * children);
    ck_assert_uint_le(more.bytes - fewer.bytes, (children + subtrees) * MOST_RECORD_BYTES);
}

START_TEST(an_iteration_is_one_exchange_of_logarithmic_size)
{
    run_on_ranks((size_t)_i, measure_an_iteration, NULL);
}

/* ---- Failures ---- */

enum difference { REACH, GUESS, NEIGHBORS, OBJECTIVE, SETTING, COUNT, POINTS, DIFFERENCES };

static void register_another_problem(pcell_cluster *cluster, const void *context)
{
    const enum difference wanted = *(const enum difference *)context;
    const enum difference own = is_last_rank(cluster) ? wanted : DIFFERENCES;
    pcell_registration_options options = every_point(PCELL_METHOD_PLANE, 2);
    options.max_distance = own == REACH ? 0.4 : 0.5;
    options.initial = shift_by(own == GUESS ? 0.01 : 0, 0, 0);
    options.neighbors = own == NEIGHBORS ? 11 : 10;
    if (wanted == OBJECTIVE || wanted == SETTING)
        options.objective = objectives[own == wanted];
    pcell_points moving = own == POINTS ? target : source;
    moving.count = SOURCE_POINTS - (own == COUNT);
    pcell_registration result;
    assert_discord(try_register(cluster, moving, &options, &result));
    assert_outcome(result, "not_run");
}

START_TEST(ranks_with_different_problems_all_fail)
{
    const enum difference difference = (enum difference)_i;
    objectives[0] = interpreted("param w = 2\n residual w * dot(p - q, nq)");
    objectives[1] =
        interpreted(difference == SETTING ? "param w = 3\n residual w * dot(p - q, nq)"
                                          : "param w = 2\n residual dot(p - q, nq) / w");
    run_on_ranks(3, register_another_problem, &difference);
}

static bool cancel_after_an_iteration(void *context, const char *activity, double share)
{
    (void)share;
    unsigned *reports = context;
    return strcmp(activity, "aligning") != 0 || ++*reports < 2;
}

static void cancel_on_last_rank(pcell_cluster *cluster, const void *context)
{
    (void)context;
    unsigned reports = 0;
    if (is_last_rank(cluster))
        pcell_progress_watch(cancel_after_an_iteration, &reports);
    const pcell_registration_options options = every_point(PCELL_METHOD_POINT, 9);
    pcell_registration result;
    assert_error(try_register(cluster, source, &options, &result), PCELL_CANCELLED, "rank 3: ");
    assert_outcome(result, "not_run");
    pcell_progress_watch(NULL, NULL);
}

START_TEST(one_rank_can_cancel_between_iterations)
{
    run_on_ranks(4, cancel_on_last_rank, NULL);
}

static void omit_result_on_last_rank(pcell_cluster *cluster, const void *context)
{
    (void)context;
    pcell_registration result;
    pcell_registration_init(&result);
    pcell_registration *place = is_last_rank(cluster) ? NULL : &result;
    assert_error(pcell_cluster_register(cluster, source, target, NULL, place), PCELL_ERROR_ARGUMENT,
                 "rank 2: ");
}

START_TEST(one_ranks_bad_argument_fails_all)
{
    run_on_ranks(3, omit_result_on_last_rank, NULL);
    pcell_registration result;
    assert_error(try_register(NULL, source, NULL, &result), PCELL_ERROR_ARGUMENT, "is NULL");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("registration on a cluster");
    TCase *all = add_case(suite, "all");
    tcase_add_checked_fixture(all, make_scene, free_objectives);
    tcase_add_loop_test(all, any_number_of_ranks_gives_the_same_bits, 1, 8);
    tcase_add_loop_test(all, every_method_gives_the_same_bits, 0, PCELL_METHOD_PHOTOGEOMETRIC + 1);
    tcase_add_test(all, trimming_and_scale_give_the_same_bits);
    tcase_add_test(all, a_global_start_gives_the_same_bits);
    tcase_add_test(all, a_written_residual_gives_the_same_bits);
    tcase_add_loop_test(all, an_iteration_is_one_exchange_of_logarithmic_size, 2, 9);
    tcase_add_loop_test(all, ranks_with_different_problems_all_fail, 0, DIFFERENCES);
    tcase_add_test(all, one_rank_can_cancel_between_iterations);
    tcase_add_test(all, one_ranks_bad_argument_fails_all);
    return suite;
}
