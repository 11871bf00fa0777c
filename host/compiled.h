/* What cost functions and objectives share: a program, made ready for the CPU by an engine. */
#ifndef HOST_COMPILED_H
#define HOST_COMPILED_H

#include "compiler/source.h"
#include "runtime/native.h"

#include <pointcell/compile.h>

/* It points into itself, so it must stay where it is. */
struct compiled {
    pcell_compiled description;
    struct signature signature; /* The graph's. */
    char why_not_compiled[256];
    pcell_isa isa;
    struct routine routine;
    struct native planes;
    struct native single; /* Only for a cost function. */
};

/* `compiled` starts as zeros, and is for compiled_free() even after a failure. */
pcell_status compiled_prepare(pcell_lease *lease, const pcell_graph *graph,
                              const struct program *program, const pcell_compile_options *options,
                              struct compiled *compiled);

void compiled_free(struct compiled *compiled);

/* Roughly what one evaluation in a batch takes. */
double compiled_nanoseconds(const struct compiled *compiled);

#endif
