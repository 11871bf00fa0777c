/* What a branch that is not taken computes never reaches a residual or a derivative. */
#include "tests/compiler/evaluation.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Every program runs at x = 0, y = -1 and z = 2. The value or a slope of each of these is not
 * finite there. */
static const char *const poisons[] = {
    "sqrt(x)",   "sqrt(y)",   "log(x)",      "log(y)",       "1 / x",         "x / x",
    "z / x",     "acos(y)",   "asin(z)",     "cbrt(x)",      "pow(x, 0.5)",   "pow(y, z / 3)",
    "pow(x, y)", "z * 1 / 0", "atan2(x, x)", "exp(999 * z)", "sin(1e99 * z)", "z * sqrt(x * z)",
};

/* Each comes to `y * z + x` there, and has a place for the poison. */
static const char *const shelters[] = {
    "if z < 0\n r = $\n else\n r = y * z + x\n end",
    "if z > 0\n r = y * z + x\n else\n r = $\n end",
    "r = y * z + x\n if z < 0\n r = r * $\n end",
    "r = $\n if z > 0\n r = y * z + x\n end",
    "r = $\n r = y * z + x",
    "r = select(z < 0, $, y) * z + x",
    "r = select(z > 0, y, $) * z + x",
    "r = y\n if z < 0\n r = $\n end\n r = r * z + x",
    /* A true condition inside a false one, and the reverse. */
    "r = y * z + x\n if z < 0\n if y < 0\n r = $\n end\n end",
    "r = y * z + x\n if y < 0\n if z < 0\n r = $\n end\n end",
    "if z < 0\n r = $\n else if y > 0\n r = 2 * $\n else\n r = y * z + x\n end",
    /* Made once outside the branches that use it, or once in each. */
    "s = $\n r = y\n if z < 0\n r = s\n end\n r = r * z\n if y > 0\n r = s * r\n end\n r = r + x",
    "r = y\n if z < 0\n r = $\n end\n r = r * z + x\n if y > 0\n r = r + $\n end",
    /* The branch shares y * z with the path that is taken. */
    "s = y * z\n if z < 0\n s = s * $ + sqrt(s)\n end\n r = s + x",
    /* Only a condition reads it. */
    "r = y * z + x\n if z < 0 && $ > 0\n r = 0\n end",
    "r = 0\n if z > 0 || $ > 0\n r = y * z + x\n end",
    /* A setting, or a constant, decides. */
    "param on = 0\n r = y * z + x\n if on > 0\n r = $\n end",
    "r = y * z + x\n if 1 < 0\n r = $\n end",
};

enum { PARAMETERS = 3, MOST_ROWS = 8 };

struct answer {
    double residuals[MOST_ROWS];
    double jacobian[MOST_ROWS][PARAMETERS];
};

static struct answer answer_of(const char *text)
{
    const double point[PARAMETERS] = {0, -1, 2};
    const double *parameters = point;
    struct answer answer = {0};
    double *jacobian = answer.jacobian[0];
    pcell_cost *cost = interpreted(parsed(text));
    assert_ok(pcell_cost_evaluate(cost, NULL, &parameters, answer.residuals, &jacobian));
    pcell_cost_free(cost);
    return answer;
}

/* For free(). */
static char *program_of(const char *shelter, const char *poison, const char *ending)
{
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    ck_assert_ptr_nonnull(stream);
    fputs("block v[3]\n x = v.x\n y = v.y\n z = v.z\n", stream);
    for (const char *next = shelter; *next; next++) {
        if (*next == '$')
            fprintf(stream, "(%s)", poison);
        else
            fputc(*next, stream);
    }
    fprintf(stream, "\n residual r\n %s\n", ending);
    ck_assert_int_eq(fclose(stream), 0);
    return text;
}

static void assert_is_sheltered(const char *shelter, const char *poison, const char *ending)
{
    char *text = program_of(shelter, poison, ending);
    const struct answer answer = answer_of(text);
    const double *slopes = answer.jacobian[0];
    if (answer.residuals[0] != -2 || slopes[0] != 1 || slopes[1] != 2 || slopes[2] != -1)
        ck_abort_msg("%g with slopes %g, %g and %g comes from:\n%s", answer.residuals[0], slopes[0],
                     slopes[1], slopes[2], text);
    free(text);
}

START_TEST(each_poison_is_one)
{
    char *text = program_of("r = $", poisons[_i], "");
    const struct answer answer = answer_of(text);
    const double *slopes = answer.jacobian[0];
    ck_assert_msg(!isfinite(answer.residuals[0] + slopes[0] + slopes[1] + slopes[2]), "%s", text);
    free(text);
}

START_TEST(a_branch_not_taken_leaks_nothing)
{
    for (int i = 0; i < COUNT_OF(poisons); i++)
        assert_is_sheltered(shelters[_i], poisons[i], "");
}

START_TEST(nor_does_it_among_many_residuals)
{
    for (int i = 0; i < COUNT_OF(poisons); i++)
        assert_is_sheltered(shelters[_i], poisons[i], "residual sin(r) * v\n residual exp(r) * v");
}

START_TEST(nor_when_another_residual_takes_the_poison)
{
    for (int i = 0; i < COUNT_OF(poisons); i++) {
        char ending[64];
        snprintf(ending, sizeof ending, "residual %s", poisons[i]);
        assert_is_sheltered(shelters[_i], poisons[i], ending);
    }
}

/* Of min and max, too, only the chosen argument counts. */
START_TEST(an_argument_not_chosen_leaks_nothing)
{
    assert_is_sheltered("r = min($, y) * z + x", "sqrt(x)", "");
    assert_is_sheltered("r = y * max(z, $) + x", "cbrt(x)", "");
    assert_is_sheltered("r = y * max($, z) + x", "log(y)", "");
}

/* The slope of a root at zero is infinite, but nothing that reaches it varies. */
START_TEST(a_constant_from_a_branch_has_no_slope)
{
    assert_is_sheltered("s = 0\n if z < 0\n s = $\n end\n r = y * z + x + sqrt(s)", "z", "");
    assert_is_sheltered("r = y * z + x + sqrt(max($, 0))", "y", "");
}

START_TEST(a_branch_that_is_taken_keeps_its_nan)
{
    const struct answer answer = answer_of("block v[3]\n residual select(v.z > 0, sqrt(v.y), 1)");
    ck_assert_double_nan(answer.residuals[0]);
    ck_assert_double_nan(answer.jacobian[0][1]);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("branches in graphs");
    TCase *leaks = add_case(suite, "leaks");
    tcase_add_loop_test(leaks, each_poison_is_one, 0, COUNT_OF(poisons));
    tcase_add_loop_test(leaks, a_branch_not_taken_leaks_nothing, 0, COUNT_OF(shelters));
    tcase_add_loop_test(leaks, nor_does_it_among_many_residuals, 0, COUNT_OF(shelters));
    tcase_add_loop_test(leaks, nor_when_another_residual_takes_the_poison, 0, COUNT_OF(shelters));
    tcase_add_test(leaks, an_argument_not_chosen_leaks_nothing);
    tcase_add_test(leaks, a_constant_from_a_branch_has_no_slope);
    tcase_add_test(leaks, a_branch_that_is_taken_keeps_its_nan);
    return suite;
}
