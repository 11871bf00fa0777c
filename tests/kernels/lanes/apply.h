/* One build of every function. Define LANE_BYTES, LANE_COUNT, and APPLY as the name to give it. */
#include "kernels/lane_math.h"
#include "tests/kernels/lanes/functions.h"

LANE_FUNCTION lanes apply_once(uint32_t function, lanes x, lanes y)
{
    switch (function) {
    case ACOS:
        return lane_acos(x);
    case ASIN:
        return lane_asin(x);
    case ATAN:
        return lane_atan(x);
    case ATAN2:
        return lane_atan2(x, y);
    case CBRT:
        return lane_cbrt(x);
    case CEIL:
        return lane_ceil(x);
    case COS:
        return lane_cos(x);
    case COSH:
        return lane_cosh(x);
    case EXP:
        return lane_exp(x);
    case EXP2:
        return lane_exp2(x);
    case FLOOR:
        return lane_floor(x);
    case LOG:
        return lane_log(x);
    case LOG2:
        return lane_log2(x);
    case POW:
        return lane_pow(x, y);
    case SIN:
        return lane_sin(x);
    case SINH:
        return lane_sinh(x);
    case SQRT:
        return lane_sqrt(x);
    case TAN:
        return lane_tan(x);
    default:
        return lane_tanh(x);
    }
}

#ifdef PCELL_GPU

PCELL_KERNEL void APPLY(pcell_share share, uint32_t function, PCELL_GLOBAL const lanes *all_x,
                        PCELL_GLOBAL const lanes *all_y, PCELL_GLOBAL lanes *all_results)
{
    PCELL_GLOBAL const lanes *x = PCELL_PART(const lanes, share, 0, all_x);
    PCELL_GLOBAL const lanes *y = PCELL_PART(const lanes, share, 1, all_y);
    PCELL_GLOBAL lanes *results = PCELL_PART(lanes, share, 2, all_results);
    for (uint32_t i = pcell_thread(); i < pcell_count(share); i += pcell_threads())
        results[i] = apply_once(function, x[i], y[i]);
}

#else

#include <string.h>

void APPLY(enum function function, size_t count, const void *x, const void *y, void *results)
{
    for (size_t i = 0; i < count; i += LANE_COUNT) {
        lanes first;
        lanes second;
        memcpy(&first, (const lane_scalar *)x + i, sizeof first);
        memcpy(&second, (const lane_scalar *)y + i, sizeof second);
        const lanes result = apply_once(function, first, second);
        memcpy((lane_scalar *)results + i, &result, sizeof result);
    }
}

#endif
