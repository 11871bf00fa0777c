/* What the text form of a residual means, seen through the cost functions that it gives. */
#include "tests/formats/samples.h"

#include <pointcell/compile.h>

#include <math.h>

enum { MOST_RESIDUALS = 4, MOST_BLOCKS = 4, LARGEST_BLOCK = 9 };

/* Parameters, since constants would be folded before they reach the operations. */
#define BLOCKS "block a\nblock b\nblock u[3]\nblock v[3]\n"
static const double *const usual_blocks[] = {
    (const double[]){2},
    (const double[]){3},
    (const double[]){1, 2, 2},
    (const double[]){4, -5, 6},
};

struct evaluation {
    unsigned count;
    double residuals[MOST_RESIDUALS];
    double jacobians[MOST_BLOCKS][MOST_RESIDUALS * LARGEST_BLOCK];
};

static pcell_graph *parse(const char *text)
{
    pcell_graph *graph = NULL;
    assert_ok(pcell_graph_parse(text, NULL, &graph));
    return graph;
}

/* Frees the graph. */
static pcell_cost *interpret(pcell_graph *graph)
{
    pcell_compile_options options;
    pcell_compile_options_init(&options);
    options.engine = PCELL_ENGINE_INTERPRETER;
    pcell_cost *cost = NULL;
    assert_ok(pcell_cost_compile(NULL, graph, &options, &cost));
    pcell_graph_free(graph);
    return cost;
}

/* Frees the graph. */
static struct evaluation evaluate(pcell_graph *graph, const double *const *blocks,
                                  const double *inputs)
{
    pcell_cost *cost = interpret(graph);
    struct evaluation result = {.count = pcell_cost_describe(cost)->residuals};
    ck_assert_uint_le(result.count, MOST_RESIDUALS);
    double *jacobians[MOST_BLOCKS];
    for (size_t block = 0; block < MOST_BLOCKS; block++)
        jacobians[block] = result.jacobians[block];
    assert_ok(pcell_cost_evaluate(cost, inputs, blocks, result.residuals, jacobians));
    pcell_cost_free(cost);
    return result;
}

static double value_of(const char *expression)
{
    struct sample text = {0};
    put_text(&text, BLOCKS "residual %s", expression);
    const struct evaluation result = evaluate(parse(text.bytes), usual_blocks, NULL);
    ck_assert_uint_eq(result.count, 1);
    return result.residuals[0];
}

static void assert_numbers(const double *numbers, const double *expected, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ck_assert_msg(numbers[i] == expected[i], "number %zu is %.17g, not %.17g", i, numbers[i],
                      expected[i]);
}

#define ASSERT_NUMBERS(numbers, ...)                                                               \
    assert_numbers(numbers, (const double[]){__VA_ARGS__},                                         \
                   sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

static const struct {
    const char *text;
    double value;
} expressions[] = {
    {"a + b * 4", 14},
    {"(a + b) * 4", 20},
    {"a - b - 1", -2},
    {"12 / a / b", 2},
    {"-a * -b + +a", 8},
    {"a - -b", 5},
    {"a * .5 + 5. + 1e2 + 25E-2 + 1e+1", 116.25},
    {"a-1e0-1", 0},
    {"a * pi", 2 * M_PI},
    {"min(a, b) * 10 + max(a, b)", 23},
    {"v.x * 100 + v.y * 10 + v.z", 356},
    {"v[0] * 100 + v[1] * 10 + v[2]", 356},
    {"-v.y", 5},
    {"(u + v).y", -3},
    {"(a * u - v * b).z", -14},
    {"(v / a).y", -2.5},
    {"dot(u, v)", 6},
    {"norm(u)", 3},
    {"dot(cross(u, v), vector(10000, 100, 1))", 220187},
    {"select(a > b, u, v).x", 4},
};

START_TEST(an_expression_has_its_value)
{
    ck_assert_double_eq(value_of(expressions[_i].text), expressions[_i].value);
}
END_TEST

static const struct {
    const char *text;
    bool is_true;
} conditions[] = {
    {"a < b", true},
    {"a < 2", false},
    {"a <= 2", true},
    {"a > b", false},
    {"b >= 3", true},
    {"a + 1 == b", true},
    {"a + 1 != b", false},
    {"a < b || a < b && a > b", true},
    {"(a < b || a < b) && a > b", false},
    {"!(a < b) || a < b", true},
    {"isnan(sqrt(-a))", true},
    {"isinf(b / (a - 2))", true},
    {"isfinite(b / (a - 2))", false},
    {"isnormal(a)", true},
    {"select(a < b, a > b, a < b)", false},
};

START_TEST(a_condition_has_its_truth)
{
    struct sample text = {0};
    put_text(&text, "select(%s, a, b)", conditions[_i].text);
    ck_assert_double_eq(value_of(text.bytes), conditions[_i].is_true ? 2 : 3);
}
END_TEST

static const struct {
    const char *name;
    double (*reference)(double);
} functions[] = {
    {"abs", fabs},  {"acos", acos},   {"asin", asin}, {"atan", atan}, {"cbrt", cbrt},
    {"ceil", ceil}, {"cos", cos},     {"cosh", cosh}, {"exp", exp},   {"exp2", exp2},
    {"log", log},   {"floor", floor}, {"log2", log2}, {"sin", sin},   {"sinh", sinh},
    {"sqrt", sqrt}, {"tan", tan},     {"tanh", tanh},
};

START_TEST(a_function_is_that_of_c)
{
    struct sample text = {0};
    put_text(&text, "%s(a / b)", functions[_i].name);
    ck_assert_double_eq_tol(value_of(text.bytes), functions[_i].reference(2.0 / 3), 1e-14);
}
END_TEST

START_TEST(arguments_come_in_the_order_of_c)
{
    ck_assert_double_eq_tol(value_of("atan2(a, b)"), atan2(2, 3), 1e-14);
    ck_assert_double_eq_tol(value_of("pow(a, b)"), 8, 1e-13);
}
END_TEST

static const struct {
    const char *text;
    unsigned count;
    double residuals[MOST_RESIDUALS];
} programs[] = {
    {"residual b\nresidual v", 4, {3, 4, -5, 6}},
    {"s = a\nt = s\ns = s * b\nresidual s\nresidual t", 2, {6, 2}},
    {"w = v\nw = vector(w.y, w.z, w.x)\nresidual w", 3, {-5, 6, 4}},
    {"s = a\nif a < b\ns = b\nend\nresidual s", 1, {3}},
    {"s = a\nif a > b\ns = b\nend\nresidual s", 1, {2}},
    {"near = a < b\nif near\nw = u\nelse\nw = v\nend\nresidual w", 3, {1, 2, 2}},
    {"if a > 2\ns = 1\nelse if a > 1\ns = 2\nelse\ns = 3\nend\nresidual s * b", 1, {6}},
    {"if a < b\nif a < 0\ns = 1\nelse\ns = 2\nend\nelse\ns = 3\nend\nresidual s * b", 1, {6}},
    {"residual a\nif a > b\nresidual 0\nelse\nresidual b\nend\nresidual 7", 3, {2, 3, 7}},
    {"param k = -1.5\nresidual k * a", 1, {-3}},
    {"p = a\nnq = b\nsin = 4\nresidual p * nq * sin", 1, {24}},
    {"residual (a  # caf\xC3\xA9 (\n\n  + b)\nresidual max(a,\nb)", 2, {5, 3}},
    {"\ts=a\r\n\r\nt=b # note\rresidual(s+t)\n\n", 1, {5}},
};

START_TEST(a_program_has_its_residuals)
{
    struct sample text = {0};
    put_text(&text, BLOCKS "%s", programs[_i].text);
    const struct evaluation result = evaluate(parse(text.bytes), usual_blocks, NULL);
    ck_assert_uint_eq(result.count, programs[_i].count);
    assert_numbers(result.residuals, programs[_i].residuals, result.count);
}
END_TEST

START_TEST(blocks_and_inputs_are_laid_out_as_declared)
{
    static const char text[] = "input weight\n"
                               "block line[2]\n"
                               "input seen[3]\n"
                               "block unused[4]\n"
                               "residual weight * (line[0] * seen[0] + line[1] - seen[1])\n";
    pcell_cost *cost = interpret(parse(text));
    const pcell_compiled *compiled = pcell_cost_describe(cost);
    ck_assert_uint_eq(compiled->inputs, 4);
    ck_assert_uint_eq(compiled->blocks, 2);
    ck_assert_uint_eq(compiled->block_sizes[0], 2);
    ck_assert_uint_eq(compiled->block_sizes[1], 4);
    pcell_cost_free(cost);

    const double *const blocks[] = {(const double[]){2, 3}, (const double[]){0, 0, 0, 0}};
    const struct evaluation result = evaluate(parse(text), blocks, (const double[]){10, 5, 6, 7});
    ASSERT_NUMBERS(result.residuals, 70);
    ASSERT_NUMBERS(result.jacobians[0], 50, 10);
}
END_TEST

static const char *const pair_parts[] = {"p", "np", "q", "nq", "cp", "cq"};

START_TEST(each_name_of_the_pair_is_its_own_part)
{
    static const double pair[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18};
    const double *const blocks[] = {pair, pair + 3};
    struct sample text = {0};
    put_text(&text, "residual %s", pair_parts[_i]);
    assert_numbers(evaluate(parse(text.bytes), blocks, pair + 6).residuals, pair + 3 * _i, 3);
}
END_TEST

START_TEST(dot_adds_x_and_y_first)
{
    const double *const blocks[] = {(const double[]){1e17, -1e17, 1}, (const double[]){1, 1, 1}};
    pcell_graph *graph = parse("block u[3]\nblock v[3]\nresidual dot(u, v)");
    ASSERT_NUMBERS(evaluate(graph, blocks, NULL).residuals, 1);
}
END_TEST

START_TEST(norm_has_a_derivative_even_at_zero)
{
    static const char text[] = "block u[3]\nresidual norm(u)";
    const double *const zero[] = {(const double[]){0, 0, 0}};
    const struct evaluation at_zero = evaluate(parse(text), zero, NULL);
    ASSERT_NUMBERS(at_zero.residuals, 0);
    ASSERT_NUMBERS(at_zero.jacobians[0], 0, 0, 0);

    const double *const down[] = {(const double[]){0, 0, -4}};
    ASSERT_NUMBERS(evaluate(parse(text), down, NULL).jacobians[0], 0, 0, -1);
}
END_TEST

START_TEST(a_branch_not_taken_leaks_no_nan)
{
    pcell_graph *graph = parse(BLOCKS "if a < 0\ns = sqrt(-a)\nelse\ns = a * b\nend\nresidual s");
    const struct evaluation result = evaluate(graph, usual_blocks, NULL);
    ASSERT_NUMBERS(result.residuals, 6);
    ASSERT_NUMBERS(result.jacobians[0], 3);
}
END_TEST

START_TEST(a_param_can_be_set_but_a_variable_cannot)
{
    pcell_graph *graph = parse(BLOCKS "param gain = 1\noffset = 5\nresidual gain * a + offset");
    assert_ok(pcell_graph_set(graph, "gain", 10));
    assert_error(pcell_graph_set(graph, "offset", 0), PCELL_ERROR_ARGUMENT, "offset");
    ASSERT_NUMBERS(evaluate(graph, usual_blocks, NULL).residuals, 25);
}
END_TEST

START_TEST(a_file_may_start_with_a_byte_order_mark)
{
    pcell_graph *graph = NULL;
    assert_ok(pcell_graph_read(save_text("a", "\xEF\xBB\xBF" BLOCKS "residual b"), &graph));
    ASSERT_NUMBERS(evaluate(graph, usual_blocks, NULL).residuals, 3);
}
END_TEST

START_TEST(a_decimal_comma_locale_changes_nothing)
{
    if (select_decimal_comma())
        ck_assert_double_eq(value_of("a * 0.12345678901234567890"), 2 * 0.12345678901234567890);
}
END_TEST

static const char *const texts_with_names[] = {
    "# secret\nparam secret1 = 2\nsecret2 = p - q\nresidual secret1 * secret2",
    "param secret1 = 2\nblock secret2\ninput secret3\nresidual secret1 * secret2 * secret3",
};

START_TEST(no_name_reaches_generated_code)
{
    pcell_graph *graph = NULL;
    assert_ok(pcell_graph_parse(texts_with_names[_i], "secret", &graph));
    for (pcell_language language = PCELL_LANGUAGE_C; language <= PCELL_LANGUAGE_CUDA; language++) {
        char *code = NULL;
        assert_ok(pcell_graph_emit(graph, language, NULL, &code));
        ck_assert_ptr_null(strstr(code, "secret"));
        pcell_text_free(code);
    }
    pcell_graph_free(graph);
}
END_TEST

/* A quarter turn about z takes the point to (-2, 1, 3), and the camera sees it at (-1, 1/2). */
START_TEST(the_snavely_example_projects_a_point)
{
    const double camera[] = {0, 0, M_PI / 2, 0, 0, -5, 100, 0.2, 0.16};
    const double *const blocks[] = {camera, (const double[]){1, 2, 3}};
    pcell_graph *graph = NULL;
    assert_ok(pcell_graph_read(example_path("snavely.residual"), &graph));
    const struct evaluation result = evaluate(graph, blocks, (const double[]){10, 20});
    ck_assert_double_eq_tol(result.residuals[0], -150 - 10, 1e-12);
    ck_assert_double_eq_tol(result.residuals[1], 75 - 20, 1e-12);
}
END_TEST

START_TEST(the_snavely_example_has_derivatives_with_no_rotation)
{
    const double camera[] = {0, 0, 0, 0, 0, -5, 100, 0, 0};
    const double *const blocks[] = {camera, (const double[]){1, 2, 3}};
    pcell_graph *graph = NULL;
    assert_ok(pcell_graph_read(example_path("snavely.residual"), &graph));
    const struct evaluation result = evaluate(graph, blocks, (const double[]){0, 0});
    ASSERT_NUMBERS(result.jacobians[0], 50, 125, -100, 50, 0, 25, 0.5);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("residual values");
    TCase *tests = add_case(suite, "residual values");
    tcase_add_loop_test(tests, an_expression_has_its_value, 0, COUNT_OF(expressions));
    tcase_add_loop_test(tests, a_condition_has_its_truth, 0, COUNT_OF(conditions));
    tcase_add_loop_test(tests, a_function_is_that_of_c, 0, COUNT_OF(functions));
    tcase_add_test(tests, arguments_come_in_the_order_of_c);
    tcase_add_loop_test(tests, a_program_has_its_residuals, 0, COUNT_OF(programs));
    tcase_add_test(tests, blocks_and_inputs_are_laid_out_as_declared);
    tcase_add_loop_test(tests, each_name_of_the_pair_is_its_own_part, 0, COUNT_OF(pair_parts));
    tcase_add_test(tests, dot_adds_x_and_y_first);
    tcase_add_test(tests, norm_has_a_derivative_even_at_zero);
    tcase_add_test(tests, a_branch_not_taken_leaks_no_nan);
    tcase_add_test(tests, a_param_can_be_set_but_a_variable_cannot);
    tcase_add_test(tests, a_file_may_start_with_a_byte_order_mark);
    tcase_add_test(tests, a_decimal_comma_locale_changes_nothing);
    tcase_add_loop_test(tests, no_name_reaches_generated_code, 0, COUNT_OF(texts_with_names));
    tcase_add_test(tests, the_snavely_example_projects_a_point);
    tcase_add_test(tests, the_snavely_example_has_derivatives_with_no_rotation);
    return suite;
}
