/* Codelets whose kernels are generated from a graph. */
#ifndef CODELETS_GENERATED_H
#define CODELETS_GENERATED_H

#include "codelets/builtin.h"
#include "kernels/bytecode.h"

/* A kernel's text must call it this. The name in the table is made from the text. */
#define GENERATED_KERNEL "pcell_generated"

/* The table never forgets a codelet, so a text joins it only when a lease could use it. */
struct generated {
    char *text;
    _Atomic pcell_code code;
};

/* As builtin_run() on `plain`, which has no kernel, with the generated one added to it. */
pcell_status generated_run(pcell_lease *lease, struct builtin *plain, struct generated *generated,
                           pcell_range range, const void *params, const pcell_binding *bindings);

/* A cost function's batch. What the routine does not read or write may be NULL. */
struct cost_shape {
    size_t inputs;
    size_t parameters;
    size_t residuals;
    size_t jacobians;
    double nanoseconds; /* For one evaluation. */
};

pcell_status run_cost_planes(pcell_lease *lease, const struct routine *routine,
                             const struct cost_shape *shape, const struct planes *planes);

/* The arrays are in rows, and their `stride` is not used. */
pcell_status run_cost_rows(pcell_lease *lease, const struct routine *routine,
                           struct generated *kernel, const struct cost_shape *shape,
                           const struct planes *rows);

#endif
