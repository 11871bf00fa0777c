/* Inverse trigonometric functions, all as the angle of a point in the plane. */
#ifndef POINTCELL_LANE_ARC_H
#define POINTCELL_LANE_ARC_H

#include "kernels/lane_series.h"

/* pi / 4 as a sum. The first part is short enough for three times it to be exact. */
#define LANE_EIGHTH_HIGH LANE_BY_TYPE(0x1.921fb8p-1F, 0x1.921fb54442d18p-1)
#define LANE_EIGHTH_LOW LANE_BY_TYPE(-0x1.5dde98p-24F, 0x1.1a62633145c07p-55)

/* An angle as a count of eighths of a turn, and the tangent of the rest, from -1/2 to 1/2. */
typedef struct lane_arc {
    lanes eighths;
    lanes tangent;
} lane_arc;

/* The angle of a point with 0 <= y <= x, from the axis or from the diagonal. */
LANE_FUNCTION lane_arc lane_shallow_arc(lanes y, lanes x)
{
    const lane_mask diagonal = (y + y > x) | lane_isinf(y);
    /* Large numbers are halved so that their sum is finite. Small ones might lose a bit. */
    const lanes shrink = lane_select(x > 1, lane_splat(0.5F), lane_splat(1));
    const lanes rise = lane_select(diagonal, shrink * (y - x), y);
    const lanes run = lane_select(diagonal, shrink * y + shrink * x, x);

    lane_arc arc;
    arc.eighths = lane_select(diagonal, lane_splat(1), lane_splat(0));
    /* Two zeros and two infinities have an angle too, but no quotient. */
    arc.tangent = lane_select(y == x, lane_splat(0), rise / run);
    return arc;
}

/* Where `mask` holds, so many eighths minus the angle. */
LANE_FUNCTION lane_arc lane_mirror_arc(lane_mask mask, lane_scalar eighths, lane_arc arc)
{
    arc.eighths = lane_select(mask, eighths - arc.eighths, arc.eighths);
    arc.tangent = lane_select(mask, -arc.tangent, arc.tangent);
    return arc;
}

LANE_FUNCTION lanes lane_radians_of(lane_arc arc)
{
    const lanes z = arc.tangent * arc.tangent;
    const lanes tail = arc.tangent * z * lane_atan_series(z) + arc.eighths * LANE_EIGHTH_LOW;
    return arc.eighths * LANE_EIGHTH_HIGH + (arc.tangent + tail);
}

LANE_FUNCTION lanes lane_atan2(lanes y, lanes x)
{
    const lanes height = lane_abs(y);
    const lanes width = lane_abs(x);
    const lane_mask steep = height > width;
    const lane_mask leftward = lane_flip_sign(lane_splat(1), x) < 0;

    lane_arc arc =
        lane_shallow_arc(lane_select(steep, width, height), lane_select(steep, height, width));
    arc = lane_mirror_arc(steep, 2, arc);
    arc = lane_mirror_arc(leftward, 4, arc);
    return lane_flip_sign(lane_radians_of(arc), y);
}

LANE_FUNCTION lanes lane_atan(lanes x)
{
    return lane_atan2(x, lane_splat(1));
}

/* sqrt(1 - x^2), without cancellation near 1. */
LANE_FUNCTION lanes lane_other_leg(lanes x)
{
    return lane_sqrt((1 - x) * (1 + x));
}

LANE_FUNCTION lanes lane_asin(lanes x)
{
    return lane_atan2(x, lane_other_leg(x));
}

LANE_FUNCTION lanes lane_acos(lanes x)
{
    return lane_atan2(lane_other_leg(x), x);
}

#endif
