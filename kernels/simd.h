/* The SIMD dialect, with short names for the library's own kernels. */
#ifndef KERNELS_SIMD_H
#define KERNELS_SIMD_H

#include "kernels/dialect.h"

/* The build names the width, since a CFLAGS of -march=native would make all three the same. */
#if defined(SIMD_AVX512)
#define PCELL_LANES 16
#elif defined(SIMD_AVX2)
#define PCELL_LANES 8
#else
#define PCELL_LANES 4
#endif

#include "kernels/simd_names.h"

/* vfirst_lanes(), as bits. */
INLINE unsigned lanes_left(size_t count)
{
    return count < LANES ? (1U << count) - 1 : ALL_LANES;
}

INLINE unsigned lowest_bit(unsigned bits)
{
    return (unsigned)__builtin_ctz(bits);
}

/* How many lanes are set in vbits(). SSE2 has no instruction for it, hence the table of nibbles. */
INLINE unsigned count_lanes(unsigned bits)
{
    return LANES == 4 ? (0x4332322132212110U >> (4 * bits)) & 7
                      : (unsigned)__builtin_popcount(bits);
}

#endif
