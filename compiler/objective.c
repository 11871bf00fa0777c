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

static bool share_origin(struct centred a, struct centred b)
{
    return a.origins == b.origins && a.axis == b.axis;
}

static struct centred centred_sum(struct formula *formula, struct centred a, struct centred b)
{
    const int origins = a.origins + b.origins;
    if (a.origins != 0 && b.origins != 0 && (a.axis != b.axis || origins != 0))
        return (struct centred){0};
    return (struct centred){sum(formula, a.value, b.value), origins,
                            a.origins != 0 ? a.axis : b.axis};
}

static struct centred centred_negative(struct formula *formula, struct centred a)
{
    return (struct centred){negative(formula, a.value), -a.origins, a.axis};
}

struct centred objective_centre(struct formula *formula, const struct node *node,
                                const struct centred *earlier)
{
    if (is_coordinate(node))
        return (struct centred){formula_source(formula, node->opcode, node->index), 1, node->index};
    const struct centred a = earlier[node->operands[0]];
    const struct centred b = earlier[node->operands[1]];
    const struct centred c = earlier[node->operands[2]];
    if (a.origins == 0 && b.origins == 0)
        return (struct centred){0};
    if (node->opcode == OP_NEGATE)
        return centred_negative(formula, a);
    if (node->opcode == OP_ADD)
        return centred_sum(formula, a, b);
    if (node->opcode == OP_SUBTRACT)
        return centred_sum(formula, a, centred_negative(formula, b));
    if (node->opcode == OP_SELECT && share_origin(b, c))
        return (struct centred){choice(formula, a.value, b.value, c.value), b.origins, b.axis};
    return (struct centred){0};
}

node_id objective_uncentre(struct formula *formula, struct centred centred)
{
    if (centred.origins == 0)
        return centred.value;
    const uint32_t input = INPUT_UNIFORMS + UNIFORM_ORIGIN + centred.axis;
    const node_id origin = formula_source(formula, OP_INPUT, input);
    return binary(formula, centred.value, centred.origins > 0 ? OP_ADD : OP_SUBTRACT, origin);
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
