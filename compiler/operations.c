#include "compiler/operations.h"

#include <string.h>

#define MATH(name, arity) #name, "lane_" #name, BINDS_CALL, arity, .needs_math = true
#define TEST(name) #name, "lane_" #name, BINDS_CALL, 1, .gives_truth = true
#define COMPARISON(name) name, name, BINDS_COMPARISON, 2, .gives_truth = true
#define LOGIC .takes_truths = true, .gives_truth = true

static const struct operation operations[OPCODE_COUNT] = {
    [OP_CONSTANT] = {.binding = BINDS_CALL},
    [OP_INPUT] = {.binding = BINDS_CALL},
    [OP_PARAMETER] = {.binding = BINDS_CALL},
    [OP_RESIDUAL] = {.arity = 1},
    [OP_JACOBIAN] = {.arity = 1},

    [OP_NEGATE] = {"-", "-", BINDS_SIGN, .arity = 1},
    [OP_ADD] = {"+", "+", BINDS_SUM, .arity = 2, .commutes = true},
    [OP_SUBTRACT] = {"-", "-", BINDS_SUM, .arity = 2},
    [OP_MULTIPLY] = {"*", "*", BINDS_PRODUCT, .arity = 2, .commutes = true},
    [OP_DIVIDE] = {"/", "/", BINDS_PRODUCT, .arity = 2},

    [OP_ABS] = {"abs", "lane_abs", BINDS_CALL, .arity = 1},
    [OP_SQRT] = {"sqrt", "lane_sqrt", BINDS_CALL, .arity = 1},
    [OP_ACOS] = {MATH(acos, 1)},
    [OP_ASIN] = {MATH(asin, 1)},
    [OP_ATAN] = {MATH(atan, 1)},
    [OP_ATAN2] = {MATH(atan2, 2)},
    [OP_CBRT] = {MATH(cbrt, 1)},
    [OP_CEIL] = {MATH(ceil, 1)},
    [OP_COS] = {MATH(cos, 1)},
    [OP_COSH] = {MATH(cosh, 1)},
    [OP_EXP] = {MATH(exp, 1)},
    [OP_EXP2] = {MATH(exp2, 1)},
    [OP_FLOOR] = {MATH(floor, 1)},
    [OP_LOG] = {MATH(log, 1)},
    [OP_LOG2] = {MATH(log2, 1)},
    [OP_POW] = {MATH(pow, 2)},
    [OP_SIN] = {MATH(sin, 1)},
    [OP_SINH] = {MATH(sinh, 1)},
    [OP_TAN] = {MATH(tan, 1)},
    [OP_TANH] = {MATH(tanh, 1)},

    [OP_LESS] = {COMPARISON("<")},
    [OP_AT_MOST] = {COMPARISON("<=")},
    [OP_EQUAL] = {COMPARISON("=="), .commutes = true},
    [OP_UNEQUAL] = {COMPARISON("!="), .commutes = true},
    [OP_ISFINITE] = {TEST(isfinite)},
    [OP_ISINF] = {TEST(isinf)},
    [OP_ISNAN] = {TEST(isnan)},
    [OP_ISNORMAL] = {TEST(isnormal)},
    [OP_AND] = {"&&", "&", BINDS_LOGIC, 2, LOGIC, .commutes = true},
    [OP_OR] = {"||", "|", BINDS_LOGIC, 2, LOGIC, .commutes = true},
    [OP_NOT] = {"!", "lane_not", BINDS_CALL, 1, LOGIC},

    [OP_SELECT] = {"select", "lane_select", BINDS_CALL, .arity = 3},
};

const struct operation *operation_of(enum opcode opcode)
{
    return &operations[opcode];
}

enum opcode operation_find(const char *name, size_t arity)
{
    enum opcode named = OP_NONE;
    for (enum opcode opcode = OP_NONE; opcode < OPCODE_COUNT; opcode++) {
        if (!operations[opcode].name || strcmp(operations[opcode].name, name) != 0)
            continue;
        if (operations[opcode].arity == arity)
            return opcode;
        named = opcode;
    }
    return named;
}
