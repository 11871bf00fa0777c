/* Powers and cube roots. */
#ifndef POINTCELL_LANE_POWER_H
#define POINTCELL_LANE_POWER_H

#include "kernels/lane_exp.h"
#include "kernels/lane_log.h"

/* Raised to this, every positive number but 1 overflows or vanishes. */
#define LANE_POW_LIMIT 0x1p70F

/* exp(y log x), which magnifies the logarithm's error hundreds of times. */
LANE_FUNCTION lanes lane_pow_of_size(lanes x, lanes y)
{
    const lane_wide product = lane_wide_times(lane_wide_log(x), lane_limit(y, LANE_POW_LIMIT));
    const lane_mask in_range = lane_abs(product.high) < LANE_EXP_LIMIT;
    const lanes correction = lane_select(in_range, product.low, lane_splat(0));
    const lane_exponential parts = lane_exp_parts(product.high, correction);
    return lane_scale(1 + parts.excess, parts.exponent);
}

LANE_FUNCTION lanes lane_pow(lanes x, lanes y)
{
    const lanes whole = lane_floor(y);
    const lane_mask is_whole = whole == y;
    const lane_mask is_even = 2 * lane_floor(0.5F * whole) == y;
    const lane_mask is_imaginary = lane_not(is_whole) & (x < 0) & lane_isfinite(x);

    const lanes size = lane_pow_of_size(lane_abs(x), y);
    const lanes real = lane_select(is_whole & lane_not(is_even), lane_flip_sign(size, x), size);
    const lanes result = lane_select(is_imaginary, LANE_NAN, real);
    return lane_select((x == 1) | (y == 0), lane_splat(1), result);
}

/* Newton's step, which doubles the correct digits. */
LANE_FUNCTION lanes lane_refine_cbrt(lanes root, lanes cube)
{
    return root + (cube / (root * root) - root) * LANE_BY_TYPE(1.0F / 3, 1.0 / 3);
}

LANE_FUNCTION lanes lane_cbrt(lanes x)
{
    const lane_parts parts = lane_take_apart(lane_abs(x));
    const lanes third = lane_nearest(parts.exponent * (1.0F / 3));
    const lanes spare = parts.exponent - 3 * third;
    const lanes cube = parts.mantissa * lane_power_of_two(spare);

    /* The parabola through 2^(spare / 3) at the three values that `spare` takes: -1, 0 and 1. */
    const lanes spare_root = 1 + spare * (0.23311026F + spare * 0.026810788F);
    lanes root = lane_refine_cbrt(lane_cbrt_series(parts.mantissa) * spare_root, cube);
#if LANE_BYTES == 8
    root = lane_refine_cbrt(root, cube);
#endif
    const lanes result = lane_flip_sign(root * lane_power_of_two(third), x);
    return lane_select(lane_isfinite(x) & (x != 0), result, x);
}

#endif
