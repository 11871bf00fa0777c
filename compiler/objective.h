/* What turns a graph on a pair into the terms of an ICP step. */
#ifndef COMPILER_OBJECTIVE_H
#define COMPILER_OBJECTIVE_H

#include "compiler/formula.h"
#include "kernels/objective_layout.h"

/* The graph sees the caller's coordinates, and the kernels have centred ones. Gives what stands for
 * a node of the graph that reads them, or 0 for any other. */
node_id objective_replace(struct formula *formula, const pcell_graph *graph,
                          const struct node *node);

node_id objective_setting(struct formula *formula, unsigned setting);

/* Writes a residual's row, from its derivatives by p and np. Returns false if it is all zeros. */
bool objective_add_row(struct formula *formula, unsigned residual, const node_id *derivatives);

#endif
