/* A graph's variables, branches and outputs. */
#include "compiler/graph.h"
#include "support/memory.h"

#include <string.h>
#include <sys/param.h>

pcell_expr pcell_expr_variable(pcell_graph *graph)
{
    if (!graph_is_sound(graph))
        return (pcell_expr){0};
    if (graph->variables == VARIABLE_SLOTS)
        return graph_expression(
            graph, graph_refuse(graph, "a graph has at most %d variables", PCELL_MAX_VARIABLES));
    const struct node variable = {.opcode = OP_VARIABLE, .index = graph->variables++};
    return graph_expression(graph, graph_add(graph, variable));
}

void pcell_graph_assign(pcell_graph *graph, pcell_expr variable, pcell_expr value)
{
    const node_id assigned = graph_resolve(graph, value);
    if (!assigned)
        return;
    if (graph_owns(graph, variable) && graph->nodes.at[variable.id].opcode == OP_VARIABLE)
        graph->values[graph->nodes.at[variable.id].index] = assigned;
    else
        graph_refuse(graph, "only a variable can be assigned");
}

void pcell_graph_residual(pcell_graph *graph, unsigned index, pcell_expr value)
{
    const node_id assigned = graph_resolve(graph, value);
    if (!assigned)
        return;
    if (index >= PCELL_MAX_RESIDUALS) {
        graph_refuse(graph, "a graph has at most %d residuals", PCELL_MAX_RESIDUALS);
    } else if (graph_is_truth(graph, assigned)) {
        graph_refuse(graph, "a residual is a number, not a truth");
    } else {
        graph->values[index] = assigned;
        graph->signature.residuals = MAX(graph->signature.residuals, index + 1);
    }
}

/* Sets the present values aside in the branch. */
static bool remember_values(pcell_graph *graph, struct branch *branch)
{
    branch->other_count = graph->variables;
    branch->other_values = memory_zeroed(graph->variables, sizeof *graph->values);
    if (!branch->other_values) {
        graph_lacks_memory(graph);
        return false;
    }
    memcpy(branch->other_values, graph->values, graph->variables * sizeof *graph->values);
    return true;
}

static node_id other_value(const struct branch *branch, unsigned variable)
{
    return variable < branch->other_count ? branch->other_values[variable] : 0;
}

void pcell_graph_if(pcell_graph *graph, pcell_expr condition)
{
    struct branch branch = {.condition = graph_resolve(graph, condition)};
    if (!branch.condition)
        return;
    branch.number = ++graph->branches_begun;
    if (!graph_is_truth(graph, branch.condition))
        graph_refuse(graph, "an if takes a truth, not a number");
    else if (graph->depth == PCELL_MAX_NESTING)
        graph_refuse(graph, "ifs nest at most %d deep", PCELL_MAX_NESTING);
    else if (remember_values(graph, &branch))
        graph->branches[graph->depth++] = branch;
}

void pcell_graph_else(pcell_graph *graph)
{
    if (!graph_is_sound(graph))
        return;
    if (graph->depth == 0 || graph->branches[graph->depth - 1].is_else) {
        graph_refuse(graph, "an else has no if");
        return;
    }
    struct branch *first = &graph->branches[graph->depth - 1];
    struct branch second = {++graph->branches_begun, first->condition, .is_else = true};
    if (!remember_values(graph, &second))
        return;
    for (unsigned i = 0; i < graph->variables; i++)
        graph->values[i] = other_value(first, i);
    memory_free(first->other_values);
    *first = second;
}

static node_id merge(pcell_graph *graph, node_id condition, node_id yes, node_id no)
{
    if (yes == no)
        return yes;
    if (!yes || !no || graph_is_truth(graph, yes) != graph_is_truth(graph, no))
        return 0;
    return graph_select(graph, condition, yes, no);
}

void pcell_graph_endif(pcell_graph *graph)
{
    if (!graph_is_sound(graph))
        return;
    if (graph->depth == 0) {
        graph_refuse(graph, "an endif has no if");
        return;
    }
    const struct branch *branch = &graph->branches[--graph->depth];
    for (unsigned i = 0; i < graph->variables; i++) {
        const node_id own = graph->values[i];
        const node_id other = other_value(branch, i);
        graph->values[i] = branch->is_else ? merge(graph, branch->condition, other, own)
                                           : merge(graph, branch->condition, own, other);
    }
    memory_free(branch->other_values);
}
