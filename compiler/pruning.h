/* Dropping dead code. */
#ifndef COMPILER_PRUNING_H
#define COMPILER_PRUNING_H

#include "compiler/nodes.h"

/* Keeps what the residuals need, and then from `derivatives_start` on what the Jacobians add. */
pcell_status prune(const struct nodes *all, struct nodes *kept, node_id *derivatives_start);

#endif
