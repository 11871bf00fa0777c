/* What the optimiser removes, as pcell_compiled.operations shows it. */
#include "tests/compiler/evaluation.h"

#include <math.h>
#include <stdio.h>

struct saving {
    const char *wasteful;
    const char *lean;
};

static const struct saving savings[] = {
    /* Constants */
    {"r = x * (1 + 2 * 3)", "r = x * 7"},
    {"r = x * sqrt(exp2(4) + pow(3, 2))", "r = x * 5"},
    {"r = x * max(floor(3.5), abs(-2))", "r = x * 3"},
    {"param k = 2\n r = x * (k + 1)", "r = x * 3"},
    {"r = select(isnan(log(-1)) && !(2 < 1), x * y, sin(x))", "r = x * y"},
    /* Zero and one */
    {"r = (x + 0) * (0 + y)", "r = x * y"},
    {"r = (x - 0) * y", "r = x * y"},
    {"r = (0 - x) * y", "r = -x * y"},
    {"r = (x * 1) * (1 * y)", "r = x * y"},
    {"r = x / 1 * y", "r = x * y"},
    {"r = x * y + 0 * sin(x) + cos(y) * 0", "r = x * y"},
    {"r = pow(x, 1) * pow(y, 2) * pow(x, 0)", "r = x * (y * y)"},
    {"r = -(-x) * +y", "r = x * y"},
    {"r = select(x < y && 1 < 2, x, y)", "r = select(x < y, x, y)"},
    {"r = select(x < y || 2 < 1, x, y)", "r = select(x < y, x, y)"},
    {"r = select(x < y || 1 < 2, x, y)", "r = x"},
    {"r = select(!(!(x < y)), x, y)", "r = select(x < y, x, y)"},
    /* Common subexpressions */
    {"r = sin(x * y) + sin(x * y)", "s = sin(x * y)\n r = s + s"},
    {"r = exp(x * y) / exp(y * x)", "s = exp(x * y)\n r = s / s"},
    {"r = (x + y) * (y + x)", "s = x + y\n r = s * s"},
    {"r = select(x < y, x, 2) * select(y > x, y, 3)",
     "t = x < y\n r = select(t, x, 2) * select(t, y, 3)"},
    {"if x < y\n r = exp(x) * y\n else\n r = exp(x)\n end",
     "r = exp(x)\n if x < y\n r = r * y\n end"},
    {"if x < y\n r = x * y\n else\n r = y * x\n end", "r = x * y"},
    /* Dead code */
    {"unused = pow(x, y)\n r = x * y", "r = x * y"},
    {"r = tan(x)\n r = x * y", "r = x * y"},
    {"r = x * y\n if sin(x) < y\n unused = cos(x)\n end", "r = x * y"},
    {"r = x * y\n if 2 < 1\n r = log(x)\n end", "r = x * y"},
    {"param on = 1\n if on > 0\n r = x * y\n else\n r = log(x)\n end", "r = x * y"},
};

static pcell_cost *cost_of_body(const char *body)
{
    char text[256];
    snprintf(text, sizeof text, "block v[2]\n x = v[0]\n y = v[1]\n %s\n residual r", body);
    return interpreted(parsed(text));
}

static size_t operations_in(const char *body)
{
    pcell_cost *cost = cost_of_body(body);
    const size_t operations = pcell_cost_describe(cost)->operations;
    pcell_cost_free(cost);
    return operations;
}

START_TEST(waste_costs_nothing)
{
    const size_t wasteful = operations_in(savings[_i].wasteful);
    const size_t lean = operations_in(savings[_i].lean);
    ck_assert_msg(wasteful == lean, "%zu operations, not %zu, in:\n%s", wasteful, lean,
                  savings[_i].wasteful);
}

START_TEST(real_work_is_counted)
{
    ck_assert_uint_gt(operations_in("r = x * y"), operations_in("r = x"));
    ck_assert_uint_gt(operations_in("r = x * y + 3"), operations_in("r = x * y"));
    ck_assert_uint_gt(operations_in("r = sin(x) * sin(y)"), operations_in("r = sin(x) * sin(x)"));
}

static double value_of(const char *body, double x, double y)
{
    pcell_cost *cost = cost_of_body(body);
    const double *parameters = (const double[]){x, y};
    double residual = 0;
    assert_ok(pcell_cost_evaluate(cost, NULL, &parameters, &residual, NULL));
    pcell_cost_free(cost);
    return residual;
}

START_TEST(rounding_is_kept_as_written)
{
    ck_assert_double_eq(value_of("r = (x + 1e20) - 1e20", 1, 0), 0);
    ck_assert_double_eq(value_of("r = x / 10", 3, 0), 0.3);
    ck_assert_double_eq(value_of("r = x * x - y", 1 + 0x1p-30, 1), 0x1p-29);
}

START_TEST(comparisons_respect_nan)
{
    ck_assert_double_eq(value_of("r = select(x == x, 1, 2)", NAN, 0), 2);
    ck_assert_double_eq(value_of("r = select(x <= x, 1, 2)", NAN, 0), 2);
    ck_assert_double_eq(value_of("r = select(!(x < y), 1, 2)", NAN, 0), 1);
    ck_assert_double_eq(value_of("r = select(isnan(x - x), 1, 2)", INFINITY, 0), 1);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("the optimiser");
    TCase *removed = add_case(suite, "what it removes");
    tcase_add_loop_test(removed, waste_costs_nothing, 0, COUNT_OF(savings));
    tcase_add_test(removed, real_work_is_counted);

    TCase *kept = add_case(suite, "what it keeps");
    tcase_add_test(kept, rounding_is_kept_as_written);
    tcase_add_test(kept, comparisons_respect_nan);
    return suite;
}
