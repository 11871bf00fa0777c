/* The arithmetic of one number or point, for the CPU's kernels and the GPU's alike. The includer
 * defines the type `real`. */
#ifndef COMPAT_CV_KERNELS_FORMULAS_H
#define COMPAT_CV_KERNELS_FORMULAS_H

#include "compat/cv/kernels/params.h"

#ifdef PCELL_GPU
#define PLAIN_NAN pcell_bits_float(0x7fc00000U)
#else
#include <math.h>
#define PLAIN_NAN NAN
#endif

/* Loops here have fixed lengths, and arrays fixed indexes, so that all stays in registers. */
INLINE double for_channel(const double *values, uint32_t channel)
{
    double value = 0;
    UNROLL
    for (uint32_t i = 0; i < MOST_CHANNELS; i++)
        value = i == channel ? values[i] : value;
    return value;
}

/* The largest size passes over a NaN, as OpenCV's does. */
INLINE double merged(uint32_t term, double total, double other)
{
    if (term == TERM_LARGEST)
        return other > total ? other : total;
    return total + other;
}

INLINE double with_term(uint32_t term, double total, double number)
{
    if (term == TERM_SQUARE)
        return total + number * number;
    return merged(term, total, term == TERM_VALUE ? number : fabs(number));
}

/* Which NaN an operation gives differs between processors, so all become this one. */
INLINE real plain_if_nan(real value)
{
    return value <= (real)INFINITY ? value : (real)PLAIN_NAN;
}

INLINE real affine_coordinate(const double *row, const real *point, uint32_t channels)
{
    real sum = (real)row[0] * point[0];
    UNROLL
    for (uint32_t i = 1; i < MOST_CHANNELS; i++)
        if (i < channels)
            sum += (real)row[i] * point[i];
    return sum + (real)row[LAST];
}

/* The same, but in double for floats too. */
INLINE double homogeneous_coordinate(const double *row, const real *point, uint32_t channels)
{
    double sum = row[0] * point[0];
    UNROLL
    for (uint32_t i = 1; i < MOST_CHANNELS; i++)
        if (i < channels)
            sum += row[i] * point[i];
    return sum + row[LAST];
}

/* It chooses by bits, since a compiler threads branches on one condition into a shape that it then
 * cannot vectorise. */
INLINE real perspective_coordinate(double homogeneous, double divisor)
{
    const float float_epsilon = 0x1p-23F;
    union {
        double value;
        uint64_t bits;
    } coordinate = {homogeneous * (1 / divisor)};
    coordinate.bits &= 0 - (uint64_t)(fabs(divisor) > float_epsilon);
    return (real)coordinate.value;
}

/* `mapped` may be `source`. */
INLINE void map_point(const struct map_params *params, PCELL_GLOBAL const real *source,
                      PCELL_GLOBAL real *mapped)
{
    real point[MOST_CHANNELS];
    UNROLL
    for (uint32_t i = 0; i < MOST_CHANNELS; i++)
        point[i] = i < params->from ? source[i] : 0;
    const double divisor = homogeneous_coordinate(params->matrix[LAST], point, params->from);
    UNROLL
    for (uint32_t axis = 0; axis < MOST_CHANNELS; axis++) {
        if (axis >= params->to)
            continue;
        const double *row = params->matrix[axis];
        const real coordinate =
            params->is_perspective
                ? perspective_coordinate(homogeneous_coordinate(row, point, params->from), divisor)
                : affine_coordinate(row, point, params->from);
        mapped[axis] = plain_if_nan(coordinate);
    }
}

#endif
