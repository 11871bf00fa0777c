/* A graph as it is recorded. Statements leave no nodes of their own: a variable is replaced by its
 * value where it is used, and an endif selects between the values of its two branches. */
#ifndef COMPILER_GRAPH_H
#define COMPILER_GRAPH_H

#include "compiler/nodes.h"

/* The residuals are the first variables. */
enum { VARIABLE_SLOTS = PCELL_MAX_RESIDUALS + PCELL_MAX_VARIABLES };

/* A graph that reads an ICP pair has the parts before this one as blocks, the rest as inputs. */
enum { PAIR_BLOCKS = PCELL_TARGET_POINT, PAIR_PARTS = PCELL_TARGET_COLOR + 1 };

struct settings {
    unsigned count;
    char names[PCELL_MAX_SETTINGS][PCELL_MAX_NAME_BYTES + 1];
    double values[PCELL_MAX_SETTINGS];
};

struct branch {
    uint32_t number; /* Unique in its graph, and never 0. */
    node_id condition;
    bool is_else;
    node_id *other_values; /* Those before the if; and after the else, those of its first branch. */
    unsigned other_count;
};

struct pcell_graph {
    struct nodes nodes;
    struct signature signature;
    struct settings settings;
    unsigned pair_parts;

    node_id values[VARIABLE_SLOTS]; /* 0 where some path has not assigned one. */
    unsigned variables;
    struct branch branches[PCELL_MAX_NESTING];
    unsigned depth;
    uint32_t branches_begun;

    pcell_status status;
    char mistake[256];
};

static inline bool graph_is_sound(const pcell_graph *graph)
{
    return graph && graph->status == PCELL_OK;
}

static inline pcell_expr graph_expression(const pcell_graph *graph, node_id id)
{
    return (pcell_expr){id, graph};
}

static inline bool graph_owns(const pcell_graph *graph, pcell_expr expression)
{
    return expression.graph == graph && expression.id != 0 && expression.id < graph->nodes.count;
}

/* Keeps the first mistake. Like the calls below, it gives 0 after one. */
node_id graph_refuse(pcell_graph *graph, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

void graph_lacks_memory(pcell_graph *graph);

node_id graph_add(pcell_graph *graph, struct node node);

/* The node that an expression stands for at this point. */
node_id graph_resolve(pcell_graph *graph, pcell_expr expression);

bool graph_is_truth(const pcell_graph *graph, node_id id);

/* `yes` and `no` are of one kind. */
node_id graph_select(pcell_graph *graph, node_id condition, node_id yes, node_id no);

/* Checks that a graph has no mistake, no open branch, and all its residuals. */
pcell_status graph_check_complete(const pcell_graph *graph);

pcell_status settings_change(struct settings *settings, const char *name, double value);

#endif
