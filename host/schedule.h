/* The stages of a registration, from a wide reach on few points to a narrow one on many. */
#ifndef HOST_SCHEDULE_H
#define HOST_SCHEDULE_H

#include "host/pyramid.h"
#include "host/solve.h"

enum { MOST_STAGES = 32 };

/* What the caller asks for in place of a stage's own weights. All zeros asks for nothing. */
struct weighting {
    pcell_robust_kernel kernel;
    double scale; /* 0 for the stage's own, or with a kernel, for one from the residuals. */
    double trim;
    double least_scale; /* Neither the kernel nor the trimming cuts in below it. */
};

struct stage {
    const struct tree_buffers *source;
    const struct tree_buffers *target;
    enum step_metric metric;
    const struct objective *objective; /* Unless it is NULL, its residuals replace the metric's. */
    double steepness; /* How many times a length those residuals are, or 0 if they are one. */
    struct freedom freedom;
    double spacing; /* Of the target's points. */
    bool holds_scale;
    double max_distance;
    double robust_scale;    /* 0 where every pair counts alike. */
    double normal_variance; /* By how much GICP lets two normals disagree, beyond the usual. */
    struct weighting weighting;
    struct shading shading;
    double translation_tolerance;
    double rotation_tolerance;
    unsigned most_iterations;
};

struct schedule {
    size_t count;
    struct stage stages[MOST_STAGES];
    struct stage review; /* For judging a pose: its scales come from the spacing alone. */
    bool is_classic;     /* The caller has asked for one plain stage and nothing more. */
};

static inline const struct stage *schedule_last(const struct schedule *schedule)
{
    return &schedule->stages[schedule->count - 1];
}

/* The residual of a pair that is this far off. */
static inline double stage_residual_at(const struct stage *stage, double length)
{
    return stage->objective && stage->steepness > 0 ? stage->steepness * length : length;
}

/* An objective that reads normals stands for the planes, so that the pairs which it leaves out have
 * no say in judging a pose either. */
static inline void stage_measure_by(struct stage *stage, enum step_metric metric)
{
    if (stage->objective && stage->metric != METRIC_POINT && metric == METRIC_PLANE)
        return;
    stage->metric = metric;
    stage->objective = NULL;
}

/* The stage with its own weights, and the point-to-plane metric if its target has normals. That is
 * the one to compare poses by: GICP forgives a pair whose normals disagree, and point-to-point sees
 * the sampling. Colour, which includes it, stays. */
static inline struct stage stage_by_planes(const struct stage *stage)
{
    struct stage by_planes = *stage;
    by_planes.weighting = (struct weighting){0};
    if (stage->target->normals && stage->metric != METRIC_COLOR) {
        stage_measure_by(&by_planes, METRIC_PLANE);
        by_planes.freedom.least_evidence = USUAL_LEAST_EVIDENCE;
    }
    return by_planes;
}

/* The stage with these directions held, which must outlive it, and the others free. */
static inline struct stage stage_holding(const struct stage *stage, const struct basis *held)
{
    struct stage holding = *stage;
    holding.freedom = (struct freedom){.held = held};
    return holding;
}

enum step_metric metric_of_method(pcell_method method);

/* Both pyramids have at least one level. The last stage is on level 0. */
void schedule_plan(const struct pyramid *source, const struct pyramid *target,
                   const pcell_registration_options *options, struct schedule *schedule);

/* Gives every stage an objective, which must outlive them. */
void schedule_use(struct schedule *schedule, const struct objective *objective);

/* Of the radius. A global start is close, and a wider reach would only drag it away. */
static const double GLOBAL_REACH = 0.125;

#endif
