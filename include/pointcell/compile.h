/* Running an expression graph: as a cost function with Jacobians, as the objective of a
 * registration, or as source text. Every engine and device gives the same bits. */
#ifndef POINTCELL_COMPILE_H
#define POINTCELL_COMPILE_H

#include <pointcell/graph.h>
#include <pointcell/workers.h>

/* What runs a graph on the CPU. */
typedef enum pcell_engine {
    PCELL_ENGINE_AUTO = 0,     /* The first of these two that works. */
    PCELL_ENGINE_COMPILER = 1, /* The system's C compiler, or what the cache has from it. */
    PCELL_ENGINE_INTERPRETER = 2
} pcell_engine;

/* "auto", "compiler" or "interpreter". */
PCELL_API const char *pcell_engine_name(pcell_engine engine);

typedef struct pcell_compile_options {
    size_t size;
    pcell_engine engine;
} pcell_compile_options;

PCELL_API void pcell_compile_options_init(pcell_compile_options *options, size_t size);
#define pcell_compile_options_init(options)                                                        \
    pcell_compile_options_init(options, sizeof(pcell_compile_options))

/* What a graph has become. The library makes it, and may add members at its end. */
typedef struct pcell_compiled {
    pcell_engine engine;          /* Never PCELL_ENGINE_AUTO. */
    const char *why_not_compiled; /* If the automatic choice was the interpreter. Otherwise "". */
    size_t operations;            /* After differentiating and optimising. */
    unsigned inputs;
    unsigned parameters; /* Over all blocks. */
    unsigned residuals;
    unsigned blocks;
    const unsigned *block_sizes;
    unsigned pair_parts; /* Bit 1 << pcell_pair_part is set for each that it reads. */
} pcell_compiled;

/* ---- Cost functions, in double ---- */

typedef struct pcell_cost pcell_cost;

/* Compiles for the lease's instruction set, with the settings as they are. The graph may then be
 * freed. `options` may be NULL for the defaults. A graph that reads an ICP pair has p and np as its
 * blocks, and q, nq, cp and cq as its first 12 inputs. */
PCELL_API pcell_status pcell_cost_compile(pcell_lease *lease, const pcell_graph *graph,
                                          const pcell_compile_options *options, pcell_cost **cost);

PCELL_API void pcell_cost_free(pcell_cost *cost);

/* Valid while the cost function is. */
PCELL_API const pcell_compiled *pcell_cost_describe(const pcell_cost *cost);

/* As Ceres' Evaluate, on the calling thread: jacobians[block][r * size + j] is the derivative of
 * residuals[r] by parameters[block][j]. `jacobians` may be NULL, and so may any of its blocks. */
PCELL_API pcell_status pcell_cost_evaluate(const pcell_cost *cost, const double *inputs,
                                           const double *const *parameters, double *residuals,
                                           double **jacobians);

typedef enum pcell_cost_layout {
    PCELL_COST_ROWS = 0,  /* Each array is [count][values]. Devices can take part. */
    PCELL_COST_PLANES = 1 /* Each is [values][count]: faster, but only for the CPU. */
} pcell_cost_layout;

/* Many evaluations. The values of each are those of pcell_cost_evaluate(), block after block. */
typedef struct pcell_cost_batch {
    size_t size;
    size_t count;
    pcell_cost_layout layout;
    const double *inputs;
    const double *parameters;
    double *residuals;
    double *jacobians; /* May be NULL. */
} pcell_cost_batch;

PCELL_API void pcell_cost_batch_init(pcell_cost_batch *batch, size_t size);
#define pcell_cost_batch_init(batch) pcell_cost_batch_init(batch, sizeof(pcell_cost_batch))

/* The outputs must not overlap the other arrays. */
PCELL_API pcell_status pcell_cost_evaluate_batch(pcell_lease *lease, const pcell_cost *cost,
                                                 const pcell_cost_batch *batch);

/* ---- Objectives, in float: see `objective` in pcell_registration_options ---- */

typedef struct pcell_objective pcell_objective;

/* As pcell_cost_compile(). The residuals must depend on p or np. */
PCELL_API pcell_status pcell_objective_compile(pcell_lease *lease, const pcell_graph *graph,
                                               const pcell_compile_options *options,
                                               pcell_objective **objective);

PCELL_API void pcell_objective_free(pcell_objective *objective);

PCELL_API const pcell_compiled *pcell_objective_describe(const pcell_objective *objective);

/* Changes a setting without compiling again. No registration may be using the objective. */
PCELL_API pcell_status pcell_objective_set(pcell_objective *objective, const char *name,
                                           double value);

/* ---- Source text, to compile ahead of time ---- */

typedef enum pcell_language {
    PCELL_LANGUAGE_C = 0,    /* One evaluation, in double. */
    PCELL_LANGUAGE_SIMD = 1, /* C with vector extensions: a batch in planes, in double. */
    /* A kernel for a batch in rows; or for a graph that reads an ICP pair, the whole ICP step. */
    PCELL_LANGUAGE_OPENCL = 2,
    PCELL_LANGUAGE_CUDA = 3
} pcell_language;

/* Gives a text that needs none of pointcell's files, and whose first comment says how to call it.
 * `name`, for its function, is a C identifier; or NULL for "evaluate". */
PCELL_API pcell_status pcell_graph_emit(const pcell_graph *graph, pcell_language language,
                                        const char *name, char **text);

PCELL_API void pcell_text_free(char *text);

#endif
