/* Each mistake in building a graph, and each limit, has a message that names it. */
#include "tests/common/harness.h"

#include <pointcell/graph.h>

#include <math.h>
#include <stdio.h>

static pcell_graph *graph;
static pcell_expr number;
static pcell_expr truth;

static void begin(void)
{
    assert_ok(pcell_graph_create(&graph));
    number = pcell_expr_constant(graph, 1);
    truth = pcell_expr_unary(graph, "isnan", number);
}

static void end(void)
{
    pcell_graph_free(graph);
}

/* Asserts that the graph is sound until `mistake`, and then starts a new one. */
#define assert_refused(mistake, words)                                                             \
    do {                                                                                           \
        assert_ok(pcell_graph_status(graph));                                                      \
        mistake;                                                                                   \
        assert_error(pcell_graph_status(graph), PCELL_ERROR_ARGUMENT, words);                      \
        end();                                                                                     \
        begin();                                                                                   \
    } while (0)

static pcell_expr choose(pcell_expr condition, pcell_expr yes, pcell_expr no)
{
    return pcell_expr_call(graph, "select", (const pcell_expr[]){condition, yes, no}, 3);
}

START_TEST(operations_need_a_name_and_their_arguments)
{
    assert_refused(pcell_expr_unary(graph, "sine", number), "no operation named sine");
    assert_refused(pcell_expr_unary(graph, "", number), "no operation named");
    assert_refused(pcell_expr_unary(graph, NULL, number), "NULL");
    assert_refused(pcell_expr_call(graph, "sin", NULL, 1), "NULL");
    assert_refused(pcell_expr_call(graph, "sin", NULL, 0), "sin takes 1 argument, not 0");
    assert_refused(pcell_expr_binary(graph, number, "sin", number), "sin takes 1 argument, not 2");
    assert_refused(pcell_expr_unary(graph, "max", number), "max takes 2 arguments, not 1");
    assert_refused(pcell_expr_call(graph, "+", &number, SIZE_MAX), "+ takes 2 arguments");
}

START_TEST(numbers_and_truths_do_not_mix)
{
    assert_refused(pcell_expr_binary(graph, number, "+", truth), "+ takes numbers, not truths");
    assert_refused(pcell_expr_unary(graph, "+", truth), "+ takes numbers, not truths");
    assert_refused(pcell_expr_binary(graph, truth, ">", truth), "> takes numbers, not truths");
    assert_refused(pcell_expr_binary(graph, truth, "&&", number), "&& takes truths, not numbers");
    assert_refused(pcell_expr_unary(graph, "!", number), "! takes truths, not numbers");
    assert_refused(choose(number, number, number), "select takes a truth first");
    assert_refused(choose(truth, number, truth), "two numbers or two truths");
    assert_refused(pcell_graph_if(graph, number), "an if takes a truth");
    assert_refused(pcell_graph_residual(graph, 0, truth), "a residual is a number");
}

START_TEST(expressions_must_be_of_the_graph)
{
    assert_refused(pcell_expr_unary(graph, "-", (pcell_expr){0}), "not one of this graph");
    assert_refused(pcell_graph_if(graph, (pcell_expr){UINT32_MAX, graph}), "not one of this graph");
    assert_refused(pcell_graph_assign(graph, (pcell_expr){UINT32_MAX, graph}, number),
                   "only a variable");
    assert_refused(pcell_graph_assign(graph, number, number), "only a variable");

    pcell_graph *other = NULL;
    ck_assert_int_eq(pcell_graph_create(&other), PCELL_OK);
    const pcell_expr foreign = pcell_expr_variable(other);
    assert_refused(pcell_expr_unary(graph, "-", foreign), "not one of this graph");
    assert_refused(pcell_graph_assign(graph, foreign, number), "only a variable");
    pcell_graph_free(other);
}

START_TEST(parameters_must_be_in_a_block)
{
    assert_refused(pcell_graph_block(graph, 0), "at least one parameter");
    assert_refused(pcell_expr_parameter(graph, 0, 0), "no block 0");
    const unsigned block = pcell_graph_block(graph, 2);
    assert_refused(pcell_expr_parameter(graph, block, 2), "block 0 has no parameter 2");
}

START_TEST(a_pair_has_six_parts_and_stands_alone)
{
    assert_refused(pcell_expr_pair(graph, (pcell_pair_part)6, 0), "6 is not a part");
    assert_refused(pcell_expr_pair(graph, PCELL_SOURCE_POINT, 3), "an axis is 0, 1 or 2");
    pcell_graph_block(graph, 1);
    assert_refused(pcell_expr_pair(graph, PCELL_SOURCE_POINT, 0), "but not both");
    pcell_expr_input(graph, 0);
    assert_refused(pcell_expr_pair(graph, PCELL_TARGET_COLOR, 0), "but not both");
    pcell_expr_pair(graph, PCELL_SOURCE_POINT, 0);
    assert_refused(pcell_graph_block(graph, 1), "but not both");
    pcell_expr_pair(graph, PCELL_SOURCE_POINT, 0);
    assert_refused(pcell_expr_input(graph, 0), "but not both");
    pcell_expr_pair(graph, PCELL_SOURCE_POINT, 0);
    assert_refused(pcell_expr_parameter(graph, 0, 0), "but not both");
}

START_TEST(settings_are_finite_and_have_one_name_each)
{
    assert_refused(pcell_expr_setting(graph, NULL, 1), "needs a name");
    assert_refused(pcell_expr_setting(graph, "", 1), "needs a name");
    assert_refused(pcell_expr_setting(graph, "limit", NAN), "limit must be finite");
    pcell_expr_setting(graph, "limit", 1);
    assert_refused(pcell_expr_setting(graph, "limit", 2), "already is a setting named limit");
}

START_TEST(a_refused_change_of_a_setting_leaves_the_graph_sound)
{
    pcell_expr_setting(graph, "limit", 1);
    assert_error(pcell_graph_set(graph, "limits", 2), PCELL_ERROR_ARGUMENT, "named limits");
    assert_error(pcell_graph_set(graph, NULL, 2), PCELL_ERROR_ARGUMENT, "NULL");
    assert_error(pcell_graph_set(graph, "limit", INFINITY), PCELL_ERROR_ARGUMENT, "finite");
    assert_ok(pcell_graph_set(graph, "limit", 2));
}

START_TEST(else_and_endif_need_an_if)
{
    assert_refused(pcell_graph_else(graph), "an else has no if");
    assert_refused(pcell_graph_endif(graph), "an endif has no if");
    pcell_graph_if(graph, truth);
    pcell_graph_else(graph);
    assert_refused(pcell_graph_else(graph), "an else has no if");
}

START_TEST(a_result_stays_in_its_branch)
{
    void (*const leave[])(pcell_graph *) = {pcell_graph_else, pcell_graph_endif};
    for (int i = 0; i < COUNT_OF(leave); i++) {
        pcell_graph_if(graph, truth);
        const pcell_expr inner = pcell_expr_unary(graph, "sin", number);
        leave[i](graph);
        assert_refused(pcell_graph_residual(graph, 0, inner), "outside the branch that made it");
    }
}

/* A variable that each branch assigns, unless its value is NULL. */
static pcell_expr assigned_in_branches(const pcell_expr *if_so, const pcell_expr *if_not)
{
    const pcell_expr variable = pcell_expr_variable(graph);
    pcell_graph_if(graph, truth);
    if (if_so)
        pcell_graph_assign(graph, variable, *if_so);
    pcell_graph_else(graph);
    if (if_not)
        pcell_graph_assign(graph, variable, *if_not);
    pcell_graph_endif(graph);
    return variable;
}

START_TEST(a_variable_needs_a_value_of_one_kind_on_every_path)
{
    const pcell_expr *const values[][2] = {
        {NULL, NULL}, {&number, NULL}, {NULL, &number}, {&number, &truth}};
    for (int i = 0; i < COUNT_OF(values); i++) {
        const pcell_expr variable = assigned_in_branches(values[i][0], values[i][1]);
        assert_refused(pcell_graph_residual(graph, 0, variable), "before every path has assigned");
    }
    pcell_graph_residual(graph, 0, assigned_in_branches(&number, &number));
    assert_ok(pcell_graph_status(graph));
}

/* Makes every call that builds a graph, each of which would be a mistake or give a value. */
static void assert_calls_do_nothing(pcell_graph *unusable)
{
    ck_assert_uint_eq(pcell_expr_constant(unusable, 1).id, 0);
    ck_assert_uint_eq(pcell_graph_block(unusable, 0), 0);
    ck_assert_uint_eq(pcell_expr_parameter(unusable, 0, 0).id, 0);
    ck_assert_uint_eq(pcell_expr_input(unusable, 0).id, 0);
    ck_assert_uint_eq(pcell_expr_pair(unusable, PCELL_SOURCE_POINT, 0).id, 0);
    ck_assert_uint_eq(pcell_expr_setting(unusable, "limit", 1).id, 0);
    ck_assert_uint_eq(pcell_expr_unary(unusable, "sin", number).id, 0);
    ck_assert_uint_eq(pcell_expr_variable(unusable).id, 0);
    pcell_graph_assign(unusable, number, number);
    pcell_graph_else(unusable);
    pcell_graph_endif(unusable);
    pcell_graph_if(unusable, number);
    pcell_graph_residual(unusable, 0, truth);
}

START_TEST(the_first_mistake_stays)
{
    pcell_expr_unary(graph, "sine", number);
    assert_calls_do_nothing(graph);
    assert_error(pcell_graph_status(graph), PCELL_ERROR_ARGUMENT, "named sine");
    assert_error(pcell_graph_set(graph, "limit", 1), PCELL_ERROR_ARGUMENT, "named sine");
}

START_TEST(no_graph_is_a_mistake_too)
{
    assert_calls_do_nothing(NULL);
    assert_error(pcell_graph_create(NULL), PCELL_ERROR_ARGUMENT, "NULL");
    assert_error(pcell_graph_status(NULL), PCELL_ERROR_ARGUMENT, "NULL");
    assert_error(pcell_graph_set(NULL, "limit", 1), PCELL_ERROR_ARGUMENT, "NULL");
    pcell_graph_free(NULL);
}

START_TEST(indices_have_limits)
{
    pcell_expr_input(graph, PCELL_MAX_INPUTS - 1);
    assert_refused(pcell_expr_input(graph, PCELL_MAX_INPUTS), "at most 256 inputs");
    pcell_graph_residual(graph, PCELL_MAX_RESIDUALS - 1, number);
    assert_refused(pcell_graph_residual(graph, PCELL_MAX_RESIDUALS, number),
                   "at most 64 residuals");
}

START_TEST(parameters_have_a_limit)
{
    for (int i = 0; i < PCELL_MAX_PARAMETERS; i++)
        pcell_graph_block(graph, 1);
    assert_refused(pcell_graph_block(graph, 1), "at most 256 parameters");
    pcell_graph_block(graph, 1);
    assert_refused(pcell_graph_block(graph, UINT32_MAX), "at most 256 parameters");
}

START_TEST(expressions_have_a_limit)
{
    enum { MADE_AT_THE_BEGINNING = 2 };
    for (int i = MADE_AT_THE_BEGINNING; i < PCELL_MAX_EXPRESSIONS; i++)
        pcell_expr_constant(graph, i);
    assert_refused(pcell_expr_constant(graph, 0), "at most 65536 expressions");
}

START_TEST(variables_have_a_limit)
{
    for (int i = 0; i < PCELL_MAX_VARIABLES; i++)
        pcell_expr_variable(graph);
    assert_refused(pcell_expr_variable(graph), "at most 4096 variables");
}

START_TEST(nesting_has_a_limit)
{
    for (int i = 0; i < PCELL_MAX_NESTING; i++)
        pcell_graph_if(graph, truth);
    assert_refused(pcell_graph_if(graph, truth), "at most 32 deep");
}

START_TEST(settings_and_their_names_have_limits)
{
    char name[PCELL_MAX_NAME_BYTES + 2];
    for (int i = 0; i < PCELL_MAX_SETTINGS; i++) {
        snprintf(name, sizeof name, "%0*d", PCELL_MAX_NAME_BYTES, i);
        pcell_expr_setting(graph, name, i);
    }
    assert_refused(pcell_expr_setting(graph, "another", 0), "at most 32 settings");
    snprintf(name, sizeof name, "%0*d", PCELL_MAX_NAME_BYTES + 1, 0);
    assert_refused(pcell_expr_setting(graph, name, 0), "1 to 63 bytes");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("mistakes in graphs");
    TCase *mistakes = add_case(suite, "mistakes");
    tcase_add_checked_fixture(mistakes, begin, end);
    tcase_add_test(mistakes, operations_need_a_name_and_their_arguments);
    tcase_add_test(mistakes, numbers_and_truths_do_not_mix);
    tcase_add_test(mistakes, expressions_must_be_of_the_graph);
    tcase_add_test(mistakes, parameters_must_be_in_a_block);
    tcase_add_test(mistakes, a_pair_has_six_parts_and_stands_alone);
    tcase_add_test(mistakes, settings_are_finite_and_have_one_name_each);
    tcase_add_test(mistakes, a_refused_change_of_a_setting_leaves_the_graph_sound);
    tcase_add_test(mistakes, else_and_endif_need_an_if);
    tcase_add_test(mistakes, a_result_stays_in_its_branch);
    tcase_add_test(mistakes, a_variable_needs_a_value_of_one_kind_on_every_path);
    tcase_add_test(mistakes, the_first_mistake_stays);
    tcase_add_test(mistakes, no_graph_is_a_mistake_too);

    TCase *limits = add_case(suite, "limits");
    tcase_add_checked_fixture(limits, begin, end);
    tcase_add_test(limits, indices_have_limits);
    tcase_add_test(limits, parameters_have_a_limit);
    tcase_add_test(limits, expressions_have_a_limit);
    tcase_add_test(limits, variables_have_a_limit);
    tcase_add_test(limits, nesting_has_a_limit);
    tcase_add_test(limits, settings_and_their_names_have_limits);
    return suite;
}
