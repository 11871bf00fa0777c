/* What each opcode computes, for the interpreter and for folding constants. A truth is 1 or 0. */
#ifndef KERNELS_LANE_OPERATIONS_H
#define KERNELS_LANE_OPERATIONS_H

#include "kernels/bytecode.h"
#include "kernels/lane_math.h"

LANE_FUNCTION lane_mask lane_test(enum opcode opcode, lanes a, lanes b)
{
    switch (opcode) {
    case OP_LESS:
        return a < b;
    case OP_AT_MOST:
        return a <= b;
    case OP_EQUAL:
        return a == b;
    case OP_UNEQUAL:
        return a != b;
    case OP_ISFINITE:
        return lane_isfinite(a);
    case OP_ISINF:
        return lane_isinf(a);
    case OP_ISNAN:
        return lane_isnan(a);
    case OP_ISNORMAL:
        return lane_isnormal(a);
    case OP_AND:
        return (a != 0) & (b != 0);
    case OP_OR:
        return (a != 0) | (b != 0);
    case OP_NOT:
    default:
        return a == 0;
    }
}

#define LANE_CASE(opcode, value)                                                                   \
    case opcode:                                                                                   \
        return value

LANE_FUNCTION lanes lane_operate(enum opcode opcode, lanes a, lanes b, lanes c)
{
    switch (opcode) {
        LANE_CASE(OP_NEGATE, -a);
        LANE_CASE(OP_ADD, a + b);
        LANE_CASE(OP_SUBTRACT, a - b);
        LANE_CASE(OP_MULTIPLY, a * b);
        LANE_CASE(OP_DIVIDE, a / b);
        LANE_CASE(OP_ABS, lane_abs(a));
        LANE_CASE(OP_ACOS, lane_acos(a));
        LANE_CASE(OP_ASIN, lane_asin(a));
        LANE_CASE(OP_ATAN, lane_atan(a));
        LANE_CASE(OP_ATAN2, lane_atan2(a, b));
        LANE_CASE(OP_CBRT, lane_cbrt(a));
        LANE_CASE(OP_CEIL, lane_ceil(a));
        LANE_CASE(OP_COS, lane_cos(a));
        LANE_CASE(OP_COSH, lane_cosh(a));
        LANE_CASE(OP_EXP, lane_exp(a));
        LANE_CASE(OP_EXP2, lane_exp2(a));
        LANE_CASE(OP_FLOOR, lane_floor(a));
        LANE_CASE(OP_LOG, lane_log(a));
        LANE_CASE(OP_LOG2, lane_log2(a));
        LANE_CASE(OP_POW, lane_pow(a, b));
        LANE_CASE(OP_SIN, lane_sin(a));
        LANE_CASE(OP_SINH, lane_sinh(a));
        LANE_CASE(OP_SQRT, lane_sqrt(a));
        LANE_CASE(OP_TAN, lane_tan(a));
        LANE_CASE(OP_TANH, lane_tanh(a));
        LANE_CASE(OP_SELECT, lane_select(a != 0, b, c));
    default:
        return lane_select(lane_test(opcode, a, b), lane_splat(1), lane_splat(0));
    }
}

#endif
