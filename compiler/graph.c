/* A graph's life, and its mistakes. */
#include "compiler/graph.h"

#include "compiler/operations.h"
#include "support/error.h"
#include "support/memory.h"

#include <stdarg.h>
#include <stdio.h>

pcell_status pcell_graph_create(pcell_graph **graph)
{
    if (!graph)
        return FAIL(PCELL_ERROR_ARGUMENT, "the place for the graph is NULL");
    *graph = memory_zeroed(1, sizeof **graph);
    if (!*graph)
        return PCELL_ERROR_MEMORY;
    (*graph)->variables = PCELL_MAX_RESIDUALS;
    return PCELL_OK;
}

void pcell_graph_free(pcell_graph *graph)
{
    if (!graph)
        return;
    for (unsigned i = 0; i < graph->depth; i++)
        memory_free(graph->branches[i].other_values);
    nodes_free(&graph->nodes);
    memory_free(graph);
}

pcell_status pcell_graph_status(const pcell_graph *graph)
{
    if (!graph)
        return FAIL(PCELL_ERROR_ARGUMENT, "the graph is NULL");
    return graph->status == PCELL_OK ? PCELL_OK : FAIL(graph->status, "%s", graph->mistake);
}

node_id graph_refuse(pcell_graph *graph, const char *format, ...)
{
    if (!graph_is_sound(graph))
        return 0;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(graph->mistake, sizeof graph->mistake, format, arguments);
    va_end(arguments);
    graph->status = PCELL_ERROR_ARGUMENT;
    return 0;
}

void graph_lacks_memory(pcell_graph *graph)
{
    graph_refuse(graph, "%s", pcell_last_error());
    graph->status = PCELL_ERROR_MEMORY;
}

node_id graph_add(pcell_graph *graph, struct node node)
{
    if (!graph_is_sound(graph))
        return 0;
    if (graph->nodes.count > PCELL_MAX_EXPRESSIONS)
        return graph_refuse(graph, "a graph holds at most %d expressions", PCELL_MAX_EXPRESSIONS);
    if (graph->depth > 0 && node.operands[0] != 0)
        node.branch = graph->branches[graph->depth - 1].number;
    const node_id id = nodes_append(&graph->nodes, node);
    if (id == 0)
        graph_lacks_memory(graph);
    return id;
}

static bool is_open(const pcell_graph *graph, uint32_t branch)
{
    for (unsigned i = 0; i < graph->depth; i++)
        if (graph->branches[i].number == branch)
            return true;
    return branch == 0;
}

node_id graph_resolve(pcell_graph *graph, pcell_expr expression)
{
    if (!graph_is_sound(graph))
        return 0;
    if (!graph_owns(graph, expression))
        return graph_refuse(graph, "an expression is not one of this graph");
    const struct node *node = &graph->nodes.at[expression.id];
    if (!is_open(graph, node->branch))
        return graph_refuse(graph, "a value is used outside the branch that made it; assign it to "
                                   "a variable");
    if (node->opcode != OP_VARIABLE)
        return expression.id;
    if (graph->values[node->index] == 0)
        return graph_refuse(graph, "a variable is used before every path has assigned it a value "
                                   "of one kind");
    return graph->values[node->index];
}

bool graph_is_truth(const pcell_graph *graph, node_id id)
{
    return operation_of(graph->nodes.at[id].opcode)->gives_truth;
}

pcell_status graph_check_complete(const pcell_graph *graph)
{
    TRY(pcell_graph_status(graph));
    if (graph->depth > 0)
        return FAIL(PCELL_ERROR_ARGUMENT, "an if has no endif");
    if (graph->signature.residuals == 0)
        return FAIL(PCELL_ERROR_ARGUMENT, "the graph has no residual");
    for (unsigned i = 0; i < graph->signature.residuals; i++)
        if (graph->values[i] == 0)
            return FAIL(PCELL_ERROR_ARGUMENT, "residual %u is not assigned on every path", i);
    return PCELL_OK;
}
