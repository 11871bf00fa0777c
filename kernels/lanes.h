/* Numbers in lanes: one text for plain C, C with vectors, OpenCL and CUDA. Define LANE_BYTES as 4
 * for float or 8 for double, and LANE_COUNT as 1 or a vector's length.
 *
 * + - * / and the comparisons are the language's own. A comparison gives a lane_mask, which only
 * &, |, lane_not() and lane_select() may read. */
#ifndef POINTCELL_LANES_H
#define POINTCELL_LANES_H

#ifdef PCELL_GPU
#define LANE_FUNCTION PCELL_FUNCTION
#else
#include <stddef.h>
#include <stdint.h>
#define LANE_FUNCTION static inline __attribute__((always_inline, unused))
#endif

#if LANE_BYTES == 8
typedef double lane_scalar;
typedef int64_t lane_scalar_int;
typedef uint64_t lane_scalar_bits;
#define LANE_SIGN_BIT ((lane_scalar_bits)1 << 63)
#define LANE_INFINITY_BITS ((lane_scalar_bits)0x7ff << 52)
#define LANE_NAN_BITS ((lane_scalar_bits)0xfff << 51)
#define LANE_LEAST_NORMAL 0x1p-1022
#define LANE_FRACTION_BITS 52
#define LANE_EXPONENT_BIAS 1023
#define LANE_BY_TYPE(in_float, in_double) (in_double)
#else
typedef float lane_scalar;
typedef int32_t lane_scalar_int;
typedef uint32_t lane_scalar_bits;
#define LANE_SIGN_BIT ((lane_scalar_bits)1 << 31)
#define LANE_INFINITY_BITS ((lane_scalar_bits)0xff << 23)
#define LANE_NAN_BITS ((lane_scalar_bits)0x1ff << 22)
#define LANE_LEAST_NORMAL 0x1p-126F
#define LANE_FRACTION_BITS 23
#define LANE_EXPONENT_BIAS 127
#define LANE_BY_TYPE(in_float, in_double) (in_float)
#endif

#if LANE_COUNT == 1

typedef lane_scalar lanes;
typedef lane_scalar_int lane_ints;
typedef lane_scalar_bits lane_bits;
typedef int lane_mask;

LANE_FUNCTION lanes lane_splat(lane_scalar value)
{
    return value;
}

LANE_FUNCTION lane_bits lane_splat_bits(lane_scalar_bits bits)
{
    return bits;
}

LANE_FUNCTION lanes lane_select(lane_mask mask, lanes yes, lanes no)
{
    return mask ? yes : no;
}

LANE_FUNCTION lane_mask lane_not(lane_mask mask)
{
    return !mask;
}

LANE_FUNCTION lanes lane_sqrt(lanes x)
{
#if defined(PCELL_GPU) && LANE_BYTES == 8
    return sqrt(x);
#elif defined(PCELL_GPU)
    return pcell_sqrt(x);
#elif LANE_BYTES == 8
    return __builtin_sqrt(x);
#else
    return __builtin_sqrtf(x);
#endif
}

#else

typedef lane_scalar lanes __attribute__((vector_size(LANE_BYTES * LANE_COUNT)));
typedef lane_scalar_int lane_ints __attribute__((vector_size(LANE_BYTES * LANE_COUNT)));
typedef lane_scalar_bits lane_bits __attribute__((vector_size(LANE_BYTES * LANE_COUNT)));
typedef lane_ints lane_mask;

/* Subtracting zero spreads a scalar over the lanes, and keeps the sign of -0. */
LANE_FUNCTION lanes lane_splat(lane_scalar value)
{
    const lanes zero = {0};
    return value - zero;
}

LANE_FUNCTION lane_bits lane_splat_bits(lane_scalar_bits bits)
{
    const lane_bits zero = {0};
    return bits | zero;
}

LANE_FUNCTION lanes lane_select(lane_mask mask, lanes yes, lanes no)
{
    return (lanes)((mask & (lane_ints)yes) | (~mask & (lane_ints)no));
}

LANE_FUNCTION lane_mask lane_not(lane_mask mask)
{
    return ~mask;
}

/* The compiler makes this one instruction, given -fno-math-errno. */
LANE_FUNCTION lanes lane_sqrt(lanes x)
{
    lane_scalar each[LANE_COUNT];
    __builtin_memcpy(each, &x, sizeof x);
    for (int i = 0; i < LANE_COUNT; i++)
        each[i] = LANE_BYTES == 8 ? (lane_scalar)__builtin_sqrt(each[i])
                                  : __builtin_sqrtf((float)each[i]);
    __builtin_memcpy(&x, each, sizeof x);
    return x;
}

LANE_FUNCTION lanes lane_load(const lane_scalar *from)
{
    lanes value;
    __builtin_memcpy(&value, from, sizeof value);
    return value;
}

LANE_FUNCTION void lane_store(lane_scalar *to, lanes value)
{
    __builtin_memcpy(to, &value, sizeof value);
}

#endif

union lane_pun {
    lanes value;
    lane_bits bits;
};

LANE_FUNCTION lane_bits lane_bits_of(lanes value)
{
    union lane_pun pun;
    pun.value = value;
    return pun.bits;
}

LANE_FUNCTION lanes lane_from_bits(lane_bits bits)
{
    union lane_pun pun;
    pun.bits = bits;
    return pun.value;
}

#define LANE_INFINITY lane_from_bits(lane_splat_bits(LANE_INFINITY_BITS))
#define LANE_NAN lane_from_bits(lane_splat_bits(LANE_NAN_BITS))

LANE_FUNCTION lanes lane_abs(lanes x)
{
    return lane_from_bits(lane_bits_of(x) & ~LANE_SIGN_BIT);
}

/* -x where the sign bit of `by` is set, and x elsewhere. */
LANE_FUNCTION lanes lane_flip_sign(lanes x, lanes by)
{
    return lane_from_bits(lane_bits_of(x) ^ (lane_bits_of(by) & LANE_SIGN_BIT));
}

LANE_FUNCTION lane_mask lane_isfinite(lanes x)
{
    return lane_abs(x) < LANE_INFINITY;
}

LANE_FUNCTION lane_mask lane_isinf(lanes x)
{
    return lane_abs(x) == LANE_INFINITY;
}

LANE_FUNCTION lane_mask lane_isnan(lanes x)
{
    return lane_not(x <= LANE_INFINITY);
}

LANE_FUNCTION lane_mask lane_isnormal(lanes x)
{
    return lane_isfinite(x) & (lane_abs(x) >= LANE_LEAST_NORMAL);
}

#endif
