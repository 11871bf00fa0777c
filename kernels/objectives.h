/* What ICP minimises: the sum over the pairs of weight(r2) * r2, where r2 = e' M e, e runs from
 * the moved source point to its match, and the metric gives M. Colour adds a second term to r2. */
#ifndef KERNELS_OBJECTIVES_H
#define KERNELS_OBJECTIVES_H

#include "kernels/parameters.h"
#include "kernels/vector3.h"

/* Everything is in the target's frame. */
struct pair {
    vec3 lever; /* From the source's origin to the point. */
    vec3 error;
    vec3 source_normal;
    vec3 target_normal;
    vfloat target_noise;
    vec3 gradient;      /* Of the target's brightness. */
    vfloat brightening; /* From the match to the source point. */
};

/* r2 near the present pose: for a further motion m, it is r2 - 2 pull' m + m' stiffness m. */
struct residual {
    vfloat squared;
    vec3 pull;
    sym3 stiffness;
};

INLINE vec3 turned_normal(const struct step_settings *settings, vec3 normal)
{
    const vec3 turned = vec3_turn(settings->rotation, normal);
    const float shrinking = settings->inverse_pose_scale;
    return shrinking > 0 ? vec3_scale(turned, vsplat(shrinking)) : turned;
}

INLINE sym3 point_metric(const struct pair *pair)
{
    (void)pair;
    return sym3_diagonal(vsplat(1));
}

INLINE sym3 plane_metric(const struct pair *pair)
{
    return sym3_outer(pair->target_normal, pair->target_normal);
}

#define GICP_THINNESS 1e-3F

/* Each point has the covariance I - (1 - e) n n', and M is the inverse of their sum, by
 * Woodbury's identity. It is scaled by 2e, which makes r2 a squared distance between planes.
 * `tolerance` thickens the planes, without adding to the pull along them. */
INLINE sym3 gicp_metric(const struct pair *pair, float tolerance)
{
    const float thinness = GICP_THINNESS + tolerance;
    const float flat = 1 - thinness;
    const vec3 a = pair->source_normal;
    const vec3 b = pair->target_normal;

    const vfloat own = vsplat(1 + thinness);
    const vfloat shared = flat * vec3_dot(a, b);
    const vfloat scale = thinness * flat / (own * own - shared * shared);
    const vec3 with_a = vec3_add(vec3_scale(a, own * scale), vec3_scale(b, shared * scale));
    const vec3 with_b = vec3_add(vec3_scale(b, own * scale), vec3_scale(a, shared * scale));
    const sym3 planes = sym3_add(sym3_outer(a, with_a), sym3_outer(b, with_b));
    return sym3_add(planes, sym3_diagonal(vsplat(GICP_THINNESS)));
}

INLINE sym3 metric_of(uint32_t kind, const struct pair *pair, const struct step_settings *settings)
{
    if (kind == METRIC_GICP)
        return gicp_metric(pair, settings->normal_variance);
    return kind == METRIC_POINT ? point_metric(pair) : plane_metric(pair);
}

/* The target's brightness is carried along its gradient to where the source point lies. */
INLINE void add_color(struct residual *residual, const struct pair *pair, float color_weight)
{
    const vfloat excess = pair->brightening + vec3_dot(pair->gradient, pair->error);
    const vec3 weighted = vec3_scale(pair->gradient, vsplat(color_weight));
    residual->squared += color_weight * excess * excess;
    residual->pull = vec3_add(residual->pull, vec3_scale(weighted, excess));
    residual->stiffness = sym3_add(residual->stiffness, sym3_outer(weighted, pair->gradient));
}

INLINE struct residual residual_of(uint32_t kind, const struct pair *pair,
                                   const struct step_settings *settings)
{
    struct residual residual;
    residual.stiffness = metric_of(kind, pair, settings);
    residual.pull = sym3_apply(residual.stiffness, pair->error);
    residual.squared = vmax(vec3_dot(pair->error, residual.pull), vsplat(0));
    if (kind == METRIC_PLANE) {
        const vfloat height = vec3_dot(pair->error, pair->target_normal);
        residual.squared = height * height;
    }
    if (kind == METRIC_COLOR)
        add_color(&residual, pair, settings->color_weight);
    return residual;
}

/* Each weight takes the squared residual, in units of the robust scale. */
INLINE vfloat cauchy_weight(vfloat scaled2)
{
    return 1 / (1 + scaled2);
}

INLINE vfloat geman_mcclure_weight(vfloat scaled2)
{
    const vfloat root = cauchy_weight(scaled2);
    return root * root;
}

INLINE vfloat huber_weight(vfloat scaled2)
{
    return 1 / vsqrt(vmax(scaled2, vsplat(1)));
}

INLINE vfloat tukey_weight(vfloat scaled2)
{
    const vfloat root = vmax(1 - scaled2, vsplat(0));
    return root * root;
}

INLINE vfloat robust_weight(uint32_t kind, vfloat scaled2)
{
    switch (kind) {
    case WEIGHT_GEMAN_MCCLURE:
        return geman_mcclure_weight(scaled2);
    case WEIGHT_HUBER:
        return huber_weight(scaled2);
    case WEIGHT_CAUCHY:
        return cauchy_weight(scaled2);
    case WEIGHT_TUKEY:
        return tukey_weight(scaled2);
    default:
        return vsplat(1);
    }
}

INLINE vfloat weight_of(const struct step_settings *settings, vfloat residual2)
{
    const vfloat weight =
        robust_weight(settings->weight, residual2 * settings->inverse_squared_scale);
    const vmask is_trimmed = vless(vsplat(1), residual2 * settings->inverse_squared_cut);
    return vselect(is_trimmed, vsplat(0), weight);
}

#endif
