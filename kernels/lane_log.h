/* Logarithms. That of a mantissa m is 2 atanh(s), for s = (m - 1) / (m + 1). */
#ifndef POINTCELL_LANE_LOG_H
#define POINTCELL_LANE_LOG_H

#include "kernels/lane_exponent.h"
#include "kernels/lane_series.h"
#include "kernels/lane_wide.h"

#define LANE_TWO_THIRDS_HIGH LANE_BY_TYPE(0x1.555556p-1F, 0x1.5555555555555p-1)
#define LANE_TWO_THIRDS_LOW LANE_BY_TYPE(-0x1.555556p-26F, 0x1.5555555555555p-55)

LANE_FUNCTION lanes lane_log_of_mantissa(lanes m)
{
    const lanes excess = m - 1;
    const lanes s = excess / (m + 1);
    const lanes z = s * s;
    const lanes tail = z * (LANE_TWO_THIRDS_HIGH + z * lane_atanh_series(z));
    /* 2 s is excess - s excess, whose larger term is exact. */
    return excess - s * (excess - tail);
}

/* `ordinary` where x is positive and finite, and elsewhere what every logarithm gives. */
LANE_FUNCTION lanes lane_log_or_special(lanes x, lanes ordinary)
{
    const lanes positive = lane_select(x < LANE_INFINITY, ordinary, x);
    return lane_select(x > 0, positive, lane_select(x == 0, -LANE_INFINITY, LANE_NAN));
}

LANE_FUNCTION lanes lane_log(lanes x)
{
    const lane_parts parts = lane_take_apart(x);
    const lanes rest = lane_log_of_mantissa(parts.mantissa) + parts.exponent * LANE_LN2_LOW;
    return lane_log_or_special(x, parts.exponent * LANE_LN2_HIGH + rest);
}

LANE_FUNCTION lanes lane_log2(lanes x)
{
    const lane_parts parts = lane_take_apart(x);
    const lanes rest = lane_log_of_mantissa(parts.mantissa) * LANE_LOG2_E;
    return lane_log_or_special(x, parts.exponent + rest);
}

LANE_FUNCTION lane_wide lane_wide_log_of_mantissa(lanes m)
{
    const lanes excess = m - 1;
    const lane_wide s = lane_wide_quotient(excess, lane_exact_sum(lane_splat(2), excess));
    const lane_wide z = lane_wide_product(s, s);
    const lanes beyond_cube = z.high * lane_atanh_series(z.high) + LANE_TWO_THIRDS_LOW;
    const lane_wide factor = lane_exact_sum(lane_splat(LANE_TWO_THIRDS_HIGH), beyond_cube);
    const lane_wide tail = lane_wide_product(lane_wide_product(z, s), factor);
    return lane_wide_sum(lane_wide_of(2 * s.high, 2 * s.low), tail);
}

/* The logarithm with some ten more bits. */
LANE_FUNCTION lane_wide lane_wide_log(lanes x)
{
    const lane_parts parts = lane_take_apart(x);
    const lane_wide octaves =
        lane_wide_of(parts.exponent * LANE_LN2_HIGH, parts.exponent * LANE_LN2_LOW);
    const lane_wide sum = lane_wide_sum(octaves, lane_wide_log_of_mantissa(parts.mantissa));
    return lane_wide_of(lane_log_or_special(x, sum.high), sum.low);
}

#endif
