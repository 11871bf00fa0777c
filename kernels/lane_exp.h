/* Exponentials and hyperbolic functions. */
#ifndef POINTCELL_LANE_EXP_H
#define POINTCELL_LANE_EXP_H

#include "kernels/lane_exponent.h"
#include "kernels/lane_series.h"

/* Beyond this, exp() and exp2() have overflowed or vanished, yet lane_scale() still works. */
#define LANE_EXP_LIMIT LANE_BY_TYPE(160.0F, 1100.0)

/* Beyond this, exp(-x) is lost in the rounding of exp(x), which is far from overflow. */
#define LANE_HYPERBOLIC_LIMIT 20

/* (1 + excess) 2^exponent. The excess keeps the digits that adding 1 would lose. */
typedef struct lane_exponential {
    lanes excess;
    lanes exponent;
} lane_exponential;

/* A NaN stays as it is. */
LANE_FUNCTION lanes lane_limit(lanes x, lane_scalar limit)
{
    return lane_select(lane_abs(x) > limit, lane_flip_sign(lane_splat(limit), x), x);
}

/* exp(r) - 1, for |r| up to ln(2) / 2. */
LANE_FUNCTION lanes lane_exp_excess(lanes r)
{
    return r + r * r * lane_exp_series(r);
}

/* exp(x + correction), for a correction that is lost in the rounding of x, or nearly. */
LANE_FUNCTION lane_exponential lane_exp_parts(lanes x, lanes correction)
{
    const lanes limited = lane_limit(x, LANE_EXP_LIMIT);
    const lanes n = lane_nearest(limited * LANE_LOG2_E);
    const lanes rest = (limited - n * LANE_LN2_HIGH) - (n * LANE_LN2_LOW - correction);

    lane_exponential parts;
    parts.excess = lane_exp_excess(rest);
    parts.exponent = n;
    return parts;
}

LANE_FUNCTION lanes lane_exp(lanes x)
{
    const lane_exponential parts = lane_exp_parts(x, lane_splat(0));
    return lane_scale(1 + parts.excess, parts.exponent);
}

LANE_FUNCTION lanes lane_exp2(lanes x)
{
    const lanes limited = lane_limit(x, LANE_EXP_LIMIT);
    const lanes n = lane_nearest(limited);
    const lanes rest = (limited - n) * (LANE_LN2_HIGH + LANE_LN2_LOW);
    return lane_scale(1 + lane_exp_excess(rest), n);
}

/* exp(x) / 2, which is finite a little further than exp(x). */
LANE_FUNCTION lanes lane_half_exp(lanes x)
{
    const lane_exponential parts = lane_exp_parts(x, lane_splat(0));
    return lane_scale(1 + parts.excess, parts.exponent - 1);
}

/* exp(x) - 1, for x from 0 to twice LANE_HYPERBOLIC_LIMIT. */
LANE_FUNCTION lanes lane_exp_minus_one(lanes x)
{
    const lane_exponential parts = lane_exp_parts(x, lane_splat(0));
    const lanes power = lane_power_of_two(parts.exponent);
    return power * parts.excess + (power - 1);
}

LANE_FUNCTION lanes lane_cosh(lanes x)
{
    const lanes rising = lane_half_exp(lane_abs(x));
    return rising + 0.25F / rising;
}

LANE_FUNCTION lanes lane_sinh(lanes x)
{
    const lanes size = lane_abs(x);
    const lanes rise = lane_exp_minus_one(size);
    const lanes moderate = 0.5F * (rise + rise / (rise + 1));
    const lanes result = lane_select(size < LANE_HYPERBOLIC_LIMIT, moderate, lane_half_exp(size));
    return lane_flip_sign(result, x);
}

LANE_FUNCTION lanes lane_tanh(lanes x)
{
    const lanes rise = lane_exp_minus_one(2 * lane_limit(lane_abs(x), LANE_HYPERBOLIC_LIMIT));
    return lane_flip_sign(rise / (rise + 2), x);
}

#endif
