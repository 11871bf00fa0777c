/* Rounding to whole numbers, by addition alone: conversions to integers are undefined out of range,
 * and AVX2 has none for 64 bits. */
#ifndef POINTCELL_LANE_ROUND_H
#define POINTCELL_LANE_ROUND_H

#include "kernels/lanes.h"

/* From here on, every number is whole. */
#define LANE_ALL_WHOLE LANE_BY_TYPE(0x1p23F, 0x1p52)

/* Adding this to a much smaller number rounds it, and leaves it in the sum's lowest bits. */
#define LANE_ROUNDER (1.5F * LANE_ALL_WHOLE)

/* The nearest whole number, for |x| up to half of LANE_ALL_WHOLE. */
LANE_FUNCTION lanes lane_nearest(lanes x)
{
    return (x + LANE_ROUNDER) - LANE_ROUNDER;
}

/* Bits whose lowest are those of the whole number n, in two's complement. */
LANE_FUNCTION lane_bits lane_low_bits(lanes n)
{
    return lane_bits_of(n + LANE_ROUNDER);
}

LANE_FUNCTION lanes lane_floor(lanes x)
{
    const lanes size = lane_abs(x);
    const lanes nearest = lane_flip_sign((size + LANE_ALL_WHOLE) - LANE_ALL_WHOLE, x);
    const lanes below = lane_select(nearest > x, nearest - 1, nearest);
    return lane_select(size < LANE_ALL_WHOLE, below, x);
}

LANE_FUNCTION lanes lane_ceil(lanes x)
{
    return -lane_floor(-x);
}

#endif
