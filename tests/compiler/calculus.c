#include "tests/compiler/calculus.h"

/* With libm's values, a last bit could turn a comparison and send the two programs apart. */
#define LANE_BYTES 8
#define LANE_COUNT 1
#include "kernels/lane_math.h"
#include "tests/common/harness.h"

#include <math.h>

#define RULE(name, value, ...)                                                                     \
    static struct outcome name##_rule(double a, double b)                                          \
    {                                                                                              \
        (void)b;                                                                                   \
        return (struct outcome){value, {__VA_ARGS__}};                                             \
    }

/* The name, the value, and the slopes by a and by b. */
RULE(plus, a, 1)
RULE(minus, -a, -1)
RULE(sum, a + b, 1, 1)
RULE(difference, a - b, 1, -1)
RULE(product, (a * b), b, a)
RULE(quotient, a / b, 1 / b, -a / (b * b))
RULE(atan2, lane_atan2(a, b), b / (a * a + b * b), -a / (a * a + b * b))
RULE(pow, lane_pow(a, b), (b * pow(a, b - 1)), pow(a, b) * log(a))
RULE(min, a < b ? a : b, a < b, !(a < b))
RULE(max, a > b ? a : b, a > b, !(a > b))

RULE(abs, fabs(a), a / fabs(a))
RULE(acos, lane_acos(a), -1 / sqrt((1 - a) * (1 + a)))
RULE(asin, lane_asin(a), 1 / sqrt((1 - a) * (1 + a)))
RULE(atan, lane_atan(a), 1 / (1 + a * a))
RULE(cbrt, lane_cbrt(a), 1 / (3 * cbrt(a * a)))
RULE(ceil, ceil(a), 0)
RULE(cos, lane_cos(a), -sin(a))
RULE(cosh, lane_cosh(a), sinh(a))
RULE(exp, lane_exp(a), exp(a))
RULE(exp2, lane_exp2(a), exp2(a) * M_LN2)
RULE(floor, floor(a), 0)
RULE(log, lane_log(a), 1 / a)
RULE(log2, lane_log2(a), 1 / (a * M_LN2))
RULE(sin, lane_sin(a), cos(a))
RULE(sinh, lane_sinh(a), cosh(a))
RULE(sqrt, sqrt(a), 0.5 / sqrt(a))
RULE(tan, lane_tan(a), 1 / (cos(a) * cos(a)))
RULE(tanh, lane_tanh(a), 1 / (cosh(a) * cosh(a)))

RULE(less, a < b, 0)
RULE(at_most, a <= b, 0)
RULE(greater, a > b, 0)
RULE(at_least, a >= b, 0)
RULE(equal, a == b, 0)
RULE(unequal, a != b, 0)
RULE(isfinite, isfinite(a) != 0, 0)
RULE(isinf, isinf(a) != 0, 0)
RULE(isnan, isnan(a) != 0, 0)
RULE(isnormal, isnormal(a) != 0, 0)
RULE(both, a != 0 && b != 0, 0)
RULE(either, a != 0 || b != 0, 0)
RULE(opposite, a == 0, 0)

const struct rule rules[] = {
    {"+", "n", NUMBER, plus_rule},           {"-", "n", NUMBER, minus_rule},
    {"+", "nn", NUMBER, sum_rule},           {"-", "nn", NUMBER, difference_rule},
    {"*", "nn", NUMBER, product_rule},       {"/", "nn", NUMBER, quotient_rule},
    {"atan2", "nn", NUMBER, atan2_rule},     {"pow", "nn", NUMBER, pow_rule},
    {"min", "nn", NUMBER, min_rule},         {"max", "nn", NUMBER, max_rule},
    {"abs", "n", NUMBER, abs_rule},          {"acos", "n", NUMBER, acos_rule},
    {"asin", "n", NUMBER, asin_rule},        {"atan", "n", NUMBER, atan_rule},
    {"cbrt", "n", NUMBER, cbrt_rule},        {"ceil", "n", NUMBER, ceil_rule},
    {"cos", "n", NUMBER, cos_rule},          {"cosh", "n", NUMBER, cosh_rule},
    {"exp", "n", NUMBER, exp_rule},          {"exp2", "n", NUMBER, exp2_rule},
    {"floor", "n", NUMBER, floor_rule},      {"log", "n", NUMBER, log_rule},
    {"log2", "n", NUMBER, log2_rule},        {"sin", "n", NUMBER, sin_rule},
    {"sinh", "n", NUMBER, sinh_rule},        {"sqrt", "n", NUMBER, sqrt_rule},
    {"tan", "n", NUMBER, tan_rule},          {"tanh", "n", NUMBER, tanh_rule},
    {"<", "nn", TRUTH, less_rule},           {"<=", "nn", TRUTH, at_most_rule},
    {">", "nn", TRUTH, greater_rule},        {">=", "nn", TRUTH, at_least_rule},
    {"==", "nn", TRUTH, equal_rule},         {"!=", "nn", TRUTH, unequal_rule},
    {"isfinite", "n", TRUTH, isfinite_rule}, {"isinf", "n", TRUTH, isinf_rule},
    {"isnan", "n", TRUTH, isnan_rule},       {"isnormal", "n", TRUTH, isnormal_rule},
    {"&&", "tt", TRUTH, both_rule},          {"||", "tt", TRUTH, either_rule},
    {"!", "t", TRUTH, opposite_rule},        {"select", "tnn", NUMBER, NULL},
    {"select", "ttt", TRUTH, NULL},
};

const unsigned rule_count = COUNT_OF(rules);

const struct rule *find_rule(const char *name, const char *takes)
{
    for (unsigned i = 0; i < rule_count; i++)
        if (strcmp(rules[i].name, name) == 0 && strcmp(rules[i].takes, takes) == 0)
            return &rules[i];
    ck_abort_msg("there is no rule for %s", name);
    return NULL;
}
