/* The functions of <math.h>, in lanes:
 *
 *     lane_ceil  lane_floor
 *     lane_exp   lane_exp2   lane_cosh  lane_sinh  lane_tanh
 *     lane_log   lane_log2   lane_pow   lane_cbrt
 *     lane_cos   lane_sin    lane_tan
 *     lane_acos  lane_asin   lane_atan  lane_atan2
 *
 * They use only arithmetic that IEEE 754 defines to the bit, so every processor gives the same
 * result, but for the sign and payload of a NaN. The compiler must neither fuse nor reorder it.
 *
 * Their errors, in units in the last place, for float and double alike:
 *
 *     0     ceil floor
 *     1.5   atan cbrt exp exp2 log
 *     2     atan2 cos cosh log2 pow sin
 *     3     acos asin sinh tanh
 *     4     tan
 *
 * These bounds are measured, not proved. Zeros, subnormals, infinities and NaN are treated as in
 * C99, but errno is never set. The one exception: the sine, cosine and tangent of an angle beyond
 * 2^20 in float, or 2^44 in double, are NaN. */
#ifndef POINTCELL_LANE_MATH_H
#define POINTCELL_LANE_MATH_H

#include "kernels/lane_arc.h"
#include "kernels/lane_exp.h"
#include "kernels/lane_log.h"
#include "kernels/lane_power.h"
#include "kernels/lane_round.h"
#include "kernels/lane_trig.h"

#endif
