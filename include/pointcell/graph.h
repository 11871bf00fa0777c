/* Expression graphs: a residual that is written once, and then differentiated and compiled for
 * every processor. compile.h runs a graph, and docs/residuals.md is the guide.
 *
 *     pcell_graph *graph;
 *     pcell_graph_create(&graph);
 *     const unsigned block = pcell_graph_block(graph, 1);
 *     const pcell_expr x = pcell_expr_parameter(graph, block, 0);
 *     const pcell_expr sine = pcell_expr_unary(graph, "sin", x);
 *     const pcell_expr observed = pcell_expr_input(graph, 0);
 *     pcell_graph_residual(graph, 0, pcell_expr_binary(graph, sine, "-", observed));
 *
 * The calls that build a graph return no status. The first mistake stays in the graph, makes the
 * later calls do nothing, and is reported by pcell_graph_status() and by whatever uses the graph. A
 * graph is built by one thread at a time.
 */
#ifndef POINTCELL_GRAPH_H
#define POINTCELL_GRAPH_H

#include <pointcell/status.h>

#include <stddef.h>
#include <stdint.h>

#define PCELL_MAX_EXPRESSIONS 65536
#define PCELL_MAX_OPERATIONS 1048576 /* With those for the derivatives. */
#define PCELL_MAX_VARIABLES 4096
#define PCELL_MAX_NESTING 32
#define PCELL_MAX_PARAMETERS 256 /* Over all blocks. */
#define PCELL_MAX_INPUTS 256
#define PCELL_MAX_RESIDUALS 64
#define PCELL_MAX_SETTINGS 32
#define PCELL_MAX_NAME_BYTES 63

typedef struct pcell_graph pcell_graph;

/* A number or a truth in one graph, or a variable that holds one. */
typedef struct pcell_expr {
    uint32_t id; /* 0 after a mistake. */
    const pcell_graph *graph;
} pcell_expr;

PCELL_API pcell_status pcell_graph_create(pcell_graph **graph);

/* Makes a graph from the text form, in memory or in a file. A mistake's message starts with
 * "NAME:LINE:COLUMN: ". `name` may be NULL. */
PCELL_API pcell_status pcell_graph_parse(const char *text, const char *name, pcell_graph **graph);
PCELL_API pcell_status pcell_graph_read(const char *path, pcell_graph **graph);

PCELL_API void pcell_graph_free(pcell_graph *graph);

/* The first mistake so far, if any. */
PCELL_API pcell_status pcell_graph_status(const pcell_graph *graph);

/* ---- Where numbers come from. A graph has blocks and inputs, or else reads an ICP pair. ---- */

PCELL_API pcell_expr pcell_expr_constant(pcell_graph *graph, double value);

/* Adds a block of parameters, by which the residuals are differentiated. Returns its number. */
PCELL_API unsigned pcell_graph_block(pcell_graph *graph, unsigned size);
PCELL_API pcell_expr pcell_expr_parameter(pcell_graph *graph, unsigned block, unsigned index);

/* A number that comes with each evaluation but is not differentiated by, such as an observation. */
PCELL_API pcell_expr pcell_expr_input(pcell_graph *graph, unsigned index);

/* The 3-vectors of an ICP pair, in the target's frame and unit. */
typedef enum pcell_pair_part {
    PCELL_SOURCE_POINT = 0,  /* p: under the current pose. */
    PCELL_SOURCE_NORMAL = 1, /* np: turned by it. A normal has either sign, or is zero. */
    PCELL_TARGET_POINT = 2,  /* q: the nearest to p. */
    PCELL_TARGET_NORMAL = 3, /* nq */
    PCELL_SOURCE_COLOR = 4,  /* cp: red, green and blue from 0 to 1, or an intensity three times. */
    PCELL_TARGET_COLOR = 5   /* cq */
} pcell_pair_part;

PCELL_API pcell_expr pcell_expr_pair(pcell_graph *graph, pcell_pair_part part, unsigned axis);

/* A finite constant with a name, by which it can be changed later. */
PCELL_API pcell_expr pcell_expr_setting(pcell_graph *graph, const char *name, double value);
PCELL_API pcell_status pcell_graph_set(pcell_graph *graph, const char *name, double value);

/* ---- Operations ----
 *
 *   numbers to a number   + - (of one or two)   * /   atan2 pow min max
 *                         abs acos asin atan cbrt ceil cos cosh exp exp2 floor log log2 sin sinh
 *                         sqrt tan tanh
 *   numbers to a truth    < <= > >= == !=   isfinite isinf isnan isnormal
 *   truths to a truth     && || !
 *   a choice              select, of a truth and two values of one kind
 *
 * min(a, b) is a < b ? a : b, and max(a, b) is a > b ? a : b.
 */
PCELL_API pcell_expr pcell_expr_call(pcell_graph *graph, const char *operation,
                                     const pcell_expr *arguments, size_t count);

static inline pcell_expr pcell_expr_unary(pcell_graph *graph, const char *operation, pcell_expr a)
{
    return pcell_expr_call(graph, operation, &a, 1);
}

static inline pcell_expr pcell_expr_binary(pcell_graph *graph, pcell_expr a, const char *operation,
                                           pcell_expr b)
{
    const pcell_expr arguments[] = {a, b};
    return pcell_expr_call(graph, operation, arguments, 2);
}

/* ---- Statements ---- */

/* A variable stands for the value that it has where it is used. By then it must have been assigned
 * on every path. An operation's result may be used only inside the branch that made it. */
PCELL_API pcell_expr pcell_expr_variable(pcell_graph *graph);
PCELL_API void pcell_graph_assign(pcell_graph *graph, pcell_expr variable, pcell_expr value);

/* A branch that is not taken has no effect on the residuals or their derivatives, NaN or not. */
PCELL_API void pcell_graph_if(pcell_graph *graph, pcell_expr condition);
PCELL_API void pcell_graph_else(pcell_graph *graph);
PCELL_API void pcell_graph_endif(pcell_graph *graph);

/* Assigns an output. In the end, each up to the highest must have been assigned on every path. */
PCELL_API void pcell_graph_residual(pcell_graph *graph, unsigned index, pcell_expr value);

#endif
