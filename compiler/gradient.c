/* A node's adjoint is the result's derivative by it. In a branch that is not taken the adjoint is
 * zero, but zero times a NaN is not. So each adjoint carries the condition under which it counts,
 * and is masked only where it meets one with another condition. */
#include "compiler/gradient.h"

#include "compiler/algebra.h"
#include "compiler/operations.h"
#include "compiler/slopes.h"
#include "support/memory.h"

/* Worth `value` where the condition holds, and nothing elsewhere. Empty if the value is 0. */
struct term {
    node_id value;
    node_id condition;
};

struct adjoint {
    struct term recent; /* The latest terms, which share their condition. */
    struct term masked; /* The earlier ones. Its value is right everywhere. */
    bool varies;        /* The node depends on a parameter. */
};

static void mask_recent(struct formula *formula, struct adjoint *adjoint)
{
    struct term term = adjoint->recent;
    if (term.value == 0)
        return;
    term.value = choice(formula, term.condition, term.value, formula_constant(formula, 0));
    if (adjoint->masked.value != 0) {
        term.value = sum(formula, adjoint->masked.value, term.value);
        term.condition = binary(formula, adjoint->masked.condition, OP_OR, term.condition);
    }
    adjoint->masked = term;
    adjoint->recent = (struct term){0};
}

static void add_term(struct formula *formula, struct adjoint *adjoint, struct term term)
{
    if (!adjoint->varies || is_constant(formula, term.value, 0))
        return;
    if (adjoint->recent.condition == term.condition)
        term.value = sum(formula, adjoint->recent.value, term.value);
    else
        mask_recent(formula, adjoint);
    adjoint->recent = term;
}

static struct term total_of(struct formula *formula, struct adjoint *adjoint)
{
    if (adjoint->masked.value == 0)
        return adjoint->recent;
    mask_recent(formula, adjoint);
    return adjoint->masked;
}

static void pass_to_branches(struct formula *formula, const struct node *select, struct term term,
                             struct adjoint *adjoints)
{
    const node_id holds = select->operands[0];
    const node_id fails = unary(formula, OP_NOT, holds);
    const struct term if_so = {term.value, binary(formula, term.condition, OP_AND, holds)};
    const struct term if_not = {term.value, binary(formula, term.condition, OP_AND, fails)};
    add_term(formula, &adjoints[select->operands[1]], if_so);
    add_term(formula, &adjoints[select->operands[2]], if_not);
}

static void pass_to_operands(struct formula *formula, node_id id, struct adjoint *adjoints)
{
    const struct node node = formula->nodes.at[id];
    const struct term term = total_of(formula, &adjoints[id]);
    if (term.value == 0)
        return;
    if (node.opcode == OP_SELECT) {
        pass_to_branches(formula, &node, term, adjoints);
        return;
    }
    for (unsigned i = 0; i < MOST_OPERANDS; i++) {
        struct adjoint *operand = &adjoints[node.operands[i]];
        if (!operand->varies)
            continue;
        const node_id value = product(formula, term.value, slope_of(formula, id, i));
        add_term(formula, operand, (struct term){value, term.condition});
    }
}

static void mark_varying(const struct formula *formula, node_id last, struct adjoint *adjoints)
{
    for (node_id id = 1; id <= last; id++) {
        const struct node *node = &formula->nodes.at[id];
        if (operation_of(node->opcode)->gives_truth)
            continue;
        adjoints[id].varies = node->opcode == OP_PARAMETER;
        for (unsigned i = 0; i < MOST_OPERANDS; i++)
            adjoints[id].varies |= adjoints[node->operands[i]].varies;
    }
}

pcell_status gradient_of(struct formula *formula, node_id result, unsigned parameters,
                         node_id *derivatives)
{
    struct adjoint *adjoints = memory_zeroed(result + 1, sizeof *adjoints);
    if (!adjoints)
        return PCELL_ERROR_MEMORY;
    for (unsigned i = 0; i < parameters; i++)
        derivatives[i] = formula_constant(formula, 0);
    mark_varying(formula, result, adjoints);

    const node_id one = formula_constant(formula, 1);
    add_term(formula, &adjoints[result], (struct term){.value = one, .condition = one});
    for (node_id id = result; id > 0; id--) {
        if (formula->nodes.at[id].opcode != OP_PARAMETER) {
            pass_to_operands(formula, id, adjoints);
            continue;
        }
        mask_recent(formula, &adjoints[id]);
        if (adjoints[id].masked.value != 0)
            derivatives[formula->nodes.at[id].index] = adjoints[id].masked.value;
    }
    memory_free(adjoints);
    return formula->status;
}
