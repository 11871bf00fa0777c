#include "compat/cv/totals.h"

#include "compat/cv/operation.h"

typedef double real;
#include "compat/cv/kernels/formulas.h"

static struct operation reduce = {
    .name = "pcell_cv_reduce_any",
    .packed_name = "pcell_cv_reduce",
    .param_bytes = sizeof(struct reduce_params),
    .record_bytes = sizeof(struct reduce_record),
    .for_floats = {VARIANTS(reduce_floats)},
    .for_doubles = {VARIANTS(reduce_doubles)},
    GPU_KERNELS(cv_reductions),
};

static struct operation reduce_difference = {
    .name = "pcell_cv_reduce_difference_any",
    .packed_name = "pcell_cv_reduce_difference",
    .param_bytes = sizeof(struct reduce_params),
    .record_bytes = sizeof(struct reduce_record),
    .for_floats = {VARIANTS(reduce_floats)},
    .for_doubles = {VARIANTS(reduce_doubles)},
    GPU_KERNELS(cv_reductions),
};

static struct operation multiply = {
    .name = "pcell_cv_moments_any",
    .packed_name = "pcell_cv_moments",
    .param_bytes = sizeof(struct moments_params),
    .record_bytes = sizeof(struct moments_record),
    .for_floats = {VARIANTS(moments_floats)},
    .for_doubles = {VARIANTS(moments_doubles)},
    GPU_KERNELS(cv_reductions),
};

static const double NANOSECONDS_PER_TERM = 0.1;

static void gather_totals(const void *block, const void *partial, void *result)
{
    const struct reduce_params *params = block;
    const struct reduce_record *record = partial;
    struct totals *totals = result;
    for (size_t channel = 0; channel < params->channels; channel++) {
        double total = totals->by_channel[channel];
        for (size_t i = channel; i < FOLDED; i += params->channels)
            total = merged(params->term, total, record->totals[i]);
        totals->by_channel[channel] = plain_if_nan(total);
    }
    totals->elements += record->elements;
}

CVStatus find_totals(const struct operands *operands, enum term term, struct totals *totals)
{
    const struct reduce_params params = {term, (uint32_t)operands->first.channels};
    struct job job = {
        .operands.first = grid_flattened(operands->first),
        .operands.second = grid_flattened(operands->second),
        .operands.mask = grid_flattened(operands->mask),
        .range = range_over(&operands->first, NANOSECONDS_PER_TERM),
        .params = &params,
        .gather = gather_totals,
        .result = totals,
    };
    *totals = (struct totals){0};
    return operation_run(operands->second.data ? &reduce_difference : &reduce, &job);
}

CVStatus find_mean(const struct operands *operands, double mean[MOST_CHANNELS])
{
    struct totals sums;
    CV_TRY(find_totals(operands, TERM_VALUE, &sums));
    for (size_t channel = 0; channel < MOST_CHANNELS; channel++)
        mean[channel] = sums.by_channel[channel] / (double)MAX(sums.elements, 1);
    return CV_StsOk;
}

static void gather_moments(const void *block, const void *partial, void *result)
{
    const size_t channels = ((const struct moments_params *)block)->channels;
    const struct moments_record *record = partial;
    double *moments = result;
    for (size_t row = 0; row < channels; row++) {
        for (size_t col = row; col < channels; col++) {
            double total = moments[row * channels + col];
            for (size_t i = row; i < FOLDED; i += channels)
                total += record->by_lag[col - row][i];
            moments[row * channels + col] = plain_if_nan(total);
            moments[col * channels + row] = plain_if_nan(total);
        }
    }
}

CVStatus find_moments(const struct grid *grid, const double *mean, double *moments)
{
    struct moments_params params = {.channels = (uint32_t)grid->channels};
    memcpy(params.mean, mean, grid->channels * sizeof *mean);
    struct job job = {
        .operands.first = grid_flattened(*grid),
        .range = range_over(grid, NANOSECONDS_PER_TERM * (double)grid->channels),
        .params = &params,
        .gather = gather_moments,
        .result = moments,
    };
    memset(moments, 0, grid->channels * grid->channels * sizeof *moments);
    return operation_run(&multiply, &job);
}
