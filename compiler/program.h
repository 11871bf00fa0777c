/* A graph, differentiated and optimised: straight-line code for its residuals, and then for their
 * derivatives. */
#ifndef COMPILER_PROGRAM_H
#define COMPILER_PROGRAM_H

#include "compiler/formula.h"

enum program_kind {
    /* In double. The Jacobians go block after block, each by rows. */
    PROGRAM_COST,
    /* In float, as kernels/objective_layout.h says. */
    PROGRAM_OBJECTIVE,
    /* The same, with the settings as constants. */
    PROGRAM_FIXED_OBJECTIVE
};

struct program {
    struct nodes nodes;
    node_id derivatives_start; /* The residuals need only the nodes before this one. */
    struct signature signature;
    unsigned jacobians; /* How many numbers. */
    bool in_float;
};

/* After a failure there is nothing to free. */
pcell_status program_build(const pcell_graph *graph, enum program_kind kind,
                           struct program *program);

/* Its arithmetic, without constants, loads and stores. */
size_t program_operations(const struct program *program);

static inline void program_free(struct program *program)
{
    nodes_free(&program->nodes);
}

#endif
