/* The polynomials behind the functions of lane_math.h. Each interpolates the function in its
 * comment at the Chebyshev nodes of its interval. The coefficients come from Python's
 * mpmath.chebyfit(function, interval, terms) at 60 digits, rounded to nearest. */
#ifndef POINTCELL_LANE_SERIES_H
#define POINTCELL_LANE_SERIES_H

#include "kernels/lanes.h"

/* (exp(r) - 1 - r) / r^2, for r from -0.35 to 0.35. */
LANE_FUNCTION lanes lane_exp_series(lanes r)
{
#if LANE_BYTES == 8
    lanes sum = lane_splat(2.0915433598076003e-09);
    sum = sum * r + 2.5106262550879078e-08;
    sum = sum * r + 2.755727183153613e-07;
    sum = sum * r + 2.755725286336732e-06;
    sum = sum * r + 2.480158732699005e-05;
    sum = sum * r + 0.00019841269876840357;
    sum = sum * r + 0.0013888888888883332;
    sum = sum * r + 0.008333333333325551;
    sum = sum * r + 0.04166666666666667;
    sum = sum * r + 0.1666666666666667;
    return sum * r + 0.5;
#else
    lanes sum = lane_splat(0.0001989197F);
    sum = sum * r + 0.0013934532F;
    sum = sum * r + 0.0083333105F;
    sum = sum * r + 0.041666456F;
    sum = sum * r + 0.16666667F;
    return sum * r + 0.5F;
#endif
}

/* (2 atanh(s) - 2 s - 2/3 s^3) / s^5, for z = s^2 from 0 to 0.0295. */
LANE_FUNCTION lanes lane_atanh_series(lanes z)
{
#if LANE_BYTES == 8
    lanes sum = lane_splat(0.11725771221811145);
    sum = sum * z + 0.11705988156500907;
    sum = sum * z + 0.13334813971292003;
    sum = sum * z + 0.15384594791762352;
    sum = sum * z + 0.1818181833699257;
    sum = sum * z + 0.2222222222164882;
    sum = sum * z + 0.2857142857142938;
    return sum * z + 0.4;
#else
    lanes sum = lane_splat(0.23049964F);
    sum = sum * z + 0.28562197F;
    return sum * z + 0.40000015F;
#endif
}

/* The cube root to five digits, for m from 0.7 to 1.42. */
LANE_FUNCTION lanes lane_cbrt_series(lanes m)
{
    lanes sum = lane_splat(-0.036200102F);
    sum = sum * m + 0.2103513F;
    sum = sum * m - 0.52560055F;
    sum = sum * m + 0.8981809F;
    return sum * m + 0.45327583F;
}

/* (sin(r) - r) / r^3, for z = r^2 from 0 to 0.63 in double, or to 0.8 in float. */
LANE_FUNCTION lanes lane_sin_series(lanes z)
{
#if LANE_BYTES == 8
    lanes sum = lane_splat(1.591513837397633e-10);
    sum = sum * z - 2.5051089888500053e-08;
    sum = sum * z + 2.755731589908745e-06;
    sum = sum * z - 0.00019841269836362113;
    sum = sum * z + 0.008333333333330684;
    return sum * z - 0.16666666666666663;
#else
    lanes sum = lane_splat(2.71593e-06F);
    sum = sum * z - 0.00019839284F;
    sum = sum * z + 0.00833333F;
    return sum * z - 0.16666667F;
#endif
}

/* (cos(r) - 1 + r^2 / 2) / r^4, for z = r^2 as above. */
LANE_FUNCTION lanes lane_cos_series(lanes z)
{
#if LANE_BYTES == 8
    lanes sum = lane_splat(-1.1380761312687717e-11);
    sum = sum * z + 2.0876120020701785e-09;
    sum = sum * z - 2.755731714444461e-07;
    sum = sum * z + 2.480158729851767e-05;
    sum = sum * z - 0.001388888888888723;
    return sum * z + 0.041666666666666664;
#else
    lanes sum = lane_splat(2.4473144e-05F);
    sum = sum * z - 0.0013887906F;
    return sum * z + 0.04166666F;
#endif
}

/* (atan(t) - t) / t^3, for z = t^2 from 0 to 0.25. */
LANE_FUNCTION lanes lane_atan_series(lanes z)
{
#if LANE_BYTES == 8
    lanes sum = lane_splat(-0.009215792047089858);
    sum = sum * z + 0.025006503566489507;
    sum = sum * z - 0.03806653672057366;
    sum = sum * z + 0.04628024868570153;
    sum = sum * z - 0.05240099507994713;
    sum = sum * z + 0.05879578429582425;
    sum = sum * z - 0.06666435677235948;
    sum = sum * z + 0.07692294712540285;
    sum = sum * z - 0.09090908620322523;
    sum = sum * z + 0.11111111100917376;
    sum = sum * z - 0.14285714285599188;
    sum = sum * z + 0.19999999999999488;
    return sum * z - 0.3333333333333333;
#else
    lanes sum = lane_splat(0.04225686F);
    sum = sum * z - 0.08235506F;
    sum = sum * z + 0.110068806F;
    sum = sum * z - 0.142798F;
    sum = sum * z + 0.19999875F;
    return sum * z - 0.33333334F;
#endif
}

#endif
