#include "compiler/slopes.h"

#include "compiler/algebra.h"

#include <math.h>

static node_id over(struct formula *formula, double numerator, node_id denominator)
{
    return binary(formula, formula_constant(formula, numerator), OP_DIVIDE, denominator);
}

/* 1 + x * x, or 1 - x * x. */
static node_id one_and_square(struct formula *formula, enum opcode sign, node_id x)
{
    const node_id square = product(formula, x, x);
    return binary(formula, formula_constant(formula, 1), sign, square);
}

/* The factors of 1 - x * x keep their digits near the ends. */
static node_id slope_of_arcsine(struct formula *formula, node_id x)
{
    const node_id one = formula_constant(formula, 1);
    const node_id to_top = difference(formula, one, x);
    const node_id from_bottom = sum(formula, one, x);
    return over(formula, 1, unary(formula, OP_SQRT, product(formula, to_top, from_bottom)));
}

static node_id slope_of_abs(struct formula *formula, node_id x)
{
    const node_id is_negative = binary(formula, x, OP_LESS, formula_constant(formula, 0));
    const node_id rising = formula_constant(formula, 1);
    return choice(formula, is_negative, negative(formula, rising), rising);
}

static node_id slope_of_function(struct formula *formula, enum opcode opcode, node_id x, node_id y)
{
    switch (opcode) {
    case OP_NEGATE:
        return formula_constant(formula, -1);
    case OP_ABS:
        return slope_of_abs(formula, x);
    case OP_ACOS:
        return negative(formula, slope_of_arcsine(formula, x));
    case OP_ASIN:
        return slope_of_arcsine(formula, x);
    case OP_ATAN:
        return over(formula, 1, one_and_square(formula, OP_ADD, x));
    case OP_CBRT:
        return over(formula, 1.0 / 3, product(formula, y, y));
    case OP_COS:
        return negative(formula, unary(formula, OP_SIN, x));
    case OP_COSH:
        return unary(formula, OP_SINH, x);
    case OP_EXP:
        return y;
    case OP_EXP2:
        return product(formula, y, formula_constant(formula, M_LN2));
    case OP_LOG:
        return over(formula, 1, x);
    case OP_LOG2:
        return over(formula, M_LOG2E, x);
    case OP_SIN:
        return unary(formula, OP_COS, x);
    case OP_SINH:
        return unary(formula, OP_COSH, x);
    case OP_SQRT:
        return over(formula, 0.5, y);
    case OP_TAN:
        return one_and_square(formula, OP_ADD, y);
    case OP_TANH:
        return one_and_square(formula, OP_SUBTRACT, y);
    case OP_CEIL:
    case OP_FLOOR:
    default:
        return formula_constant(formula, 0);
    }
}

/* A factor of zero wins over an infinite one. */
static node_id product_unless_zero(struct formula *formula, node_id factor, node_id other)
{
    const node_id zero = formula_constant(formula, 0);
    const node_id is_zero = binary(formula, factor, OP_EQUAL, zero);
    return choice(formula, is_zero, zero, product(formula, factor, other));
}

static node_id slope_by_base(struct formula *formula, node_id base, node_id exponent)
{
    const node_id lower = difference(formula, exponent, formula_constant(formula, 1));
    return product_unless_zero(formula, exponent, binary(formula, base, OP_POW, lower));
}

static node_id slope_of_angle(struct formula *formula, node_id y, node_id x, bool by_y)
{
    const node_id y2 = product(formula, y, y);
    const node_id x2 = product(formula, x, x);
    const node_id inverse = over(formula, 1, sum(formula, x2, y2));
    return product(formula, by_y ? x : negative(formula, y), inverse);
}

node_id slope_of(struct formula *formula, node_id result, unsigned which)
{
    const struct node node = formula->nodes.at[result];
    const node_id a = node.operands[0];
    const node_id b = node.operands[1];
    const bool by_a = which == 0;
    switch (node.opcode) {
    case OP_ADD:
        return formula_constant(formula, 1);
    case OP_SUBTRACT:
        return formula_constant(formula, by_a ? 1 : -1);
    case OP_MULTIPLY:
        return by_a ? b : a;
    case OP_DIVIDE:
        if (by_a)
            return over(formula, 1, b);
        return negative(formula, product(formula, result, over(formula, 1, b)));
    case OP_POW:
        if (by_a)
            return slope_by_base(formula, a, b);
        return product_unless_zero(formula, result, unary(formula, OP_LOG, a));
    case OP_ATAN2:
        return slope_of_angle(formula, a, b, by_a);
    default:
        return slope_of_function(formula, node.opcode, a, result);
    }
}
