/* What a cost function says of itself, and what it refuses. */
#include "tests/compiler/evaluation.h"

static const char PRODUCT[] = "block a[2]\n block b\n input seen[3]\n param gain = 2\n"
                              "residual gain * a[0] * b - seen.z\n residual a[1]\n";

static pcell_graph *empty_graph(void)
{
    pcell_graph *graph = NULL;
    assert_ok(pcell_graph_create(&graph));
    return graph;
}

START_TEST(it_describes_its_arrays)
{
    pcell_cost *cost = interpreted(parsed(PRODUCT));
    const pcell_compiled *compiled = pcell_cost_describe(cost);
    ck_assert_int_eq(compiled->engine, PCELL_ENGINE_INTERPRETER);
    ck_assert_str_eq(compiled->why_not_compiled, "");
    ck_assert_uint_eq(compiled->inputs, 3);
    ck_assert_uint_eq(compiled->parameters, 3);
    ck_assert_uint_eq(compiled->residuals, 2);
    ck_assert_uint_eq(compiled->blocks, 2);
    ck_assert_uint_eq(compiled->block_sizes[0], 2);
    ck_assert_uint_eq(compiled->block_sizes[1], 1);
    ck_assert_uint_eq(compiled->pair_parts, 0);
    pcell_cost_free(cost);
}

static void assert_values(const double *actual, const double *expected, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ck_assert_double_eq(actual[i], expected[i]);
}

/* Evaluates PRODUCT, and frees it. */
static void assert_gain(pcell_cost *cost, double gain)
{
    const double *parameters[] = {(const double[]){3, 4}, (const double[]){5}};
    double residuals[2];
    double by_a[4];
    double by_b[2];
    assert_ok(pcell_cost_evaluate(cost, (const double[]){0, 0, 1}, parameters, residuals,
                                  (double *[]){by_a, by_b}));
    assert_values(residuals, (const double[]){15 * gain - 1, 4}, 2);
    assert_values(by_a, (const double[]){5 * gain, 0, 0, 1}, 4);
    assert_values(by_b, (const double[]){3 * gain, 0}, 2);
    pcell_cost_free(cost);
}

START_TEST(it_keeps_the_settings_that_it_was_compiled_with)
{
    pcell_graph *graph = parsed(PRODUCT);
    pcell_cost *before = NULL;
    pcell_cost *after = NULL;
    assert_ok(compile_with((pcell_engine)_i, NULL, graph, &before));
    assert_ok(pcell_graph_set(graph, "gain", -7));
    assert_ok(compile_with((pcell_engine)_i, NULL, graph, &after));
    pcell_graph_free(graph);
    assert_gain(before, 2);
    assert_gain(after, -7);
}

START_TEST(a_pair_is_two_blocks_and_twelve_inputs)
{
    pcell_cost *cost = interpreted(parsed("residual dot(p - q, nq) + np.y * cq.z"));
    const pcell_compiled *compiled = pcell_cost_describe(cost);
    ck_assert_uint_eq(compiled->blocks, 2);
    ck_assert_uint_eq(compiled->inputs, 12);
    ck_assert_uint_eq(compiled->pair_parts, 0x3f & ~(1U << PCELL_SOURCE_COLOR));

    const double *parameters[] = {(const double[]){2, 4, 6}, (const double[]){0, 1, 0}};
    const double inputs[] = {1, 2, 3, 100, 10, 1, 0, 0, 0, 0, 0, 0.5};
    double residual = 0;
    double slopes[6];
    assert_ok(
        pcell_cost_evaluate(cost, inputs, parameters, &residual, (double *[]){slopes, slopes + 3}));
    ck_assert_double_eq(residual, 123.5);
    assert_values(slopes, (const double[]){100, 10, 1, 0, 0.5, 0}, 6);
    pcell_cost_free(cost);
}

START_TEST(engines_have_names)
{
    ck_assert_str_eq(pcell_engine_name(PCELL_ENGINE_AUTO), "auto");
    ck_assert_str_eq(pcell_engine_name(PCELL_ENGINE_COMPILER), "compiler");
    ck_assert_str_eq(pcell_engine_name(PCELL_ENGINE_INTERPRETER), "interpreter");
    ck_assert_ptr_nonnull(pcell_engine_name((pcell_engine)3));
}

static void assert_is_unusable(const pcell_graph *graph, const char *words)
{
    char stale = 0;
    pcell_cost *cost = (pcell_cost *)&stale;
    assert_error(pcell_cost_compile(NULL, graph, NULL, &cost), PCELL_ERROR_ARGUMENT, words);
    ck_assert_ptr_null(cost);
    char *text = &stale;
    assert_error(pcell_graph_emit(graph, PCELL_LANGUAGE_C, NULL, &text), PCELL_ERROR_ARGUMENT,
                 words);
    ck_assert_ptr_null(text);
}

START_TEST(a_graph_must_be_complete)
{
    assert_is_unusable(NULL, "NULL");
    pcell_graph *graph = empty_graph();
    const pcell_expr number = pcell_expr_input(graph, 0);
    assert_is_unusable(graph, "no residual");
    pcell_graph_residual(graph, 1, number);
    assert_is_unusable(graph, "residual 0 is not assigned");
    pcell_graph_if(graph, pcell_expr_unary(graph, "isnan", number));
    pcell_graph_residual(graph, 0, number);
    assert_is_unusable(graph, "no endif");
    pcell_graph_endif(graph);
    assert_is_unusable(graph, "residual 0 is not assigned on every path");
    pcell_expr_unary(graph, "sine", number);
    assert_is_unusable(graph, "named sine");
    pcell_graph_free(graph);
}

/* Every residual depends on every parameter, through a chain of `length` links. */
static pcell_graph *dense_graph(unsigned length)
{
    pcell_graph *graph = empty_graph();
    const unsigned block = pcell_graph_block(graph, PCELL_MAX_PARAMETERS);
    pcell_expr link = pcell_expr_input(graph, PCELL_MAX_INPUTS - 1);
    for (unsigned i = 0; i < length; i++) {
        const pcell_expr parameter = pcell_expr_parameter(graph, block, i % PCELL_MAX_PARAMETERS);
        link = pcell_expr_binary(graph, link, "*", parameter);
        if (length - i <= PCELL_MAX_RESIDUALS)
            pcell_graph_residual(graph, length - i - 1, link);
    }
    assert_ok(pcell_graph_status(graph));
    return graph;
}

START_TEST(the_widest_graph_runs)
{
    pcell_cost *cost = interpreted(dense_graph(PCELL_MAX_PARAMETERS));
    const struct samples samples = draw_samples(cost, 19, 0);
    for (size_t i = 0; i < samples.parameters.rows * samples.parameters.columns; i++)
        samples.parameters.values[i] = i % 2 ? 0.5 : 2;
    row_of(samples.inputs, 0)[PCELL_MAX_INPUTS - 1] = 3;

    const struct results results = evaluate_singly(cost, samples);
    ck_assert_double_eq(results.residuals.values[0], 3);
    for (unsigned i = 0; i < PCELL_MAX_PARAMETERS; i++)
        ck_assert_double_eq(results.jacobians.values[i], 3 / samples.parameters.values[i]);
    for (pcell_cost_layout layout = 0; layout <= PCELL_COST_PLANES; layout++)
        assert_same_results(evaluate_batch(NULL, cost, samples, layout, WITH_JACOBIANS), results,
                            "the widest graph");
    pcell_cost_free(cost);
}

START_TEST(a_large_graph_is_interpreted_by_default)
{
    pcell_cost *cost = cost_of(dense_graph(PCELL_MAX_PARAMETERS), PCELL_ENGINE_AUTO, NULL);
    const pcell_compiled *compiled = pcell_cost_describe(cost);
    ck_assert_int_eq(compiled->engine, PCELL_ENGINE_INTERPRETER);
    ck_assert_ptr_nonnull(strstr(compiled->why_not_compiled, "would take long to compile"));
    pcell_cost_free(cost);
}

START_TEST(derivatives_have_a_limit)
{
    pcell_graph *graph = dense_graph(PCELL_MAX_EXPRESSIONS / 2 - 1);
    assert_is_unusable(graph, "1048576 operations");
    pcell_graph_free(graph);
}

/* A pass that recursed would run out of stack. */
START_TEST(the_longest_chain_runs)
{
    pcell_graph *graph = empty_graph();
    const pcell_expr x = pcell_expr_parameter(graph, pcell_graph_block(graph, 1), 0);
    pcell_expr sum = x;
    for (int i = 1; i < PCELL_MAX_EXPRESSIONS; i++)
        sum = pcell_expr_binary(graph, sum, "+", x);
    pcell_graph_residual(graph, 0, sum);
    char *text = NULL;
    assert_ok(pcell_graph_emit(graph, PCELL_LANGUAGE_C, NULL, &text));
    pcell_text_free(text);

    pcell_cost *cost = interpreted(graph);
    const double *parameters = (const double[]){0.5};
    double residual = 0;
    double slope = 0;
    assert_ok(pcell_cost_evaluate(cost, NULL, &parameters, &residual, (double *[]){&slope}));
    ck_assert_double_eq(residual, 0.5 * PCELL_MAX_EXPRESSIONS);
    ck_assert_double_eq(slope, PCELL_MAX_EXPRESSIONS);
    pcell_cost_free(cost);
}

#define assert_refused(call, words) assert_error(call, PCELL_ERROR_ARGUMENT, words)

START_TEST(compiling_checks_its_arguments)
{
    pcell_graph *graph = parsed(PRODUCT);
    pcell_cost *cost = NULL;
    assert_refused(pcell_cost_compile(NULL, graph, NULL, NULL), "NULL");
    assert_refused(compile_with((pcell_engine)3, NULL, graph, &cost), "engine");
    assert_refused(pcell_cost_compile(NULL, graph, &(pcell_compile_options){0}, &cost), "_init");
    pcell_cost_free(NULL);
    pcell_graph_free(graph);
}

START_TEST(an_evaluation_checks_its_arguments)
{
    pcell_cost *cost = interpreted(parsed(PRODUCT));
    const double numbers[3] = {0};
    const double *parameters[] = {numbers, numbers};
    double residuals[2];
    assert_refused(pcell_cost_evaluate(NULL, numbers, parameters, residuals, NULL), "NULL");
    assert_refused(pcell_cost_evaluate(cost, NULL, parameters, residuals, NULL), "NULL");
    assert_refused(pcell_cost_evaluate(cost, numbers, NULL, residuals, NULL), "NULL");
    assert_refused(pcell_cost_evaluate(cost, numbers, parameters, NULL, NULL), "NULL");
    parameters[1] = NULL;
    assert_refused(pcell_cost_evaluate(cost, numbers, parameters, residuals, NULL), "NULL");
    pcell_cost_free(cost);
}

START_TEST(a_batch_checks_its_arguments)
{
    pcell_cost *cost = interpreted(parsed(PRODUCT));
    const double numbers[3] = {0};
    double residuals[2];
    pcell_cost_batch sound;
    pcell_cost_batch_init(&sound);
    sound.count = 1;
    sound.inputs = numbers;
    sound.parameters = numbers;
    sound.residuals = residuals;
    assert_ok(pcell_cost_evaluate_batch(NULL, cost, &sound));
    assert_refused(pcell_cost_evaluate_batch(NULL, NULL, &sound), "NULL");
    assert_refused(pcell_cost_evaluate_batch(NULL, cost, NULL), "NULL");

    pcell_cost_batch batches[] = {sound, sound, sound, sound, sound, sound};
    const char *const words[] = {"_init", "layout", "NULL", "NULL", "NULL", "no memory holds"};
    batches[0].size = 0;
    batches[1].layout = (pcell_cost_layout)2;
    batches[2].inputs = NULL;
    batches[3].parameters = NULL;
    batches[4].residuals = NULL;
    batches[5].count = SIZE_MAX / 2;
    for (int i = 0; i < COUNT_OF(batches); i++)
        assert_refused(pcell_cost_evaluate_batch(NULL, cost, &batches[i]), words[i]);
    pcell_cost_free(cost);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("cost functions");
    TCase *use = add_case(suite, "use");
    tcase_add_test(use, it_describes_its_arrays);
    tcase_add_loop_test(use, it_keeps_the_settings_that_it_was_compiled_with, PCELL_ENGINE_COMPILER,
                        PCELL_ENGINE_INTERPRETER + 1);
    tcase_add_test(use, a_pair_is_two_blocks_and_twelve_inputs);
    tcase_add_test(use, engines_have_names);

    TCase *limits = add_case(suite, "limits");
    tcase_add_test(limits, the_widest_graph_runs);
    tcase_add_test(limits, the_longest_chain_runs);
    tcase_add_test(limits, a_large_graph_is_interpreted_by_default);
    tcase_add_test(limits, derivatives_have_a_limit);

    TCase *mistakes = add_case(suite, "mistakes");
    tcase_add_test(mistakes, a_graph_must_be_complete);
    tcase_add_test(mistakes, compiling_checks_its_arguments);
    tcase_add_test(mistakes, an_evaluation_checks_its_arguments);
    tcase_add_test(mistakes, a_batch_checks_its_arguments);
    return suite;
}
