/* The dialect in which one CPU function compiles for each instruction set, with GCC or Clang.
 * pointcell.h leaves it out, since its types depend on the compiler's flags.
 *
 * The compiler's vector extensions supply the arithmetic. This header supplies the rest. Each of
 * these names has `pcell_` before it:
 *
 *   vsplat, vint_splat              one value in every lane
 *   vload, vint_load, vdouble_load, vstore
 *                                   whole vectors, at any alignment
 *   vload_first(from, count), vstore_first(to, value, count)
 *                                   touch no more than `count` floats; the other lanes load as 0
 *   vless, vat_most, vequal, vint_less
 *                                   comparisons, giving a vmask that & and | combine
 *   vfirst_lanes(count)             the mask of the first `count` lanes
 *   vlane_numbers()                 0, 1, 2 and so on
 *   vbits                           a mask as an integer, lane 0 in bit 0
 *   vselect(mask, yes, no), vint_select
 *   vmin(a, b), vmax(a, b)          `a < b ? a : b` and `a > b ? a : b`
 *   vfold(value, fold)              the lanes folded by halves, in every lane
 *   vlowest, vhighest               the same with vmin and vmax
 *   vpack(vpack_plan(bits), v)      the chosen lanes moved to the front, in order
 *   vint_count(mask, counts)        adds 1 in the chosen lanes
 *   vfold_each(vectors, fold)       lane i is vectors[i], folded by halves down to one value
 *   vint_min, vint_max, vdouble_min, vdouble_max, vsqrt
 *   vdouble_at_most                 a comparison of doubles, as bits
 *   vint_any                        is any bit set?
 *   vparity, vmajority              the sum and the carry of three bits
 *   vbyte_products(a, b)            dot products of two unsigned and two signed bytes, in 16 bits
 *   vshort_pairs                    the sum of each lane's two signed 16-bit halves
 *   vbyte_gaps(a, b)                the sum of absolute differences of each eight bytes
 *
 * For the same bits everywhere, a result must never depend on PCELL_LANES, and the file must be
 * compiled with pkg-config's variable `generic_cflags`, `avx2_cflags` or `avx512_cflags`. */
#ifndef POINTCELL_SIMD_H
#define POINTCELL_SIMD_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The floats in a vector: 4, 8 or 16. Unless it is defined beforehand, it is the most that the
 * compiler's flags allow. */
#ifndef PCELL_LANES
#if defined(__AVX512F__) && defined(__AVX512DQ__) && defined(__AVX512BW__) && defined(__AVX512VL__)
#define PCELL_LANES 16
#elif defined(__AVX2__)
#define PCELL_LANES 8
#else
#define PCELL_LANES 4
#endif
#endif

/* A function's name in this build, so that one file can be linked in once for each width. */
#if PCELL_LANES == 16
#define PCELL_VARIANT(name) name##_avx512
#elif PCELL_LANES == 8
#define PCELL_VARIANT(name) name##_avx2
#elif PCELL_LANES == 4
#define PCELL_VARIANT(name) name##_generic
#else
#error "PCELL_LANES must be 4, 8 or 16"
#endif

/* From here on, only the types, the lane counts and the listed functions are for callers. */
#define PCELL_INLINE static inline __attribute__((always_inline))

/* To C++, compound literals are an extension. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"

enum { PCELL_DOUBLE_LANES = PCELL_LANES / 2, PCELL_ALL_LANES = (1 << PCELL_LANES) - 1 };

typedef float pcell_vfloat __attribute__((vector_size(4 * PCELL_LANES)));
typedef int32_t pcell_vint __attribute__((vector_size(4 * PCELL_LANES)));
typedef uint32_t pcell_vuint __attribute__((vector_size(4 * PCELL_LANES)));
typedef uint16_t pcell_vshort __attribute__((vector_size(4 * PCELL_LANES)));
typedef double pcell_vdouble __attribute__((vector_size(4 * PCELL_LANES)));
typedef int64_t pcell_vlong __attribute__((vector_size(4 * PCELL_LANES)));
/* What a pcell_vdouble narrows to. */
typedef float pcell_vfloat_half __attribute__((vector_size(2 * PCELL_LANES)));
typedef int32_t pcell_vint_half __attribute__((vector_size(2 * PCELL_LANES)));

typedef pcell_vfloat pcell_vfold_function(pcell_vfloat a, pcell_vfloat b);

/* For the headers in simd/ alone. What x86's shuffles take from each of two groups of four. */
#define PCELL_FIRST_PAIRS 0x44
#define PCELL_LAST_PAIRS 0xee
#define PCELL_EVEN_ONES 0x88
#define PCELL_ODD_ONES 0xdd

/* For each 4-bit mask, the positions of its set bits, one to a byte. */
static const uint32_t PCELL_SET_BIT_POSITIONS[16] = {
    0x00000000, 0x00000000, 0x00000001, 0x00000100, 0x00000002, 0x00000200, 0x00000201, 0x00020100,
    0x00000003, 0x00000300, 0x00000301, 0x00030100, 0x00000302, 0x00030200, 0x00030201, 0x03020100,
};

#if PCELL_LANES == 16
#include <pointcell/simd/avx512.h>
#elif PCELL_LANES == 8
#include <pointcell/simd/avx2.h>
#else
#include <pointcell/simd/generic.h>
#endif

/* Subtracting zero spreads a scalar over the lanes, and compiles to a plain broadcast. */
PCELL_INLINE pcell_vfloat pcell_vsplat(float value)
{
    return value - (pcell_vfloat){0};
}

PCELL_INLINE pcell_vint pcell_vint_splat(int32_t value)
{
    return value - (pcell_vint){0};
}

PCELL_INLINE pcell_vfloat pcell_vload(const void *from)
{
    pcell_vfloat value;
    memcpy(&value, from, sizeof value);
    return value;
}

PCELL_INLINE void pcell_vstore(void *to, pcell_vfloat value)
{
    memcpy(to, &value, sizeof value);
}

PCELL_INLINE void pcell_vstore_first(float *to, pcell_vfloat value, size_t count)
{
    if (count < PCELL_LANES)
        memcpy(to, &value, count * sizeof *to);
    else
        pcell_vstore(to, value);
}

PCELL_INLINE pcell_vint pcell_vint_load(const int32_t *from)
{
    return (pcell_vint)pcell_vload(from);
}

PCELL_INLINE pcell_vdouble pcell_vdouble_load(const double *from)
{
    return (pcell_vdouble)pcell_vload(from);
}

PCELL_INLINE pcell_vint pcell_vint_select(pcell_vmask mask, pcell_vint yes, pcell_vint no)
{
    return (pcell_vint)pcell_vselect(mask, (pcell_vfloat)yes, (pcell_vfloat)no);
}

PCELL_INLINE pcell_vfloat pcell_vlowest(pcell_vfloat value)
{
    return pcell_vfold(value, pcell_vmin);
}

PCELL_INLINE pcell_vfloat pcell_vhighest(pcell_vfloat value)
{
    return -pcell_vlowest(-value);
}

PCELL_INLINE pcell_vint pcell_vlane_numbers(void)
{
    static const int32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return pcell_vint_load(numbers);
}

/* The lanes that hold data, when `count` items are left. */
PCELL_INLINE pcell_vmask pcell_vfirst_lanes(size_t count)
{
    return pcell_vint_less(pcell_vlane_numbers(),
                           pcell_vint_splat(count < PCELL_LANES ? (int32_t)count : PCELL_LANES));
}

#pragma GCC diagnostic pop

#endif
