/* Runs a program as it is written, on dual numbers. It skips the branches that are not taken. */
#ifndef TESTS_COMPILER_REFERENCE_H
#define TESTS_COMPILER_REFERENCE_H

#include "tests/compiler/program.h"

#include <stdbool.h>

struct dual {
    double value;
    double gradient[MOST_PARAMETERS];
    /* A bound on the gradient's terms before they cancel, and so the scale of its rounding. */
    double steepness;
    /* It was computed from a NaN, an infinity or a number near to overflow. */
    bool is_wild;
    /* It depends on something that the optimiser is free to change. */
    bool is_open;
};

/* `parameters` holds one block after another. */
void run_plainly(const struct program *program, const double *inputs, const double *parameters,
                 struct dual residuals[MOST_RESIDUALS]);

#endif
