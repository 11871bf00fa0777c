#include "compiler/objective.h"

#include "compiler/algebra.h"
#include "compiler/graph.h"

#include <assert.h>

static_assert(MOST_UNIFORMS == UNIFORM_SETTINGS + PCELL_MAX_SETTINGS, "each setting has a place");

/* Both p and q come first among their kind, so the index is the axis. */
static bool is_coordinate(const struct node *node)
{
    return (node->opcode == OP_PARAMETER || node->opcode == OP_INPUT) && node->index < 3;
}

static node_id centred(struct formula *formula, const struct node *coordinate)
{
    return formula_source(formula, coordinate->opcode, coordinate->index);
}

node_id objective_replace(struct formula *formula, const pcell_graph *graph,
                          const struct node *node)
{
    if (is_coordinate(node)) {
        const node_id offset = centred(formula, node);
        const uint32_t origin = INPUT_UNIFORMS + UNIFORM_ORIGIN + node->index;
        return sum(formula, offset, formula_source(formula, OP_INPUT, origin));
    }
    /* The origin cancels in p - q. In map coordinates, adding it would round away the answer. */
    const struct node *a = &graph->nodes.at[node->operands[0]];
    const struct node *b = &graph->nodes.at[node->operands[1]];
    if (node->opcode != OP_SUBTRACT || !is_coordinate(a) || !is_coordinate(b) ||
        a->index != b->index)
        return 0;
    const node_id minuend = centred(formula, a);
    return difference(formula, minuend, centred(formula, b));
}

node_id objective_setting(struct formula *formula, unsigned setting)
{
    return formula_source(formula, OP_INPUT, INPUT_UNIFORMS + UNIFORM_SETTINGS + setting);
}

/* One component of a x b. */
static node_id cross(struct formula *formula, const node_id a[3], const node_id b[3], unsigned axis)
{
    const unsigned next = (axis + 1) % 3;
    const unsigned last = (axis + 2) % 3;
    const node_id forwards = product(formula, a[next], b[last]);
    return difference(formula, forwards, product(formula, a[last], b[next]));
}

/* A step moves p by turn x lever + shift + growth * lever, and np by turn x np. */
bool objective_add_row(struct formula *formula, unsigned residual, const node_id *derivatives)
{
    const node_id *by_point = derivatives + PARAMETER_POINT;
    const node_id *by_normal = derivatives + PARAMETER_NORMAL;
    node_id lever[3];
    node_id normal[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        lever[axis] = formula_source(formula, OP_INPUT, INPUT_LEVER + axis);
        normal[axis] = formula_source(formula, OP_PARAMETER, PARAMETER_NORMAL + axis);
    }

    node_id row[ROW_LENGTH] = {[ROW_GROWTH] = formula_constant(formula, 0)};
    for (unsigned axis = 0; axis < 3; axis++) {
        const node_id of_point = cross(formula, lever, by_point, axis);
        row[ROW_TURN + axis] = sum(formula, of_point, cross(formula, normal, by_normal, axis));
        row[ROW_SHIFT + axis] = by_point[axis];
        row[ROW_GROWTH] =
            sum(formula, row[ROW_GROWTH], product(formula, lever[axis], by_point[axis]));
    }

    bool has_slope = false;
    for (unsigned i = 0; i < ROW_LENGTH; i++) {
        formula_output(formula, OP_JACOBIAN, residual * ROW_LENGTH + i, row[i]);
        has_slope |= !is_constant(formula, row[i], 0);
    }
    return has_slope;
}
