/* Taking the power of two out of a number, and putting one in. Exponents are whole numbers in
 * floating point. */
#ifndef POINTCELL_LANE_EXPONENT_H
#define POINTCELL_LANE_EXPONENT_H

#include "kernels/lane_round.h"

#define LANE_LOG2_E LANE_BY_TYPE(1.442695F, 1.4426950408889634)

/* ln 2 as a sum. The first part is short enough for its product with any exponent to be exact. */
#define LANE_LN2_HIGH LANE_BY_TYPE(0x1.62e4p-1F, 0x1.62e42fefa38p-1)
#define LANE_LN2_LOW LANE_BY_TYPE(0x1.7f7d1cp-20F, 0x1.ef35793c7673p-45)

/* 2^n, where that is a normal number. */
LANE_FUNCTION lanes lane_power_of_two(lanes n)
{
    return lane_from_bits((lane_low_bits(n) + LANE_EXPONENT_BIAS) << LANE_FRACTION_BITS);
}

/* x 2^n, for an n of up to twice that range: the result may overflow or be subnormal. */
LANE_FUNCTION lanes lane_scale(lanes x, lanes n)
{
    const lanes first = lane_nearest(0.5F * n);
    return x * lane_power_of_two(first) * lane_power_of_two(n - first);
}

/* mantissa 2^exponent, with a mantissa from sqrt(1/2) to sqrt(2). */
typedef struct lane_parts {
    lanes mantissa;
    lanes exponent;
} lane_parts;

/* For a positive, finite x. */
LANE_FUNCTION lane_parts lane_take_apart(lanes x)
{
    const lane_mask subnormal = x < LANE_LEAST_NORMAL;
    const lanes normal = lane_select(subnormal, x * LANE_ALL_WHOLE, x);
    const lanes lift = lane_select(subnormal, lane_splat(LANE_FRACTION_BITS), lane_splat(0));

    /* The offset carries into the exponent's field just when the mantissa reaches sqrt(2). */
    const lane_bits one = lane_bits_of(lane_splat(1));
    const lane_bits offset = one - lane_bits_of(lane_splat(0.70710677F));
    const lane_bits field = (lane_bits_of(normal) + offset) >> LANE_FRACTION_BITS;
    const lanes raised_field = lane_from_bits(lane_low_bits(lane_splat(0)) + field);

    lane_parts parts;
    parts.mantissa = lane_from_bits(lane_bits_of(normal) - (field << LANE_FRACTION_BITS) + one);
    parts.exponent = raised_field - (LANE_ROUNDER + LANE_EXPONENT_BIAS) - lift;
    return parts;
}

#endif
