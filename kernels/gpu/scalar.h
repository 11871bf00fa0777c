/* The vocabulary of simd.h for a GPU, where a thread is one lane. */
#ifndef KERNELS_GPU_SCALAR_H
#define KERNELS_GPU_SCALAR_H

#include "kernels/dialect.h"

typedef float vfloat;
typedef bool vmask;

#define vsplat(value) ((float)(value))
#define vload(from) (*(from))
#define vstore(to, value) (*(to) = (value))
#define vless(a, b) ((a) < (b))
#define vsqrt(value) pcell_sqrt(value)

INLINE float vselect(bool mask, float yes, float no)
{
    return mask ? yes : no;
}

INLINE float vmin(float a, float b)
{
    return a < b ? a : b;
}

INLINE float vmax(float a, float b)
{
    return a > b ? a : b;
}

INLINE uint32_t lowest_bit(uint32_t bits)
{
    return 63 - pcell_leading_zeros(bits & (0 - bits));
}

#include "kernels/vector3.h"

#endif
