/* The SIMD vocabulary. Vector extensions supply the arithmetic; a header for each instruction
 * set supplies the rest:
 *
 *   LANES, KERNEL(name)             the vector width, and a kernel's name in this build
 *   vless, vat_most, vequal, vint_less
 *                                   comparisons, giving a vmask that & and | combine
 *   vbits                           a mask as an integer, lane 0 in bit 0
 *   vselect(mask, yes, no)
 *   vmin(a, b), vmax(a, b)          `a < b ? a : b` and `a > b ? a : b`
 *   vfold(value, fold)              the lanes folded by halves, in every lane
 *   vpack(vpack_plan(bits), v)      the chosen lanes moved to the front, in order
 *   vint_count(mask, counts)        adds 1 in the chosen lanes
 *   vfold_each(vectors, fold)       lane i is vectors[i], folded by halves down to one value
 *   vint_min, vint_max, vdouble_min, vdouble_max, vsqrt
 *   vload_first(from, count)        reads no more than `count` floats, and has 0 for the rest
 *   vdouble_at_most                 a comparison of doubles, as bits
 *   vint_any                        is any bit set?
 *   vparity, vmajority              the sum and the carry of three bits
 *   vbyte_products(a, b)            dot products of two unsigned and two signed bytes, in 16 bits
 *   vshort_pairs                    the sum of each lane's two signed 16-bit halves
 *   vbyte_gaps(a, b)                the sum of absolute differences of each eight bytes
 *
 * A result must never depend on LANES. */
#ifndef KERNELS_SIMD_H
#define KERNELS_SIMD_H

#include "kernels/dialect.h"

#include <math.h>
#include <string.h>

#if defined(SIMD_AVX512)
#define LANES 16
#define KERNEL(name) name##_avx512
#elif defined(SIMD_AVX2)
#define LANES 8
#define KERNEL(name) name##_avx2
#else
#define LANES 4
#define KERNEL(name) name##_generic
#endif

enum { DOUBLE_LANES = LANES / 2, ALL_LANES = (1 << LANES) - 1 };

typedef float vfloat __attribute__((vector_size(4 * LANES)));
typedef int32_t vint __attribute__((vector_size(4 * LANES)));
typedef uint32_t vuint __attribute__((vector_size(4 * LANES)));
typedef uint16_t vshort __attribute__((vector_size(4 * LANES)));
typedef double vdouble __attribute__((vector_size(4 * LANES)));
typedef int64_t vlong __attribute__((vector_size(4 * LANES)));
/* What a vdouble narrows to. */
typedef float vfloat_half __attribute__((vector_size(2 * LANES)));
typedef int32_t vint_half __attribute__((vector_size(2 * LANES)));

typedef vfloat vfold_function(vfloat a, vfloat b);

/* What x86's shuffles take from each of two groups of four. */
#define FIRST_PAIRS 0x44
#define LAST_PAIRS 0xee
#define EVEN_ONES 0x88
#define ODD_ONES 0xdd

/* For each 4-bit mask, the positions of its set bits, one to a byte. */
static const uint32_t SET_BIT_POSITIONS[16] = {
    0x00000000, 0x00000000, 0x00000001, 0x00000100, 0x00000002, 0x00000200, 0x00000201, 0x00020100,
    0x00000003, 0x00000300, 0x00000301, 0x00030100, 0x00000302, 0x00030200, 0x00030201, 0x03020100,
};

#if defined(SIMD_AVX512)
#include "kernels/simd/avx512.h"
#elif defined(SIMD_AVX2)
#include "kernels/simd/avx2.h"
#else
#include "kernels/simd/generic.h"
#endif

/* Subtracting zero spreads a scalar over the lanes, and compiles to a plain broadcast. */
INLINE vfloat vsplat(float value)
{
    return value - (vfloat){0};
}

INLINE vint vint_splat(int32_t value)
{
    return value - (vint){0};
}

INLINE vfloat vload(const void *from)
{
    vfloat value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE void vstore(void *to, vfloat value)
{
    memcpy(to, &value, sizeof value);
}

INLINE vint vint_load(const int32_t *from)
{
    return (vint)vload(from);
}

INLINE vdouble vdouble_load(const double *from)
{
    return (vdouble)vload(from);
}

INLINE vint vint_select(vmask mask, vint yes, vint no)
{
    return (vint)vselect(mask, (vfloat)yes, (vfloat)no);
}

INLINE vfloat vlowest(vfloat value)
{
    return vfold(value, vmin);
}

INLINE vfloat vhighest(vfloat value)
{
    return -vlowest(-value);
}

INLINE vint vlane_numbers(void)
{
    static const int32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vint_load(numbers);
}

/* The lanes that hold data, when `count` items are left. */
INLINE vmask vfirst_lanes(size_t count)
{
    return vint_less(vlane_numbers(), vint_splat(count < LANES ? (int32_t)count : LANES));
}

/* The same, as bits. */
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
