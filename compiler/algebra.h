/* Adding operations to a formula, each in its simplest form. No rule adds a rounding error.
 * But a zero may lose its sign, and zero times or over anything is zero, even a NaN.
 *
 * A constant truth is 1 or 0, and is never left as an operand. */
#ifndef COMPILER_ALGEBRA_H
#define COMPILER_ALGEBRA_H

#include "compiler/formula.h"

/* Operands that the operation does not take are 0. */
node_id operate(struct formula *formula, enum opcode opcode, node_id a, node_id b, node_id c);

static inline node_id unary(struct formula *formula, enum opcode opcode, node_id a)
{
    return operate(formula, opcode, a, 0, 0);
}

static inline node_id binary(struct formula *formula, node_id a, enum opcode opcode, node_id b)
{
    return operate(formula, opcode, a, b, 0);
}

static inline node_id negative(struct formula *formula, node_id a)
{
    return unary(formula, OP_NEGATE, a);
}

static inline node_id sum(struct formula *formula, node_id a, node_id b)
{
    return binary(formula, a, OP_ADD, b);
}

static inline node_id difference(struct formula *formula, node_id a, node_id b)
{
    return binary(formula, a, OP_SUBTRACT, b);
}

static inline node_id product(struct formula *formula, node_id a, node_id b)
{
    return binary(formula, a, OP_MULTIPLY, b);
}

static inline node_id choice(struct formula *formula, node_id condition, node_id yes, node_id no)
{
    return operate(formula, OP_SELECT, condition, yes, no);
}

bool is_constant(const struct formula *formula, node_id id, double value);

#endif
