/* Sine, cosine and tangent. They do the same work until their last step, so a compiler does it once
 * for those of one angle. */
#ifndef POINTCELL_LANE_TRIG_H
#define POINTCELL_LANE_TRIG_H

#include "kernels/lane_round.h"
#include "kernels/lane_series.h"
#include "kernels/lane_wide.h"

/* An angle of a greater size gives NaN. Neighbouring numbers there are 1/8 of a radian apart in
 * float, and 1/256 in double. */
#define LANE_ANGLE_LIMIT LANE_BY_TYPE(0x1p20F, 0x1p44)

#define LANE_QUARTERS_PER_RADIAN LANE_BY_TYPE(0.63661975F, 0.6366197723675814)

/* pi / 2 as a sum. An angle can be so near to a multiple of it that the first two parts cancel. */
#define LANE_QUARTER_HIGH LANE_BY_TYPE(0x1.921fb6p0F, 0x1.921fb54442d18p0)
#define LANE_QUARTER_MIDDLE LANE_BY_TYPE(-0x1.777a5cp-25F, 0x1.1a62633145c07p-54)
#define LANE_QUARTER_LOW LANE_BY_TYPE(-0x1.ee59dap-50F, -0x1.f1976b7ed8fbcp-110)

/* An angle as a count of quarter turns, and the sine and cosine of what is left. */
typedef struct lane_angle {
    lane_bits quarters;
    lanes sine;
    lanes cosine;
} lane_angle;

LANE_FUNCTION lanes lane_subtract_quarters(lanes x, lanes quarters)
{
    const lane_wide high = lane_exact_product(quarters, lane_splat(LANE_QUARTER_HIGH));
    const lane_wide middle = lane_exact_product(quarters, lane_splat(LANE_QUARTER_MIDDLE));
    const lanes exact_rest = (x - high.high) - high.low;
    return (exact_rest - middle.high) - (middle.low + quarters * LANE_QUARTER_LOW);
}

/* The angle |x|. */
LANE_FUNCTION lane_angle lane_angle_of(lanes x)
{
    const lanes size = lane_select(lane_abs(x) <= LANE_ANGLE_LIMIT, lane_abs(x), LANE_NAN);
    const lanes quarters = size * LANE_QUARTERS_PER_RADIAN;
    const lanes r = lane_subtract_quarters(size, lane_nearest(quarters));
    const lanes z = r * r;

    lane_angle angle;
    angle.quarters = lane_low_bits(quarters);
    angle.sine = r + r * z * lane_sin_series(z);
    angle.cosine = 1 - (0.5F * z - z * z * lane_cos_series(z));
    return angle;
}

/* The sine of the angle, after some more quarter turns. */
LANE_FUNCTION lanes lane_turned_sine(lane_angle angle, lane_scalar_bits more_quarters)
{
    /* As the sign and the top of the exponent, the count's last two bits make 0, 2, -0 or -2. */
    const lanes quadrant = lane_from_bits((angle.quarters + more_quarters) << (8 * LANE_BYTES - 2));
    return lane_flip_sign(lane_select(quadrant == 0, angle.sine, angle.cosine), quadrant);
}

LANE_FUNCTION lanes lane_sin(lanes x)
{
    return lane_flip_sign(lane_turned_sine(lane_angle_of(x), 0), x);
}

LANE_FUNCTION lanes lane_cos(lanes x)
{
    return lane_turned_sine(lane_angle_of(x), 1);
}

LANE_FUNCTION lanes lane_tan(lanes x)
{
    return lane_sin(x) / lane_cos(x);
}

#endif
