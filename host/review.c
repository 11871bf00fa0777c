#include "host/review.h"

#include "host/sample.h"
#include "host/sliding.h"
#include "support/error.h"

enum { REVIEW_POINTS = 4096 };

/* A feature that would fix a weak direction may lie beyond the last stage's reach. */
enum { PROBE_WIDENING = 3, PROBE_ITERATIONS = 5 };

static struct stage probing_stage(const struct stage *judge, double widening, double most_distance)
{
    struct stage stage = *judge;
    const double reach = widening * judge->max_distance;
    stage.max_distance = reach < most_distance ? reach : most_distance;
    stage.robust_scale *= widening;
    stage.freedom = (struct freedom){0};
    stage.most_iterations = PROBE_ITERATIONS;
    return stage;
}

/* Lets the pose move in its weak directions too, if that makes it clearly better. */
static pcell_status probe(struct fitter *fitter, const struct stage *sampled, double most_distance,
                          struct fit *fit)
{
    const struct stage judge = stage_by_planes(sampled);
    const struct stage wide = probing_stage(&judge, PROBE_WIDENING, most_distance);
    const struct stage narrow = probing_stage(&judge, 1, most_distance);
    struct fit before = *fit;
    struct fit after = *fit;
    TRY(fit_improve(fitter, &wide, &after));
    TRY(fit_improve(fitter, &narrow, &after));
    TRY(fit_evaluate(fitter, &judge, &before));
    TRY(fit_evaluate(fitter, &judge, &after));
    if (fit_is_clearly_worse(&before, &after))
        *fit = after;
    return PCELL_OK;
}

static void return_to_guess(const struct locks *locks, const struct basis *sliding, struct fit *fit)
{
    double way_back[MOTIONS];
    pose_step_between(&fit->pose, &locks->guess, way_back);
    double step[MOTIONS] = {0};
    for (int i = 0; i < sliding->count; i++) {
        const double amount = matrix7_product(&fit->solution.motion, sliding->vectors[i], way_back);
        for (int j = 0; j < MOTIONS; j++)
            step[j] += amount * sliding->vectors[i][j];
    }
    locks_advance(locks, &fit->pose, step);
}

static pcell_status revise(struct fitter *fitter, const struct schedule *schedule,
                           const struct stage *sampled, struct fit *fit)
{
    struct fit revised = *fit;
    struct basis sliding = fit->solution.weak;
    if (sliding.count > 0)
        TRY(probe(fitter, sampled, schedule->stages[0].max_distance, &revised));
    TRY(find_sliding(fitter, sampled, &revised.pose, &sliding));
    if (sliding.count == fit->solution.weak.count)
        return PCELL_OK;

    const struct stage last = stage_holding(schedule_last(schedule), &sliding);
    return_to_guess(&fitter->locks, &sliding, &revised);
    TRY(fit_improve(fitter, &last, &revised));
    TRY(fit_conclude(fitter, &last, &revised));
    if (fit_has_pairs(&revised))
        *fit = revised;
    return PCELL_OK;
}

static pcell_status learn_sliding(const struct fitter *fitter, const struct stage *sampled,
                                  struct fit *fit)
{
    struct basis sliding = fit->solution.weak;
    TRY(find_sliding(fitter, sampled, &fit->pose, &sliding));
    fit_solve(fitter, (struct freedom){.held = &sliding}, fit);
    /* An objective can leave more directions free than the shape does. */
    if (fit->solution.weak.count <= sliding.count)
        fit->solution.weak = sliding;
    return PCELL_OK;
}

static bool needs_review(const struct schedule *schedule, const struct fit *fit)
{
    const struct stage *last = schedule_last(schedule);
    if (!fit_has_pairs(fit) || !last->target->normals)
        return false;
    if (last->metric == METRIC_POINT)
        return true;
    /* Noise in the colours adds a stiffness that hides any doubt. */
    const bool is_doubtful = last->metric == METRIC_COLOR || may_slide(&fit->solution);
    return !schedule->is_classic && fit->outcome == PCELL_CONVERGED && is_doubtful;
}

pcell_status review(struct fitter *fitter, const struct schedule *schedule, struct fit *fit)
{
    if (!needs_review(schedule, fit))
        return PCELL_OK;

    struct tree_buffers sample;
    struct stage sampled = schedule->review;
    pcell_status status = sample_tree(sampled.source, REVIEW_POINTS, &sample);
    sampled.source = &sample;
    if (status == PCELL_OK && sampled.metric == METRIC_POINT)
        status = learn_sliding(fitter, &sampled, fit);
    else if (status == PCELL_OK)
        status = revise(fitter, schedule, &sampled, fit);
    index_free(&sample);
    return status;
}
