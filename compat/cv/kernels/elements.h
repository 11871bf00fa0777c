/* Moving a run of a grid's elements to and from packed numbers of the type `real`, which the
 * includer defines. */
#ifndef COMPAT_CV_KERNELS_ELEMENTS_H
#define COMPAT_CV_KERNELS_ELEMENTS_H

#include "compat/cv/grid.h"
#include "kernels/dialect.h"

/* A caller's numbers need no alignment. */
typedef uint16_t loose_uint16 __attribute__((aligned(1), may_alias));
typedef int16_t loose_int16 __attribute__((aligned(1), may_alias));
typedef int32_t loose_int32 __attribute__((aligned(1), may_alias));
typedef float loose_float __attribute__((aligned(1), may_alias));
typedef double loose_double __attribute__((aligned(1), may_alias));

INLINE real load_number(const unsigned char *at, int depth)
{
    switch (depth) {
    case CV_8U:
        return *at;
    case CV_8S:
        return *(const int8_t *)at;
    case CV_16U:
        return *(const loose_uint16 *)at;
    case CV_16S:
        return *(const loose_int16 *)at;
    case CV_32S:
        return (real)(*(const loose_int32 *)at);
    case CV_32F:
        return *(const loose_float *)at;
    default:
        return (real)(*(const loose_double *)at);
    }
}

/* Rounds half to even, within the limits. NaN gives the lower one, as it does in OpenCV. */
INLINE int32_t saturate(real value, real lowest, real highest)
{
    /* A number of this size has no bits left for a fraction. */
    const real whole = sizeof(real) == sizeof(float) ? (real)0x1.8p23 : (real)0x1.8p52;
    value = value > lowest ? value : lowest;
    value = value < highest ? value : highest;
    return (int32_t)((value + whole) - whole);
}

INLINE void store_number(unsigned char *at, int depth, real value)
{
    switch (depth) {
    case CV_8U:
        *at = (uint8_t)saturate(value, 0, UINT8_MAX);
        break;
    case CV_8S:
        *(int8_t *)at = (int8_t)saturate(value, INT8_MIN, INT8_MAX);
        break;
    case CV_16U:
        *(loose_uint16 *)at = (uint16_t)saturate(value, 0, UINT16_MAX);
        break;
    case CV_16S:
        *(loose_int16 *)at = (int16_t)saturate(value, INT16_MIN, INT16_MAX);
        break;
    case CV_32S:
        *(loose_int32 *)at = saturate(value, (real)INT32_MIN, (real)INT32_MAX);
        break;
    case CV_32F:
        *(loose_float *)at = (float)value;
        break;
    default:
        *(loose_double *)at = value;
    }
}

enum direction { FROM_GRID, TO_GRID };

INLINE void move_number(enum direction direction, int depth, unsigned char *at, real *number)
{
    if (direction == FROM_GRID)
        *number = load_number(at, depth);
    else
        store_number(at, depth, *number);
}

INLINE void move_in_row(enum direction direction, int depth, struct grid grid,
                        unsigned char *restrict first, size_t count, real *restrict numbers)
{
    if (grid_has_packed_rows(&grid)) {
        for (size_t i = 0; i < count * grid.channels; i++)
            move_number(direction, depth, first + i * depth_bytes(depth), numbers + i);
        return;
    }
    for (size_t channel = 0; channel < grid.channels; channel++) {
        unsigned char *at = first + channel * grid.channel_stride;
        for (size_t i = 0; i < count; i++)
            move_number(direction, depth, at + i * grid.element_stride,
                        numbers + i * grid.channels + channel);
    }
}

INLINE void move_at_depth(enum direction direction, int depth, const struct grid *grid,
                          size_t first, size_t count, real *numbers)
{
    size_t col = first % grid->cols;
    for (size_t row = first / grid->cols; count > 0; row++, col = 0) {
        const size_t run = MIN(count, grid->cols - col);
        move_in_row(direction, depth, *grid, grid_at(grid, row, col), run, numbers);
        numbers += run * grid->channels;
        count -= run;
    }
}

/* Each depth gets loops of its own, which the compiler vectorises. */
INLINE void move_elements(enum direction direction, const struct grid *grid, size_t first,
                          size_t count, real *numbers)
{
    if (count == 0)
        return;
    switch (grid->depth) {
    case CV_8U:
        move_at_depth(direction, CV_8U, grid, first, count, numbers);
        break;
    case CV_8S:
        move_at_depth(direction, CV_8S, grid, first, count, numbers);
        break;
    case CV_16U:
        move_at_depth(direction, CV_16U, grid, first, count, numbers);
        break;
    case CV_16S:
        move_at_depth(direction, CV_16S, grid, first, count, numbers);
        break;
    case CV_32S:
        move_at_depth(direction, CV_32S, grid, first, count, numbers);
        break;
    case CV_32F:
        move_at_depth(direction, CV_32F, grid, first, count, numbers);
        break;
    default:
        move_at_depth(direction, CV_64F, grid, first, count, numbers);
    }
}

#endif
