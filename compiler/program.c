#include "compiler/program.h"

#include "compiler/algebra.h"
#include "compiler/gradient.h"
#include "compiler/graph.h"
#include "compiler/objective.h"
#include "compiler/operations.h"
#include "compiler/pruning.h"
#include "support/error.h"
#include "support/float_mode.h"
#include "support/memory.h"

static node_id copy_operation(struct formula *formula, const struct node *node,
                              const struct centred *copies)
{
    node_id operands[MOST_OPERANDS];
    for (unsigned i = 0; i < MOST_OPERANDS; i++)
        operands[i] = objective_uncentre(formula, copies[node->operands[i]]);
    return operate(formula, node->opcode, operands[0], operands[1], operands[2]);
}

/* `copies` has each earlier node of the graph, as the formula has it. */
static node_id copy_node(struct formula *formula, const pcell_graph *graph, enum program_kind kind,
                         const struct node *node, const struct centred *copies)
{
    switch (node->opcode) {
    case OP_VARIABLE:
        return 0;
    case OP_CONSTANT:
        return formula_constant(formula, node->value);
    case OP_SETTING:
        if (kind == PROGRAM_OBJECTIVE)
            return objective_setting(formula, node->index);
        return formula_constant(formula, graph->settings.values[node->index]);
    case OP_INPUT:
    case OP_PARAMETER:
        return formula_source(formula, node->opcode, node->index);
    default:
        return copy_operation(formula, node, copies);
    }
}

static pcell_status add_residuals(struct formula *formula, const pcell_graph *graph,
                                  enum program_kind kind, node_id *residuals)
{
    struct centred *copies = memory_zeroed(graph->nodes.count, sizeof *copies);
    if (!copies)
        return PCELL_ERROR_MEMORY;
    for (node_id id = 1; id < graph->nodes.count; id++) {
        const struct node *node = &graph->nodes.at[id];
        if (kind != PROGRAM_COST)
            copies[id] = objective_centre(formula, node, copies);
        if (copies[id].value == 0)
            copies[id].value = copy_node(formula, graph, kind, node, copies);
    }
    for (unsigned i = 0; i < graph->signature.residuals; i++) {
        residuals[i] = objective_uncentre(formula, copies[graph->values[i]]);
        formula_output(formula, OP_RESIDUAL, i, residuals[i]);
    }
    memory_free(copies);
    return formula->status;
}

static void add_jacobian_rows(struct formula *formula, const struct signature *signature,
                              unsigned residual, const node_id *derivatives)
{
    unsigned first = 0;
    for (unsigned block = 0; block < signature->blocks; block++) {
        const unsigned size = signature->block_sizes[block];
        const unsigned row = first * signature->residuals + residual * size;
        for (unsigned i = 0; i < size; i++)
            formula_output(formula, OP_JACOBIAN, row + i, derivatives[first + i]);
        first += size;
    }
}

static pcell_status build_formula(struct formula *formula, const pcell_graph *graph,
                                  enum program_kind kind)
{
    const struct signature *signature = &graph->signature;
    node_id residuals[PCELL_MAX_RESIDUALS] = {0};
    TRY(add_residuals(formula, graph, kind, residuals));

    bool moves_pose = false;
    for (unsigned i = 0; i < signature->residuals; i++) {
        node_id derivatives[PCELL_MAX_PARAMETERS];
        TRY(gradient_of(formula, residuals[i], signature->parameters, derivatives));
        if (kind == PROGRAM_COST)
            add_jacobian_rows(formula, signature, i, derivatives);
        else
            moves_pose |= objective_add_row(formula, i, derivatives);
        TRY(formula->status);
    }
    if (kind != PROGRAM_COST && !moves_pose)
        return FAIL(PCELL_ERROR_ARGUMENT,
                    "no residual changes with p or np, so none can be fitted");
    return PCELL_OK;
}

static void describe(const pcell_graph *graph, enum program_kind kind, struct program *program)
{
    struct signature *signature = &program->signature;
    *signature = graph->signature;
    program->jacobians = signature->residuals * signature->parameters;
    if (kind == PROGRAM_COST)
        return;
    const unsigned settings = kind == PROGRAM_OBJECTIVE ? graph->settings.count : 0;
    signature->inputs = INPUT_UNIFORMS + UNIFORM_SETTINGS + settings;
    program->jacobians = signature->residuals * ROW_LENGTH;
    program->in_float = true;
}

pcell_status program_build(const pcell_graph *graph, enum program_kind kind,
                           struct program *program)
{
    *program = (struct program){0};
    TRY(graph_check_complete(graph));
    if (kind != PROGRAM_COST && !graph->pair_parts)
        return FAIL(PCELL_ERROR_ARGUMENT, "an objective must read a pair: p, q, np, nq, cp or cq");
    describe(graph, kind, program);

    struct formula formula = {0};
    const float_mode mode = float_mode_enter();
    pcell_status status = build_formula(&formula, graph, kind);
    float_mode_leave(mode);
    if (status == PCELL_OK)
        status = prune(&formula.nodes, &program->nodes, &program->derivatives_start);
    formula_free(&formula);
    if (status != PCELL_OK)
        program_free(program);
    return status;
}

size_t program_operations(const struct program *program)
{
    size_t count = 0;
    for (node_id id = 1; id < program->nodes.count; id++)
        count += program->nodes.at[id].opcode >= OP_NEGATE;
    return count;
}
