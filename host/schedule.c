#include "host/schedule.h"

#include <limits.h>
#include <math.h>
#include <sys/param.h>

/* A stage pairs points up to its reach apart. This many of its level's points span that. */
enum { SPACINGS_PER_REACH = 3 };

/* A rough stage only has to bring the pose within the next one's reach. */
enum { ROUGH_ITERATIONS = 30 };
static const double ROUGH_TOLERANCE = 0.005; /* Of the reach. */

/* Of the reach. Residuals beyond it soon count for little, which copes with partial overlap. */
static const double ROUGH_ROBUST_SCALE = 0.3;
static const double LAST_ROBUST_SCALE = 0.15;

/* Of the spacing. Point-to-point and trimming creep: their steps understate the way still to go. */
static const double LAST_TOLERANCE = 1e-2;
static const double LAST_CREEPING_TOLERANCE = 1e-3;

/* Classic GICP all but ignores a pair unless its normals agree to a few degrees. That helps the
 * rough stages past a LiDAR's rings, but would leave the last to a depth camera's terraces, which
 * face the camera in any pose. This allows for normals that are each off by 6 degrees. */
static const double NORMAL_VARIANCE = 0.01;

/* Of the radius. At a wider reach, shrinking is an easier way to fit than turning. */
static const double WIDEST_SCALING_REACH = 0.3;

/* The coarsest level whose points are close enough together for this reach. */
static size_t level_for(const struct pyramid *source, const struct pyramid *target, double reach)
{
    size_t level = source->level_count - 1;
    while (level > 0 && SPACINGS_PER_REACH * target->levels[level].voxel > reach)
        level--;
    return level;
}

static struct shading shading_for(const struct pyramid_level *level,
                                  const pcell_registration_options *options)
{
    const bool counts = options->color_weight > 0;
    return (struct shading){level->shading.weight * options->color_weight,
                            counts ? level->shading.trust : 0};
}

static struct weighting weighting_for(const pcell_registration_options *options, double least_scale)
{
    return (struct weighting){
        .kernel = options->robust_kernel,
        .scale = options->robust_scale == PCELL_AUTOMATIC ? 0 : options->robust_scale,
        .trim = options->trim,
        .least_scale = least_scale,
    };
}

enum step_metric metric_of_method(pcell_method method)
{
    static const enum step_metric metrics[] = {
        [PCELL_METHOD_GICP] = METRIC_GICP,
        [PCELL_METHOD_PLANE] = METRIC_PLANE,
        [PCELL_METHOD_POINT] = METRIC_POINT,
        [PCELL_METHOD_COLOR] = METRIC_COLOR,
    };
    return metrics[method];
}

static struct stage rough_stage(const struct pyramid *source, const struct pyramid *target,
                                const pcell_registration_options *options, double reach)
{
    const size_t level = level_for(source, target, reach);
    return (struct stage){
        .source = &source->levels[level].tree,
        .target = &target->levels[level].tree,
        .metric = metric_of_method(options->method),
        .freedom.least_evidence = options->method == PCELL_METHOD_POINT ? 0 : USUAL_LEAST_EVIDENCE,
        .spacing = target->levels[level].spacing,
        .holds_scale = reach > WIDEST_SCALING_REACH * MIN(source->radius, target->radius),
        .max_distance = reach,
        .robust_scale = reach * ROUGH_ROBUST_SCALE,
        /* Far from the answer, the large residuals are the ones that lead there. */
        .weighting = weighting_for(options, reach * ROUGH_ROBUST_SCALE),
        .shading = shading_for(&target->levels[level], options),
        .translation_tolerance = reach * ROUGH_TOLERANCE,
        .rotation_tolerance = reach * ROUGH_TOLERANCE / source->radius,
        .most_iterations = ROUGH_ITERATIONS,
    };
}

static struct stage last_stage(const struct pyramid *source, const struct pyramid *target,
                               const pcell_registration_options *options, double reach)
{
    struct stage stage = rough_stage(source, target, options, reach);
    stage.source = &source->levels[0].tree;
    stage.target = &target->levels[0].tree;
    stage.spacing = target->levels[0].spacing;
    stage.holds_scale = false;
    stage.most_iterations = UINT_MAX;
    stage.robust_scale = reach * LAST_ROBUST_SCALE;
    stage.normal_variance = NORMAL_VARIANCE;
    stage.weighting.least_scale = 0;
    stage.shading = shading_for(&target->levels[0], options);

    const bool creeps = options->method == PCELL_METHOD_POINT || options->trim > 0;
    const double share = creeps ? LAST_CREEPING_TOLERANCE : LAST_TOLERANCE;
    stage.translation_tolerance = share * target->levels[0].spacing;
    stage.rotation_tolerance = stage.translation_tolerance / source->radius;
    if (options->translation_tolerance != PCELL_AUTOMATIC)
        stage.translation_tolerance = options->translation_tolerance;
    if (options->rotation_tolerance != PCELL_AUTOMATIC)
        stage.rotation_tolerance = options->rotation_tolerance;
    return stage;
}

void schedule_plan(const struct pyramid *source, const struct pyramid *target,
                   const pcell_registration_options *options, struct schedule *schedule)
{
    const bool has_limit = options->max_distance != PCELL_AUTOMATIC;
    schedule->count = 0;
    double last_reach = SPACINGS_PER_REACH * target->levels[0].spacing;
    schedule->review = last_stage(source, target, options, last_reach);
    schedule->review.robust_scale = target->levels[0].spacing;
    schedule->review.weighting = (struct weighting){0};
    schedule->is_classic = has_limit && options->voxel != PCELL_AUTOMATIC;
    if (schedule->is_classic) {
        schedule->stages[0] = last_stage(source, target, options, options->max_distance);
        schedule->stages[0].normal_variance = 0;
        schedule->stages[schedule->count++].robust_scale = 0;
        return;
    }

    double reach = MIN(source->radius, target->radius);
    if (options->is_global)
        reach *= GLOBAL_REACH;
    if (has_limit) {
        reach = options->max_distance;
        last_reach = MIN(last_reach, reach);
    }
    for (; reach > M_SQRT2 * last_reach && schedule->count < MOST_STAGES - 1; reach /= 2)
        schedule->stages[schedule->count++] = rough_stage(source, target, options, reach);
    schedule->stages[schedule->count++] = last_stage(source, target, options, last_reach);
}

void schedule_use(struct schedule *schedule, const struct objective *objective)
{
    for (size_t i = 0; i < schedule->count; i++)
        schedule->stages[i].objective = objective;
    schedule->review.objective = objective;
}
