/* Source text for the caller to compile, under a comment that says how to call it. */
#include "compiler/graph.h"
#include "compiler/pasted.h"
#include "compiler/source.h"
#include "support/error.h"
#include "support/memory.h"

#include <pointcell/compile.h>

#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

static bool is_keyword(const char *name)
{
    static const char keywords[] =
        " asm auto bool break case char class const constant continue default delete do double else"
        " enum extern false float for global goto half if inline int kernel local long main new"
        " NULL operator private register restrict return short signed sizeof static struct"
        " switch template this true typedef union unsigned void volatile while ";
    const size_t length = strlen(name);
    for (const char *at = strstr(keywords, name); at; at = strstr(at + 1, name))
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

static bool has_our_prefix(const char *name)
{
    static const char *const prefixes[] = {"lane_", "lanes", "LANE_", "pcell_", "PCELL_"};
    for (size_t i = 0; i < sizeof prefixes / sizeof prefixes[0]; i++)
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

/* POSIX keeps these names for types, such as size_t. */
static bool has_type_suffix(const char *name)
{
    const char *last = strrchr(name, '_');
    return last && strcmp(last, "_t") == 0;
}

static pcell_status check_name(const char *name)
{
    const size_t length = strlen(name);
    if (length > PCELL_MAX_NAME_BYTES || strspn(name, LETTERS) == 0 ||
        strspn(name, LETTERS "0123456789_") != length)
        return FAIL(PCELL_ERROR_ARGUMENT,
                    "the function's name must be a C identifier that starts with a letter, of at "
                    "most %d bytes",
                    PCELL_MAX_NAME_BYTES);
    if (is_keyword(name) || has_our_prefix(name) || has_type_suffix(name))
        return FAIL(PCELL_ERROR_ARGUMENT, "the name %s is reserved in the generated code", name);
    return PCELL_OK;
}

static const char *const calls[] = {
    [FRAME_SINGLE] =
        "(const double *inputs, const double *const *parameters,\n"
        " *         double *residuals, double **jacobians);\n *\n"
        " * As in Ceres, jacobians[block][r * size + j] is the derivative of residuals[r] by\n"
        " * parameters[block][j]. `jacobians` may be NULL, and so may any of its blocks.\n",
    [FRAME_PLANES] =
        "(size_t count, size_t stride, const double *inputs,\n"
        " *         const double *parameters, double *residuals, double *jacobians);\n *\n"
        " * Value v of evaluation i is at [v * stride + i] in each array. The Jacobians go block\n"
        " * after block, each by rows, and may be NULL.\n",
    [FRAME_ROWS] = "(uint64_t count, const double *inputs, const double *parameters,\n"
                   " *         double *residuals, double *jacobians);\n *\n"
                   " * Launch a thread for each of the `count` evaluations. Each array is "
                   "[count][values]. The\n"
                   " * Jacobians go block after block, each by rows, and may be NULL.\n",
    [FRAME_OBJECTIVE_STEP] =
        "(...);\n *\n"
        " * A whole ICP step on pointcell's trees: a work-group of 256 threads moves a segment of\n"
        " * source points, finds their matches, and sums the objective's normal equations. The\n"
        " * kernel and its arguments are at the end.\n",
};

static const char *const advice[] = {
    [PCELL_LANGUAGE_C] = "Compile it with GCC or Clang: -O2 -fno-math-errno.",
    [PCELL_LANGUAGE_SIMD] = "Compile it with GCC or Clang: -O2 -march=native -fno-math-errno.",
    [PCELL_LANGUAGE_OPENCL] = "Build it with -cl-fp32-correctly-rounded-divide-sqrt.",
    [PCELL_LANGUAGE_CUDA] = "Compile it with nvcc --fmad=false.",
};

static void print_sizes(struct text *text, const pcell_graph *graph)
{
    const struct signature *signature = &graph->signature;
    text_print(text,
               " *\n * Residuals: %u. Inputs: %u%s. Sizes of the blocks:", signature->residuals,
               signature->inputs, graph->pair_parts ? " (q, nq, cp, cq)" : "");
    for (unsigned i = 0; i < signature->blocks; i++)
        text_print(text, "%s %u", i > 0 ? "," : "", signature->block_sizes[i]);
    text_print(text, "%s%s.\n", signature->blocks > 0 ? "" : " none",
               graph->pair_parts ? " (p, np)" : "");
}

static enum frame frame_for(const pcell_graph *graph, pcell_language language)
{
    if (language == PCELL_LANGUAGE_C)
        return FRAME_SINGLE;
    if (language == PCELL_LANGUAGE_SIMD)
        return FRAME_PLANES;
    return graph->pair_parts ? FRAME_OBJECTIVE_STEP : FRAME_ROWS;
}

pcell_status pcell_graph_emit(const pcell_graph *graph, pcell_language language, const char *name,
                              char **text)
{
    if (!text)
        return FAIL(PCELL_ERROR_ARGUMENT, "the place for the text is NULL");
    *text = NULL;
    name = name ? name : "evaluate";
    TRY(pcell_graph_status(graph));
    TRY(check_name(name));
    if ((unsigned)language > PCELL_LANGUAGE_CUDA)
        return FAIL(PCELL_ERROR_ARGUMENT, "%d is not a language", language);

    const enum frame frame = frame_for(graph, language);
    const bool is_step = frame == FRAME_OBJECTIVE_STEP;
    struct program program;
    TRY(program_build(graph, is_step ? PROGRAM_FIXED_OBJECTIVE : PROGRAM_COST, &program));

    struct text file = {0};
    text_print(&file, "/* Generated by pointcell. %s\n *\n", advice[language]);
    text_print(&file, " *     void %s%s", name, calls[frame]);
    if (!is_step)
        print_sizes(&file, graph);
    text_add(&file, " */\n");
    if (language == PCELL_LANGUAGE_CUDA)
        text_add(&file, "#pragma nv_diag_suppress 177 /* Not every function below is used. */\n\n");
    if (language >= PCELL_LANGUAGE_OPENCL)
        text_print(&file, "%s\n", gpu_text);
    source_print(&file, &program, frame, name);
    program_free(&program);
    return text_take(&file, text);
}

void pcell_text_free(char *text)
{
    memory_free(text);
}
