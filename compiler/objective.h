/* What turns a graph on a pair into the terms of an ICP step. */
#ifndef COMPILER_OBJECTIVE_H
#define COMPILER_OBJECTIVE_H

#include "compiler/formula.h"
#include "kernels/objective_layout.h"

/* A number as `value`, plus `origins` times the clouds' origin along `axis`. In map coordinates,
 * adding the origin rounds away the answer, so that waits until it can no longer cancel. */
struct centred {
    node_id value;
    int origins; /* -1, 0 or 1. */
    unsigned axis;
};

/* For a coordinate of p or q, and for sums of and choices between those. Otherwise the value is 0.
 * `earlier` has each earlier node of the graph. */
struct centred objective_centre(struct formula *formula, const struct node *node,
                                const struct centred *earlier);

node_id objective_uncentre(struct formula *formula, struct centred centred);

node_id objective_setting(struct formula *formula, unsigned setting);

/* Writes a residual's row, from its derivatives by p and np. Returns false if it is all zeros. */
bool objective_add_row(struct formula *formula, unsigned residual, const node_id *derivatives);

#endif
