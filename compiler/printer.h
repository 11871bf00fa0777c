/* A program as the body of a function, in the dialect of kernels/lanes.h. */
#ifndef COMPILER_PRINTER_H
#define COMPILER_PRINTER_H

#include "compiler/program.h"
#include "compiler/text.h"

/* How the function reaches `inputs`, `parameters`, `residuals` and `jacobians`. */
enum array_style {
    ARRAYS_BY_BLOCK, /* As Ceres has them. */
    ARRAYS_FLAT,
    ARRAYS_IN_PLANES /* `stride` apart, a vector at a time. */
};

void print_body(struct text *text, const struct program *program, enum array_style style);

#endif
