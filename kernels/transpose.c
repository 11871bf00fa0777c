/* Turns rows of doubles into planes or back, a square of vectors at a time. */
#include "kernels/simd.h"
#include "kernels/variant.h"

#include <sys/param.h>

#if defined(__AVX512F__)
#define FIRST_HALVES 0, 8, 1, 9, 2, 10, 3, 11
#define LAST_HALVES 4, 12, 5, 13, 6, 14, 7, 15
enum { SIDE = 8 };
#elif defined(__AVX2__)
#define FIRST_HALVES 0, 4, 1, 5
#define LAST_HALVES 2, 6, 3, 7
enum { SIDE = 4 };
#else
#define FIRST_HALVES 0, 2
#define LAST_HALVES 1, 3
enum { SIDE = 2 };
#endif

typedef int64_t line __attribute__((vector_size(SIDE * sizeof(double))));

#ifdef __clang__
#define INTERLEAVE(a, b, places) __builtin_shufflevector(a, b, places)
#else
#define INTERLEAVE(a, b, places) __builtin_shuffle(a, b, (line){places})
#endif

/* This moves one bit of each number's column into its row. */
INLINE void interleave_lines(line *lines)
{
    line mixed[SIDE];
    UNROLL
    for (size_t i = 0; i < SIDE / 2; i++) {
        mixed[2 * i] = INTERLEAVE(lines[i], lines[i + SIDE / 2], FIRST_HALVES);
        mixed[2 * i + 1] = INTERLEAVE(lines[i], lines[i + SIDE / 2], LAST_HALVES);
    }
    UNROLL
    for (size_t i = 0; i < SIDE; i++)
        lines[i] = mixed[i];
}

INLINE void transpose_square(const double *from, size_t from_stride, double *to, size_t to_stride)
{
    line lines[SIDE];
    UNROLL
    for (size_t i = 0; i < SIDE; i++)
        memcpy(&lines[i], from + i * from_stride, sizeof(line));
    UNROLL
    for (size_t bit = 1; bit < SIDE; bit *= 2)
        interleave_lines(lines);
    UNROLL
    for (size_t i = 0; i < SIDE; i++)
        memcpy(to + i * to_stride, &lines[i], sizeof(line));
}

static void transpose_narrow(const double *from, size_t from_stride, size_t rows, size_t columns,
                             double *to, size_t to_stride)
{
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++)
            to[column * to_stride + row] = from[row * from_stride + column];
}

void KERNEL(transpose)(const double *from, size_t from_stride, size_t rows, size_t columns,
                       double *to, size_t to_stride)
{
    if (rows < SIDE || columns < SIDE) {
        transpose_narrow(from, from_stride, rows, columns, to, to_stride);
        return;
    }
    /* The last squares overlap those before them. */
    for (size_t next_column = 0; next_column < columns; next_column += SIDE) {
        const size_t column = MIN(next_column, columns - SIDE);
        for (size_t next_row = 0; next_row < rows; next_row += SIDE) {
            const size_t row = MIN(next_row, rows - SIDE);
            transpose_square(from + row * from_stride + column, from_stride,
                             to + column * to_stride + row, to_stride);
        }
    }
}
