/* Compiling a graph, and evaluating it in each of the ways that compile.h has. All arrays here are
 * in rows, and last until the test ends. */
#ifndef TESTS_COMPILER_EVALUATION_H
#define TESTS_COMPILER_EVALUATION_H

#include "tests/common/clouds.h"

#include <pointcell/compile.h>

/* For pcell_graph_free(). */
pcell_graph *parsed(const char *text);

pcell_status compile_with(pcell_engine engine, pcell_lease *lease, const pcell_graph *graph,
                          pcell_cost **cost);

/* These two free the graph. The result is for pcell_cost_free(). */
pcell_cost *cost_of(pcell_graph *graph, pcell_engine engine, pcell_lease *lease);
pcell_cost *interpreted(pcell_graph *graph);

struct table {
    size_t rows;
    size_t columns;
    double *values;
};

static inline double *row_of(struct table table, size_t row)
{
    return table.values + row * table.columns;
}

struct table transposed(struct table table);

struct samples {
    struct table inputs;
    struct table parameters;
};

/* Numbers from -2 to 2. Some are round, so that ties and poles are met, and a few are not finite.
 */
struct samples draw_samples(const pcell_cost *cost, size_t count, uint64_t seed);

struct results {
    struct table residuals;
    struct table jacobians;
};

/* Filled with UNWRITTEN. */
struct results blank_results(const pcell_cost *cost, size_t count);
extern const double UNWRITTEN;

/* One sample's arrays, as pcell_cost_evaluate() takes them. */
struct blocks {
    const double *parameters[PCELL_MAX_PARAMETERS];
    double *jacobians[PCELL_MAX_PARAMETERS];
};

struct blocks blocks_of(const pcell_cost *cost, struct samples samples, struct results results,
                        size_t row);

/* The derivative of a residual by a parameter, which is counted over all blocks. */
double derivative_in(const pcell_cost *cost, const double *jacobians, unsigned residual,
                     unsigned parameter);

struct results evaluate_singly(const pcell_cost *cost, struct samples samples);

enum wanted { ONLY_RESIDUALS, WITH_JACOBIANS };

struct results evaluate_batch(pcell_lease *lease, const pcell_cost *cost, struct samples samples,
                              pcell_cost_layout layout, enum wanted wanted);

/* The same bits, but for those of a NaN. `what` names the case in a failure's message. */
void assert_same_table(struct table actual, struct table expected, const char *what);
void assert_same_results(struct results actual, struct results expected, const char *what);

#endif
