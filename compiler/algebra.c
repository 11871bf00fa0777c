/* Each rule gives a simpler node, or 0 if it knows none. Negations move outwards, where an addition
 * can absorb them. */
#include "compiler/algebra.h"

#include "compiler/operations.h"

#define LANE_BYTES 8
#define LANE_COUNT 1
#include "kernels/lane_operations.h"

/* A copy, since adding a node may move the list. */
static struct node node_at(const struct formula *formula, node_id id)
{
    return formula->nodes.at[id];
}

bool is_constant(const struct formula *formula, node_id id, double value)
{
    return id != 0 && node_at(formula, id).opcode == OP_CONSTANT &&
           node_at(formula, id).value == value;
}

/* What `id` applies the operation to, or 0 if it is another one. */
static node_id operand_of(const struct formula *formula, enum opcode opcode, node_id id)
{
    const struct node node = node_at(formula, id);
    return node.opcode == opcode ? node.operands[0] : 0;
}

static bool are_opposite(const struct formula *formula, node_id a, node_id b)
{
    return operand_of(formula, OP_NOT, a) == b || operand_of(formula, OP_NOT, b) == a;
}

/* The derivatives of the two branches of an if: each is zero where the other is not. */
static node_id join_branches(struct formula *formula, node_id a, node_id b)
{
    const struct node first = node_at(formula, a);
    const struct node second = node_at(formula, b);
    if (first.opcode != OP_SELECT || operand_of(formula, OP_SELECT, b) != first.operands[0])
        return 0;
    if (is_constant(formula, first.operands[2], 0) && is_constant(formula, second.operands[1], 0))
        return choice(formula, first.operands[0], first.operands[1], second.operands[2]);
    if (is_constant(formula, first.operands[1], 0) && is_constant(formula, second.operands[2], 0))
        return choice(formula, first.operands[0], second.operands[1], first.operands[2]);
    return 0;
}

static node_id simplify_sum(struct formula *formula, node_id a, node_id b)
{
    if (is_constant(formula, b, 0))
        return a;
    if (operand_of(formula, OP_NEGATE, b))
        return difference(formula, a, operand_of(formula, OP_NEGATE, b));
    if (operand_of(formula, OP_NEGATE, a))
        return difference(formula, b, operand_of(formula, OP_NEGATE, a));
    return join_branches(formula, a, b);
}

static node_id simplify_difference(struct formula *formula, node_id a, node_id b)
{
    if (is_constant(formula, b, 0))
        return a;
    if (is_constant(formula, a, 0))
        return negative(formula, b);
    if (operand_of(formula, OP_NEGATE, b))
        return sum(formula, a, operand_of(formula, OP_NEGATE, b));
    return 0;
}

/* For a product and a quotient alike. */
static node_id simplify_scaling(struct formula *formula, node_id a, enum opcode opcode, node_id b)
{
    if (is_constant(formula, b, 1))
        return a;
    if (is_constant(formula, b, -1))
        return negative(formula, a);
    if (operand_of(formula, OP_NEGATE, a))
        return negative(formula, binary(formula, operand_of(formula, OP_NEGATE, a), opcode, b));
    if (operand_of(formula, OP_NEGATE, b))
        return negative(formula, binary(formula, a, opcode, operand_of(formula, OP_NEGATE, b)));
    return 0;
}

static node_id simplify_power(struct formula *formula, node_id base, node_id exponent)
{
    if (is_constant(formula, exponent, 0))
        return formula_constant(formula, 1);
    if (is_constant(formula, exponent, 1))
        return base;
    return is_constant(formula, exponent, 2) ? product(formula, base, base) : 0;
}

/* (outer && c) || (outer && !c) is outer. */
static node_id common_condition(const struct formula *formula, node_id a, node_id b)
{
    const struct node first = node_at(formula, a);
    const struct node second = node_at(formula, b);
    if (first.opcode != OP_AND || second.opcode != OP_AND)
        return 0;
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++)
            if (first.operands[i] == second.operands[j] &&
                are_opposite(formula, first.operands[1 - i], second.operands[1 - j]))
                return first.operands[i];
    return 0;
}

static node_id simplify_logic(struct formula *formula, node_id a, enum opcode opcode, node_id b)
{
    const double decisive = opcode == OP_OR ? 1 : 0;
    if (is_constant(formula, b, decisive) || are_opposite(formula, a, b))
        return formula_constant(formula, decisive);
    if (a == b || is_constant(formula, b, 1 - decisive))
        return a;
    return opcode == OP_OR ? common_condition(formula, a, b) : 0;
}

static node_id simplify_choice(struct formula *formula, node_id condition, node_id yes, node_id no)
{
    if (yes == no || is_constant(formula, condition, 1))
        return yes;
    if (is_constant(formula, condition, 0))
        return no;
    const node_id opposite = operand_of(formula, OP_NOT, condition);
    return opposite ? choice(formula, opposite, no, yes) : 0;
}

static node_id simplify(struct formula *formula, enum opcode opcode, node_id a, node_id b,
                        node_id c)
{
    switch (opcode) {
    case OP_NEGATE:
    case OP_NOT:
        return operand_of(formula, opcode, a);
    case OP_ADD:
        return simplify_sum(formula, a, b);
    case OP_SUBTRACT:
        return simplify_difference(formula, a, b);
    case OP_MULTIPLY:
        return is_constant(formula, b, 0) ? b : simplify_scaling(formula, a, opcode, b);
    case OP_DIVIDE:
        return is_constant(formula, a, 0) ? a : simplify_scaling(formula, a, opcode, b);
    case OP_POW:
        return simplify_power(formula, a, b);
    case OP_AND:
    case OP_OR:
        return simplify_logic(formula, a, opcode, b);
    case OP_SELECT:
        return simplify_choice(formula, a, b, c);
    default:
        return 0;
    }
}

static bool is_known(const struct formula *formula, node_id id)
{
    return id == 0 || node_at(formula, id).opcode == OP_CONSTANT;
}

/* One order for operands that commute: the older first, but a constant last. */
static bool belongs_after(const struct formula *formula, node_id a, node_id b)
{
    return is_known(formula, a) || (a > b && !is_known(formula, b));
}

node_id operate(struct formula *formula, enum opcode opcode, node_id a, node_id b, node_id c)
{
    if (formula->status != PCELL_OK)
        return 0;
    if (is_known(formula, a) && is_known(formula, b) && is_known(formula, c)) {
        const struct node *at = formula->nodes.at;
        return formula_constant(formula,
                                lane_operate(opcode, at[a].value, at[b].value, at[c].value));
    }
    const bool swaps = operation_of(opcode)->commutes && belongs_after(formula, a, b);
    const node_id first = swaps ? b : a;
    const node_id second = swaps ? a : b;
    const node_id simpler = simplify(formula, opcode, first, second, c);
    if (simpler)
        return simpler;
    return formula_node(formula, (struct node){opcode, .operands = {first, second, c}});
}
