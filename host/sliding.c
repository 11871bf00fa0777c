#include "host/sliding.h"

#include "host/wary_normals.h"
#include "support/error.h"

/* Rings fake a stiffness of up to about this. Scenes with walls on all sides have 0.1 or more. */
static const double DOUBTFUL_STIFFNESS = 0.05;

/* A second opinion overstates its noise, so less of its evidence is needed. */
static const double LEAST_WARY_EVIDENCE = 0.5;

enum { PUSH_SPACINGS = 2, SETTLING_ITERATIONS = 3 };

/* A push that leaves fewer of the points within a spacing of the target took them off curves. */
static const double LEAST_SHARE_KEPT = 0.75;

/* A pose, and the same one pushed along a direction. */
struct push {
    const struct fitter *fitter;
    struct stage stage; /* Holds that direction. */
    struct fit rest;
    struct fit pushed;
};

bool may_slide(const struct solution *solution)
{
    return solution->weak.count > 0 || solution->least_stiffness < DOUBTFUL_STIFFNESS;
}

static pcell_status measure(struct push *push, enum step_metric metric)
{
    stage_measure_by(&push->stage, metric);
    TRY(fit_evaluate(push->fitter, &push->stage, &push->rest));
    return fit_evaluate(push->fitter, &push->stage, &push->pushed);
}

/* Starts from a `rest` that is evaluated by planes. */
static pcell_status surfaces_resist(struct push push, bool *resist)
{
    *resist = false;
    TRY(fit_evaluate(push.fitter, &push.stage, &push.pushed));
    if (!fit_is_clearly_worse(&push.pushed, &push.rest))
        return PCELL_OK;

    /* The other directions may give way, or a mix of a free and a fixed one would seem fixed. */
    struct fitter settler = *push.fitter;
    settler.iterations_left = SETTLING_ITERATIONS;
    TRY(fit_improve(&settler, &push.stage, &push.pushed));
    TRY(fit_evaluate(push.fitter, &push.stage, &push.pushed));
    if (!fit_is_clearly_worse(&push.pushed, &push.rest))
        return PCELL_OK;

    /* A small feature hardly changes how far points are from their matches. If that grows too,
     * it is the scanner's pattern that resists, and that travels with the scanner. */
    TRY(measure(&push, METRIC_POINT));
    *resist = !fit_is_clearly_worse(&push.pushed, &push.rest);
    return PCELL_OK;
}

/* The walls of a 2-D scan have no normals that face across them, but they do hold points. */
static pcell_status curves_resist(struct push push, bool *resist)
{
    push.stage.max_distance = push.stage.spacing;
    TRY(measure(&push, METRIC_POINT));
    *resist = push.pushed.sums[SUM_PAIRS] < LEAST_SHARE_KEPT * push.rest.sums[SUM_PAIRS];
    return PCELL_OK;
}

static pcell_status resists_both_ways(const struct fitter *fitter, const struct stage *stage,
                                      const struct fit *rest, const double direction[MOTIONS],
                                      bool *resists)
{
    struct basis held = {0};
    basis_add(&held, direction, 1);
    struct push push = {.fitter = fitter, .stage = stage_holding(stage, &held), .rest = *rest};
    stage_measure_by(&push.stage, METRIC_PLANE);

    *resists = true;
    for (int sign = 1; sign >= -1 && *resists; sign -= 2) {
        double step[MOTIONS];
        for (int i = 0; i < MOTIONS; i++)
            step[i] = sign * PUSH_SPACINGS * stage->spacing * direction[i];
        push.pushed.pose = rest->pose;
        locks_advance(&fitter->locks, &push.pushed.pose, step);
        TRY(surfaces_resist(push, resists));
        if (!*resists && stage->metric == METRIC_POINT)
            TRY(curves_resist(push, resists));
    }
    return PCELL_OK;
}

/* Adds the directions that would be weak too, but for normals that do not hold up. */
static pcell_status add_unconfirmed(const struct fitter *fitter, const struct stage *by_planes,
                                    const struct pose *pose, struct basis *suspects)
{
    struct tree_buffers wary;
    TRY(wary_normals_view(fitter->lease, fitter->target, &wary));
    struct stage stage = *by_planes;
    stage.target = &wary;
    stage.freedom = (struct freedom){.held = suspects, .least_evidence = LEAST_WARY_EVIDENCE};
    struct fit second = {.pose = *pose};
    TRY(fit_evaluate(fitter, &stage, &second));

    for (int i = suspects->count; i < second.solution.weak.count; i++)
        basis_add(suspects, second.solution.weak.vectors[i], 1);
    return PCELL_OK;
}

static pcell_status find_sliding_of_shape(const struct fitter *fitter, const struct stage *stage,
                                          const struct pose *pose, struct basis *sliding)
{
    const struct stage by_planes = stage_by_planes(stage);
    struct fit rest = {.pose = *pose};
    TRY(fit_evaluate(fitter, &by_planes, &rest));
    if (!fit_has_pairs(&rest))
        return PCELL_OK;
    struct basis suspects = rest.solution.weak;
    if (rest.solution.least_stiffness < DOUBTFUL_STIFFNESS)
        TRY(add_unconfirmed(fitter, &by_planes, pose, &suspects));

    sliding->count = 0;
    for (int i = 0; i < suspects.count; i++) {
        bool resists = false;
        TRY(resists_both_ways(fitter, stage, &rest, suspects.vectors[i], &resists));
        if (!resists)
            basis_add(sliding, suspects.vectors[i], 1);
    }
    return PCELL_OK;
}

/* Keeps the directions that the colours, by themselves, give no evidence of. */
static pcell_status keep_unpainted(const struct fitter *fitter, const struct stage *stage,
                                   const struct pose *pose, struct basis *sliding)
{
    struct stage colorless = *stage;
    colorless.shading.trust = 0;
    struct fit of_shape = {.pose = *pose};
    struct fit of_color = {.pose = *pose};
    TRY(fit_evaluate(fitter, &colorless, &of_shape));
    TRY(fit_evaluate(fitter, stage, &of_color));
    if (!fit_has_pairs(&of_color))
        return PCELL_OK;
    for (int i = 0; i < SUM_COUNT; i++)
        of_color.sums[i] -= i == SUM_WEIGHT ? 0 : of_shape.sums[i];

    const struct matrix7 evidence = unpack_evidence(of_color.sums);
    struct basis suspects = *sliding;
    double values[MOTIONS];
    basis_diagonalize(&suspects, &evidence, values);
    sliding->count = 0;
    for (int i = 0; i < suspects.count; i++)
        if (values[i] <= LEAST_WARY_EVIDENCE)
            basis_add(sliding, suspects.vectors[i], 1);
    return PCELL_OK;
}

/* A gradient that is only noise fades in a wider neighbourhood. */
static pcell_status ask_wide_colors(const struct fitter *fitter, const struct stage *stage,
                                    const struct pose *pose, struct basis *sliding)
{
    struct tree_buffers wide = *stage->target;
    wide.normals = wide.shades = NULL;
    struct stage on_wide = *stage;
    on_wide.target = &wide;
    pcell_status status = index_add_shades(fitter->lease, &wide, wide_neighbors(fitter->target));
    if (status == PCELL_OK)
        status = keep_unpainted(fitter, &on_wide, pose, sliding);
    pcell_buffer_free(wide.normals);
    pcell_buffer_free(wide.shades);
    return status;
}

pcell_status find_sliding(const struct fitter *fitter, const struct stage *stage,
                          const struct pose *pose, struct basis *sliding)
{
    if (stage->metric != METRIC_COLOR)
        return find_sliding_of_shape(fitter, stage, pose, sliding);
    struct stage by_shape = *stage;
    by_shape.metric = METRIC_PLANE;
    TRY(find_sliding_of_shape(fitter, &by_shape, pose, sliding));
    return sliding->count > 0 ? ask_wide_colors(fitter, stage, pose, sliding) : PCELL_OK;
}
