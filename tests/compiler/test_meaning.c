/* A differentiated and optimised program means what the plain one does. */
#include "tests/compiler/evaluation.h"
#include "tests/compiler/generator.h"
#include "tests/compiler/reference.h"

#include <math.h>

enum { GROUPS = 2, PROGRAMS_PER_GROUP = 500, SAMPLES = 24 };

struct trial {
    uint64_t seed;
    const struct program *program;
    pcell_cost *cost;
    struct samples samples;
    struct results results;
};

/* Some numbers cannot be judged, and a test that judged few would prove little. */
struct tally {
    size_t met;
    size_t judged;
    size_t sloping; /* Those of the judged derivatives that are not zero. */
};

typedef void row_check(const struct trial *trial, size_t row, struct tally *tally);

static void check_program(const struct program *program, uint64_t seed, size_t count,
                          row_check *check, struct tally *tally)
{
    struct trial trial = {seed, program, .cost = interpreted(graph_of(program))};
    trial.samples = draw_samples(trial.cost, count, seed);
    trial.results = evaluate_singly(trial.cost, trial.samples);
    for (size_t row = 0; row < count; row++)
        check(&trial, row, tally);
    pcell_cost_free(trial.cost);
}

static struct tally check_group(int group, row_check *check)
{
    static struct program program;
    struct tally tally = {0};
    for (int i = 0; i < PROGRAMS_PER_GROUP; i++) {
        const int seed = group * PROGRAMS_PER_GROUP + i;
        generate_program((uint64_t)seed, &program);
        check_program(&program, (uint64_t)seed, SAMPLES, check, &tally);
    }
    ck_assert_uint_gt(tally.judged, tally.met / 2);
    return tally;
}

static void run_row_plainly(const struct trial *trial, size_t row, struct dual *residuals)
{
    run_plainly(trial->program, row_of(trial->samples.inputs, row),
                row_of(trial->samples.parameters, row), residuals);
}

static void check_residuals(const struct trial *trial, size_t row, struct tally *tally)
{
    struct dual expected[MOST_RESIDUALS];
    run_row_plainly(trial, row, expected);
    for (size_t r = 0; r < trial->results.residuals.columns; r++) {
        const double actual = row_of(trial->results.residuals, row)[r];
        tally->met++;
        if (expected[r].is_open)
            continue;
        tally->judged += isfinite(expected[r].value) != 0;
        if (actual != expected[r].value && !(isnan(actual) && isnan(expected[r].value)))
            ck_abort_msg("program %lu, row %zu: residual %zu is %a, not %a",
                         (unsigned long)trial->seed, row, r, actual, expected[r].value);
    }
}

static void check_derivative(const struct trial *trial, size_t row, unsigned residual,
                             unsigned parameter, double expected, double tolerance)
{
    const double *jacobians = row_of(trial->results.jacobians, row);
    const double actual = derivative_in(trial->cost, jacobians, residual, parameter);
    if (!(fabs(actual - expected) <= tolerance))
        ck_abort_msg("program %lu, row %zu: residual %u by parameter %u is %.17g, not %.17g",
                     (unsigned long)trial->seed, row, residual, parameter, actual, expected);
}

static bool is_gentle(const struct dual *dual, double steepest)
{
    return !dual->is_wild && !dual->is_open && dual->steepness < steepest;
}

static void check_by_duals(const struct trial *trial, size_t row, struct tally *tally)
{
    struct dual expected[MOST_RESIDUALS];
    run_row_plainly(trial, row, expected);
    for (unsigned r = 0; r < trial->results.residuals.columns; r++) {
        tally->met += trial->program->parameters;
        if (!is_gentle(&expected[r], 1e50))
            continue;
        for (unsigned p = 0; p < trial->program->parameters; p++) {
            const double slope = expected[r].gradient[p];
            check_derivative(trial, row, r, p, slope, 1e-11 * expected[r].steepness);
            tally->judged++;
            tally->sloping += slope != 0;
        }
    }
}

static void run_nudged(const struct trial *trial, size_t row, unsigned parameter, double step,
                       struct dual *residuals)
{
    double parameters[MOST_PARAMETERS];
    memcpy(parameters, row_of(trial->samples.parameters, row),
           trial->program->parameters * sizeof *parameters);
    parameters[parameter] += step;
    run_plainly(trial->program, row_of(trial->samples.inputs, row), parameters, residuals);
}

/* A difference says nothing across a jump, a kink, or a branch that holds a single point. */
static bool is_smooth(const struct dual around[3], unsigned parameter, double step)
{
    for (int i = 0; i < 3; i++) {
        const double bend = around[i].gradient[parameter] - around[1].gradient[parameter];
        const double rise = around[i].value - around[1].value;
        if (!is_gentle(&around[i], 1e3) || fabs(around[i].value) > 1e3 || fabs(bend) > 1e2 * step ||
            fabs(rise) > 1e3 * step)
            return false;
    }
    return true;
}

static void check_by_differences(const struct trial *trial, size_t row, struct tally *tally)
{
    const double step = 0x1p-24;
    struct dual below[MOST_RESIDUALS];
    struct dual here[MOST_RESIDUALS];
    struct dual above[MOST_RESIDUALS];
    run_row_plainly(trial, row, here);
    for (unsigned p = 0; p < trial->program->parameters; p++) {
        run_nudged(trial, row, p, -step, below);
        run_nudged(trial, row, p, step, above);
        for (unsigned r = 0; r < trial->results.residuals.columns; r++) {
            tally->met++;
            if (!is_smooth((const struct dual[]){below[r], here[r], above[r]}, p, step))
                continue;
            const double slope = (above[r].value - below[r].value) / (2 * step);
            check_derivative(trial, row, r, p, slope, 1e-4);
            tally->judged++;
            tally->sloping += slope != 0;
        }
    }
}

START_TEST(residuals_are_those_of_the_plain_program)
{
    check_group(_i, check_residuals);
}

START_TEST(jacobians_agree_with_dual_numbers)
{
    const struct tally tally = check_group(_i, check_by_duals);
    ck_assert_uint_gt(tally.sloping, tally.judged / 10);
}

START_TEST(jacobians_agree_with_finite_differences)
{
    const struct tally tally = check_group(_i, check_by_differences);
    ck_assert_uint_gt(tally.sloping, tally.judged / 10);
}

START_TEST(each_operation_has_its_value_and_its_slopes)
{
    row_check *const checks[] = {check_residuals, check_by_duals, check_by_differences};
    struct tally tally = {0};
    check_program(every_operation(), 0, 2000, checks[_i], &tally);
    ck_assert_uint_gt(tally.judged, tally.met / 2);
}

START_TEST(random_programs_use_every_operation)
{
    static struct program program;
    size_t *uses = test_memory(rule_count, sizeof *uses);
    for (uint64_t seed = 0; seed < PROGRAMS_PER_GROUP; seed++) {
        generate_program(seed, &program);
        for (unsigned i = 0; i < program.length; i++)
            if (program.statements[i].verb == CALL)
                uses[program.statements[i].rule - rules]++;
    }
    for (unsigned i = 0; i < rule_count; i++)
        ck_assert_msg(uses[i] > 100, "%s is used only %zu times", rules[i].name, uses[i]);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("the meaning of graphs");
    TCase *operations = add_case(suite, "operations");
    tcase_add_loop_test(operations, each_operation_has_its_value_and_its_slopes, 0, 3);

    TCase *random = add_case(suite, "random programs");
    tcase_add_test(random, random_programs_use_every_operation);
    tcase_add_loop_test(random, residuals_are_those_of_the_plain_program, 0, GROUPS);
    tcase_add_loop_test(random, jacobians_agree_with_dual_numbers, 0, GROUPS);
    tcase_add_loop_test(random, jacobians_agree_with_finite_differences, 0, 1);
    return suite;
}
