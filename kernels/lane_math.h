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
 * Each is within 4 units in the last place, and treats zeros, infinities and NaN as C99 does. The
 * one exception: the sine, cosine and tangent of an angle beyond LANE_ANGLE_LIMIT are NaN. */
#ifndef POINTCELL_LANE_MATH_H
#define POINTCELL_LANE_MATH_H

#include "kernels/lane_arc.h"
#include "kernels/lane_exp.h"
#include "kernels/lane_log.h"
#include "kernels/lane_power.h"
#include "kernels/lane_round.h"
#include "kernels/lane_trig.h"

#endif
