/* The matcher's outputs, worked out in the plainest way. */
#include "tests/compat/cvcuda/calls.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

struct candidate {
    int64_t index;
    double distance;
};

static int64_t stated_size(const struct call *call, int side, int64_t sample)
{
    const struct array *sizes = &call->arrays[NUM_SET1 + side];
    if (!sizes->buffer)
        return call->arrays[SET1 + side].data.shape[1];
    return (int64_t)array_get(sizes, sample, 0, 0);
}

static int64_t used_size(const struct call *call, int side, int64_t sample)
{
    const int64_t stated = stated_size(call, side, sample);
    return MAX(0, MIN(stated, call->arrays[SET1 + side].data.shape[1]));
}

static double distance(const struct call *call, int64_t sample, int side, int64_t point,
                       int64_t other)
{
    double sum = 0;
    for (int64_t d = 0; d < call->arrays[SET1].data.shape[2]; d++) {
        const double a = array_get(&call->arrays[SET1 + side], sample, point, d);
        const double b = array_get(&call->arrays[SET2 - side], sample, other, d);
        if (call->norm == NVCV_NORM_HAMMING)
            sum += __builtin_popcount((uint32_t)a ^ (uint32_t)b);
        else
            sum += call->norm == NVCV_NORM_L1 ? fabs(a - b) : (a - b) * (a - b);
    }
    return sum;
}

/* The other side's nearest points, in order. L2 is still squared. NaN is never near. */
static void find_nearest(const struct call *call, int64_t sample, int side, int64_t point,
                         struct candidate *nearest)
{
    for (int rank = 0; rank < call->k; rank++)
        nearest[rank] = (struct candidate){-1, FLT_MAX};
    for (int64_t other = 0; other < used_size(call, 1 - side, sample); other++) {
        const struct candidate candidate = {other, distance(call, sample, side, point, other)};
        for (int rank = call->k - 1; rank >= 0 && candidate.distance < nearest[rank].distance;
             rank--) {
            nearest[rank + 1] = nearest[rank];
            nearest[rank] = candidate;
        }
    }
}

static bool is_mutual(const struct call *call, int64_t sample, int64_t point, int64_t match)
{
    struct candidate back[2] = {{-1, 0}};
    if (match >= 0)
        find_nearest(call, sample, 1, match, back);
    return back[0].index == point;
}

static void write_slot(struct call *call, int64_t sample, int64_t slot, int64_t point,
                       struct candidate match)
{
    if (slot >= call->arrays[MATCHES].data.shape[1])
        return;
    array_set(&call->arrays[MATCHES], sample, slot, 0, (double)point);
    array_set(&call->arrays[MATCHES], sample, slot, 1, (double)match.index);
    if (call->arrays[DISTANCES].buffer)
        array_set(&call->arrays[DISTANCES], sample, slot, 0,
                  call->norm == NVCV_NORM_L2 ? sqrt(match.distance) : match.distance);
}

static void match_sample(struct call *call, int64_t sample)
{
    int64_t count = 0;
    for (int64_t point = 0; point < used_size(call, 0, sample); point++) {
        struct candidate nearest[64 + 1] = {0};
        find_nearest(call, sample, 0, point, nearest);
        if (call->cross_check && !is_mutual(call, sample, point, nearest[0].index))
            continue;
        for (int rank = 0; rank < call->k; rank++)
            write_slot(call, sample, count++, point, nearest[rank]);
    }
    if (!call->cross_check)
        count = stated_size(call, 0, sample) * call->k;
    if (call->arrays[NUM_MATCHES].buffer)
        array_set(&call->arrays[NUM_MATCHES], sample, 0, 0, (double)MIN(count, INT32_MAX));
}

void assert_like_brute_force(const struct call *call)
{
    struct call expected = *call;
    for (int role = MATCHES; role < ROLES; role++)
        expected.arrays[role] = array_blank_like(&call->arrays[role]);
    for (int64_t sample = 0; sample < call->arrays[SET1].data.shape[0]; sample++)
        match_sample(&expected, sample);

    for (int role = MATCHES; role < ROLES; role++) {
        const struct array *got = &call->arrays[role];
        if (got->buffer)
            ck_assert_mem_eq(got->buffer, expected.arrays[role].buffer, got->bytes);
        array_free(&expected.arrays[role]);
    }
}
