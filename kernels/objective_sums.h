/* What one pair adds to the sums of an ICP step, from the outputs of a compiled objective. */
#ifndef KERNELS_OBJECTIVE_SUMS_H
#define KERNELS_OBJECTIVE_SUMS_H

#include "kernels/objective_layout.h"
#include "kernels/pair_sums.h"

/* A segment's sum of this many squares is still finite. */
#define LARGEST_SQUARE 1e35F

/* One number is `stride` after the other. */
struct outputs {
    const float *residuals;
    const float *rows;
    uint32_t count;
    uint32_t stride;
};

INLINE vec3 row_part(const float *first, uint32_t stride)
{
    return (vec3){vload(first), vload(first + stride), vload(first + 2 * stride)};
}

INLINE struct row row_at(const struct outputs *outputs, uint32_t index)
{
    const uint32_t stride = outputs->stride;
    const float *first = outputs->rows + index * ROW_LENGTH * stride;
    return (struct row){
        vload(outputs->residuals + index * stride),
        row_part(first + ROW_TURN * stride, stride),
        row_part(first + ROW_SHIFT * stride, stride),
        vload(first + ROW_GROWTH * stride),
    };
}

INLINE struct row row_where(vmask mask, struct row row)
{
    const vfloat zero = vsplat(0);
    return (struct row){vselect(mask, row.residual, zero), vec3_where(mask, row.turn),
                        vec3_where(mask, row.shift), vselect(mask, row.growth, zero)};
}

/* A pair counts only if all its outputs are finite, and small enough to be summed. */
struct misfit {
    vmask counts;
    vfloat squared; /* 0 where it does not. */
    vmask pulls;    /* Some derivative is not 0. */
};

INLINE struct misfit misfit_of(const struct outputs *outputs, vmask paired)
{
    vfloat squared = vsplat(0);
    vfloat slopes = vsplat(0);
    for (uint32_t i = 0; i < outputs->count; i++) {
        const struct row row = row_at(outputs, i);
        squared += row.residual * row.residual;
        slopes += squared_length(row.turn) + squared_length(row.shift) + row.growth * row.growth;
    }
    const vmask counts = paired & vless(squared + slopes, vsplat(LARGEST_SQUARE));
    return (struct misfit){counts, vselect(counts, squared, vsplat(0)), vless(vsplat(0), slopes)};
}

/* A GPU's thread adds up its pair's rows before they join the others, so this does too. */
INLINE void add_rows(vfloat *sums, const struct outputs *outputs, vmask counts, vfloat weight,
                     const struct step_settings *settings)
{
    vfloat terms[SUM_COUNT];
    UNROLL
    for (int i = 0; i < SUM_EVIDENCE; i++)
        terms[i] = vsplat(0);
    UNROLL
    for (int i = SUM_GROWTH_HESSIAN; i < SUM_COUNT; i++)
        terms[i] = vsplat(0);
    for (uint32_t i = 0; i < outputs->count; i++)
        add_row(terms, row_where(counts, row_at(outputs, i)), weight, settings);
    UNROLL
    for (int i = 0; i < SUM_EVIDENCE; i++)
        sums[i] += terms[i];
    for (uint32_t i = SUM_GROWTH_HESSIAN; i < step_width(settings); i++)
        sums[i] += terms[i];
}

INLINE void add_objective(vfloat *sums, const struct pair *pair, vmask paired,
                          const struct step_settings *settings, const struct outputs *outputs)
{
    const struct misfit misfit = misfit_of(outputs, paired);
    const vfloat weight = vselect(misfit.counts, weight_of(settings, misfit.squared), vsplat(0));
    add_rows(sums, outputs, misfit.counts, weight, settings);
    add_evidence(sums, pair, vselect(misfit.pulls, weight, vsplat(0)), settings, METRIC_PLANE);
    add_tallies(sums, pair, paired, weight, misfit.squared);
    sums[SUM_UNDEFINED] += vselect(misfit.counts, vsplat(0), vselect(paired, vsplat(1), vsplat(0)));
}

#endif
