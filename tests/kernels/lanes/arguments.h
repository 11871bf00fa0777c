/* Seeded arguments for the functions in lanes, as floats or as doubles. */
#ifndef TESTS_KERNELS_LANES_ARGUMENTS_H
#define TESTS_KERNELS_LANES_ARGUMENTS_H

#include "tests/kernels/lanes/functions.h"

enum { ARGUMENT_COUNT = 1 << 15 };

struct arguments {
    size_t bytes; /* Of each number. */
    void *x;
    void *y;
};

/* Every pair of special values, and then draws from all over the range and from where the function
 * is hardest. They last until the test ends. */
struct arguments make_arguments(enum function function, size_t bytes);

double number_at(const void *numbers, size_t bytes, size_t index);

#endif
