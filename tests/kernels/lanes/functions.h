/* The functions under test, by number, and the builds of them that the tests compare. */
#ifndef TESTS_KERNELS_LANES_FUNCTIONS_H
#define TESTS_KERNELS_LANES_FUNCTIONS_H

enum function {
    ACOS,
    ASIN,
    ATAN,
    ATAN2,
    CBRT,
    CEIL,
    COS,
    COSH,
    EXP,
    EXP2,
    FLOOR,
    LOG,
    LOG2,
    POW,
    SIN,
    SINH,
    SQRT,
    TAN,
    TANH,
    FUNCTION_COUNT
};

#ifndef PCELL_GPU

#include <stddef.h>

/* The arrays hold floats or doubles, and `count` is a multiple of every vector's length. */
typedef void apply_function(enum function function, size_t count, const void *x, const void *y,
                            void *results);

apply_function scalar_floats, vector_floats_generic, vector_floats_avx2, vector_floats_avx512;
apply_function scalar_doubles, vector_doubles_generic, vector_doubles_avx2, vector_doubles_avx512;

#endif

#endif
