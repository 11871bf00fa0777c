/* Numbers of twice the precision, as the sum of two. The sums and products are Dekker's, which
 * need no fused multiply-add. */
#ifndef POINTCELL_LANE_WIDE_H
#define POINTCELL_LANE_WIDE_H

#include "kernels/lanes.h"

typedef struct lane_wide {
    lanes high;
    lanes low;
} lane_wide;

LANE_FUNCTION lane_wide lane_wide_of(lanes high, lanes low)
{
    lane_wide wide;
    wide.high = high;
    wide.low = low;
    return wide;
}

/* `larger` is at least as large in size as `smaller`, or else zero. */
LANE_FUNCTION lane_wide lane_exact_sum(lanes larger, lanes smaller)
{
    const lanes sum = larger + smaller;
    return lane_wide_of(sum, smaller - (sum - larger));
}

/* Two parts of half the precision, so that products of such parts are exact. */
LANE_FUNCTION lane_wide lane_split(lanes x)
{
    const lanes spread = x * LANE_BY_TYPE(0x1p12F + 1, 0x1p27 + 1);
    const lanes high = spread - (spread - x);
    return lane_wide_of(high, x - high);
}

/* Exact, unless something comes near to overflow or underflow. */
LANE_FUNCTION lane_wide lane_exact_product(lanes x, lanes y)
{
    const lane_wide a = lane_split(x);
    const lane_wide b = lane_split(y);
    const lanes product = x * y;
    const lanes error = (a.high * b.high - product) + a.high * b.low + a.low * b.high;
    return lane_wide_of(product, error + a.low * b.low);
}

/* The arguments are as for lane_exact_sum(). */
LANE_FUNCTION lane_wide lane_wide_sum(lane_wide larger, lane_wide smaller)
{
    const lane_wide sum = lane_exact_sum(larger.high, smaller.high);
    return lane_exact_sum(sum.high, sum.low + (larger.low + smaller.low));
}

LANE_FUNCTION lane_wide lane_wide_times(lane_wide a, lanes b)
{
    const lane_wide product = lane_exact_product(a.high, b);
    return lane_wide_of(product.high, product.low + a.low * b);
}

LANE_FUNCTION lane_wide lane_wide_product(lane_wide a, lane_wide b)
{
    const lane_wide product = lane_wide_times(a, b.high);
    return lane_wide_of(product.high, product.low + a.high * b.low);
}

LANE_FUNCTION lane_wide lane_wide_quotient(lanes a, lane_wide b)
{
    const lanes quotient = a / b.high;
    const lane_wide back = lane_wide_times(b, quotient);
    return lane_wide_of(quotient, ((a - back.high) - back.low) / b.high);
}

#endif
