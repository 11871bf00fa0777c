/* What one pair adds to the sums of an ICP step. */
#ifndef KERNELS_PAIR_SUMS_H
#define KERNELS_PAIR_SUMS_H

#include "kernels/objectives.h"

/* No normal is trusted to better than this variance: about 0.4 degrees. */
#define NOISE_FLOOR 5e-5F

INLINE void add_vec3(vfloat *sums, vec3 a)
{
    sums[0] += a.x;
    sums[1] += a.y;
    sums[2] += a.z;
}

INLINE void add_sym3(vfloat *sums, sym3 a)
{
    add_vec3(sums, sym3_x(a));
    add_vec3(sums + 3, (vec3){a.yy, a.yz, a.zz});
}

/* Adds J' M J, where J maps a step (turn, shift) to the motion turn x lever + shift. */
INLINE void add_hessian(vfloat *sums, sym3 metric, vec3 lever)
{
    const vec3 by_x = vec3_cross(lever, sym3_x(metric));
    const vec3 by_y = vec3_cross(lever, sym3_y(metric));
    const vec3 by_z = vec3_cross(lever, sym3_z(metric));
    const vec3 mixed_x = {by_x.x, by_y.x, by_z.x};
    const vec3 mixed_y = {by_x.y, by_y.y, by_z.y};
    const vec3 mixed_z = {by_x.z, by_y.z, by_z.z};
    const vec3 turn_x = vec3_cross(lever, mixed_x);
    const vec3 turn_y = vec3_cross(lever, mixed_y);
    const vec3 turn_z = vec3_cross(lever, mixed_z);

    add_sym3(sums, (sym3){turn_x.x, turn_x.y, turn_x.z, turn_y.y, turn_y.z, turn_z.z});
    add_vec3(sums + 6, mixed_x);
    add_vec3(sums + 9, mixed_y);
    add_vec3(sums + 12, mixed_z);
    add_sym3(sums + 15, metric);
}

/* Adds the row that J' M J gains when a step also moves the point by growth * lever. */
INLINE void add_growth_row(vfloat *sums, sym3 metric, vec3 lever)
{
    const vec3 force = sym3_apply(metric, lever);
    add_vec3(sums, vec3_cross(lever, force));
    add_vec3(sums + 3, force);
    sums[6] += vec3_dot(lever, force);
}

/* The directions in which the target can be told to change, each over its variance. */
INLINE sym3 evidence_of(uint32_t kind, const struct pair *pair, vfloat weight, float color_trust)
{
    const vec3 normal = pair->target_normal;
    const sym3 of_shape =
        sym3_outer(vec3_scale(normal, weight / (pair->target_noise + NOISE_FLOOR)), normal);
    if (kind != METRIC_COLOR)
        return of_shape;
    const vec3 trusted = vec3_scale(pair->gradient, weight * color_trust);
    return sym3_add(of_shape, sym3_outer(trusted, pair->gradient));
}

/* At the match: on a curved surface, a normal taken elsewhere would seem to resist sliding. */
INLINE void add_evidence(vfloat *sums, const struct pair *pair, vfloat weight,
                         const struct step_settings *settings, uint32_t kind)
{
    const vec3 match = vec3_add(pair->lever, pair->error);
    const sym3 evidence = evidence_of(kind, pair, weight, settings->color_trust);
    add_hessian(sums + SUM_EVIDENCE, evidence, match);
    if (step_width(settings) == SUM_COUNT)
        add_growth_row(sums + SUM_GROWTH_EVIDENCE, evidence, match);
}

INLINE void add_tallies(vfloat *sums, const struct pair *pair, vmask paired, vfloat weight,
                        vfloat residual2)
{
    const vec3 weighted_lever = vec3_scale(pair->lever, weight);
    sums[SUM_WEIGHT] += weight;
    add_vec3(sums + SUM_LEVER, weighted_lever);
    add_sym3(sums + SUM_LEVER2, sym3_outer(weighted_lever, pair->lever));
    sums[SUM_RESIDUAL2] += weight * residual2;
    sums[SUM_PAIRS] += vselect(paired, vsplat(1), vsplat(0));
    sums[SUM_DISTANCE2] += squared_length(pair->error);
}

/* One residual, and its derivatives by a step. */
struct row {
    vfloat residual;
    vec3 turn;
    vec3 shift;
    vfloat growth;
};

INLINE void add_row(vfloat *sums, struct row row, vfloat weight,
                    const struct step_settings *settings)
{
    const vec3 turn = vec3_scale(row.turn, weight);
    const vec3 shift = vec3_scale(row.shift, weight);
    add_sym3(sums + SUM_HESSIAN, sym3_outer(turn, row.turn));
    add_vec3(sums + SUM_HESSIAN + 6, vec3_scale(row.shift, turn.x));
    add_vec3(sums + SUM_HESSIAN + 9, vec3_scale(row.shift, turn.y));
    add_vec3(sums + SUM_HESSIAN + 12, vec3_scale(row.shift, turn.z));
    add_sym3(sums + SUM_HESSIAN + 15, sym3_outer(shift, row.shift));
    add_vec3(sums + SUM_GRADIENT, vec3_scale(turn, -row.residual));
    add_vec3(sums + SUM_GRADIENT + 3, vec3_scale(shift, -row.residual));
    if (step_width(settings) < SUM_COUNT)
        return;

    const vfloat growth = row.growth * weight;
    add_vec3(sums + SUM_GROWTH_HESSIAN, vec3_scale(row.turn, growth));
    add_vec3(sums + SUM_GROWTH_HESSIAN + 3, vec3_scale(row.shift, growth));
    sums[SUM_GROWTH_HESSIAN + 6] += growth * row.growth;
    sums[SUM_GROWTH_GRADIENT] -= growth * row.residual;
}

/* It has the very bits that the objective dot(p - q, nq) has. */
INLINE struct row plane_row(const struct pair *pair)
{
    const vec3 normal = pair->target_normal;
    return (struct row){-vec3_dot(pair->error, normal), vec3_cross(pair->lever, normal), normal,
                        vec3_dot(pair->lever, normal)};
}

INLINE void add_quadratic(vfloat *sums, const struct residual *residual, vec3 lever, vfloat weight,
                          const struct step_settings *settings)
{
    const vec3 force = vec3_scale(residual->pull, weight);
    const sym3 stiffness = sym3_scale(residual->stiffness, weight);
    add_hessian(sums + SUM_HESSIAN, stiffness, lever);
    add_vec3(sums + SUM_GRADIENT, vec3_cross(lever, force));
    add_vec3(sums + SUM_GRADIENT + 3, force);
    if (step_width(settings) == SUM_COUNT) {
        add_growth_row(sums + SUM_GROWTH_HESSIAN, stiffness, lever);
        sums[SUM_GROWTH_GRADIENT] += vec3_dot(lever, force);
    }
}

/* `kind` is the settings' metric, given apart so that it can be a constant. */
INLINE void add_pair(vfloat *sums, const struct pair *pair, vmask paired,
                     const struct step_settings *settings, uint32_t kind)
{
    const struct residual residual = residual_of(kind, pair, settings);
    const vfloat weight = vselect(paired, weight_of(settings, residual.squared), vsplat(0));
    if (kind == METRIC_PLANE)
        add_row(sums, plane_row(pair), weight, settings);
    else
        add_quadratic(sums, &residual, pair->lever, weight, settings);
    add_evidence(sums, pair, weight, settings, kind);
    add_tallies(sums, pair, paired, weight, residual.squared);
}

#endif
