/* cvRandArr. */
#include "compat/cv/arrays.h"
#include "compat/cv/operation.h"
#include "compat/cv/originals.h"
#include "support/float_mode.h"

#include <opencv2/core/core_c.h>

static struct operation uniform = {
    .name = "pcell_cv_uniform_any",
    .packed_name = "pcell_cv_uniform",
    .param_bytes = sizeof(struct random_params),
    .for_floats = {VARIANTS(uniform_floats)},
    .for_doubles = {VARIANTS(uniform_doubles)},
    GPU_KERNELS(cv_points),
    .gpu_replies = true,
};

static struct operation normal = {
    .name = "pcell_cv_normal",
    .param_bytes = sizeof(struct random_params),
    .for_floats = {VARIANTS(normal_floats)},
    .for_doubles = {VARIANTS(normal_doubles)},
};

static const double NANOSECONDS_PER_DRAW = 0.5;

static void choose_real_ranges(struct random_params *params, int depth, const double *first,
                               const double *second)
{
    const double per_draw = depth == CV_64F ? 0x1p-64 : 0x1p-32;
    for (size_t channel = 0; channel < params->channels; channel++) {
        params->scale[channel] = MIN(second[channel] - first[channel], DBL_MAX) * per_draw;
        params->offset[channel] = (second[channel] + first[channel]) * 0.5;
    }
}

/* OpenCV rounds by truncating and then correcting. On x86-64, anything out of range truncates to
 * the lowest integer, and the correction wraps. */
static int32_t truncated(double value)
{
    return value > INT32_MIN && value < 0x1p31 ? (int32_t)value : INT32_MIN;
}

static uint32_t rounded_up(double value)
{
    return (uint32_t)truncated(value) + (truncated(value) < value);
}

static uint32_t rounded_down(double value)
{
    return (uint32_t)truncated(value) - (truncated(value) > value);
}

/* OpenCV masks its draws as long as every width is a power of two. From the first channel where one
 * is not it divides, and narrows any range that could overflow. */
static void choose_integer_ranges(struct random_params *params, const double *first,
                                  const double *second)
{
    bool are_powers_of_two = true;
    params->draws_bytes = true;
    for (size_t channel = 0; channel < params->channels; channel++) {
        const double low = second[channel] < first[channel] ? second[channel] : first[channel];
        const double high = first[channel] < second[channel] ? second[channel] : first[channel];
        int32_t lowest = (int32_t)rounded_up(low);
        uint32_t width = rounded_down(high) - (uint32_t)lowest;
        if (width - 1 > INT32_MAX)
            width = 1;

        are_powers_of_two &= high - low <= 0x1p32 && (width & (width - 1)) == 0;
        if (!are_powers_of_two && high - low > INT32_MAX)
            width = 1U << 31;
        if (!are_powers_of_two && low < INT32_MIN / 2)
            lowest = INT32_MIN / 2;
        params->lowest[channel] = lowest;
        params->width[channel] = width;
        /* It compares with a sign, and so takes a width of 2^31 for a small one. */
        params->draws_bytes &= are_powers_of_two && (int32_t)width <= 1 << CHAR_BIT;
    }
}

static struct random_params choose_params(const struct grid *grid, int distribution,
                                          const double *first, const double *second)
{
    struct random_params params = {.channels = (uint32_t)grid->channels};
    const float_mode mode = float_mode_enter();
    if (distribution == CV_RAND_NORMAL) {
        memcpy(params.offset, first, sizeof params.offset);
        memcpy(params.scale, second, sizeof params.scale);
    } else if (grid->depth >= CV_32F) {
        choose_real_ranges(&params, grid->depth, first, second);
    } else {
        choose_integer_ranges(&params, first, second);
    }
    float_mode_leave(mode);
    return params;
}

static CVStatus fill(CvRNG *rng, CvArr *array, int distribution, const double *first,
                     const double *second)
{
    struct grid grid;
    CV_TRY(take_array(array, "the array", &grid));
    CV_TRY(check_channels(&grid, "the array"));

    struct random_params params = choose_params(&grid, distribution, first, second);
    params.state = *rng;
    /* Where draws are bytes, the sequence depends on the gaps between the rows. */
    const bool keeps_rows = params.draws_bytes && !grid_is_packed(&grid);
    struct job job = {
        .operands.output = keeps_rows ? grid : grid_flattened(grid),
        .range = range_over(&grid, NANOSECONDS_PER_DRAW),
        .params = &params,
        .last_answer = *rng,
    };
    if (distribution == CV_RAND_NORMAL)
        job.range.segment_length = job.range.count;
    CV_TRY(operation_run(distribution == CV_RAND_NORMAL ? &normal : &uniform, &job));
    *rng = job.last_answer;
    return CV_StsOk;
}

void cvRandArr(CvRNG *rng, CvArr *array, int distribution, CvScalar first, CvScalar second)
{
    static _Thread_local CvRNG thread_rng = UINT32_MAX;
    /* Where OpenCV is loaded, the thread's generator is the one that it keeps. */
    any_function *original = rng ? NULL : original_of(__func__);
    if (!original) {
        const CVStatus status =
            fill(rng ? rng : &thread_rng, array, distribution, first.val, second.val);
        original = report_or_pass_on(status, __func__);
    }
    if (original)
        AS(cvRandArr, original)(rng, array, distribution, first, second);
}
