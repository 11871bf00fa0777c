#include "host/icp.h"

#include "host/challenger.h"
#include "host/objective.h"
#include "host/review.h"
#include "host/steepness.h"
#include "host/weak.h"
#include "support/error.h"

#include <string.h>

/* A wrong fit can creep on until no iterations are left, so it is challenged after this many. */
enum { ITERATIONS_BEFORE_CHALLENGE = 30 };

static pcell_status run_stages(struct fitter *fitter, const struct schedule *schedule,
                               struct fit *fit)
{
    const struct stage *last = schedule_last(schedule);
    if (schedule->count == 1)
        return fit_improve(fitter, last, fit);

    const bool estimates_scale = fitter->locks.estimates_scale;
    for (const struct stage *rough = schedule->stages; rough < last; rough++) {
        fitter->locks.estimates_scale = estimates_scale && !rough->holds_scale;
        TRY(fit_improve(fitter, rough, fit));
        fitter->stages_done++;
    }
    fitter->locks.estimates_scale = estimates_scale;
    struct stage opening = *last;
    opening.most_iterations = ITERATIONS_BEFORE_CHALLENGE;
    TRY(fit_improve(fitter, &opening, fit));
    TRY(challenge(fitter, last, &fitter->locks.guess, fit));
    return fit->outcome == PCELL_ITERATION_LIMIT ? fit_improve(fitter, last, fit) : PCELL_OK;
}

static pcell_status run_schedule(struct fitter *fitter, struct schedule *schedule, struct fit *fit)
{
    if (schedule_last(schedule)->objective)
        TRY(steepness_measure(fitter, &fit->pose, schedule));
    TRY(run_stages(fitter, schedule, fit));

    /* What is reported describes the pose returned, not the one before the last step. */
    TRY(fit_conclude(fitter, schedule_last(schedule), fit));
    return review(fitter, schedule, fit);
}

static void describe_settings(const struct pyramid *target, const struct stage *last,
                              pcell_registration *result)
{
    result->voxel = target->levels[0].voxel;
    result->max_distance = last->max_distance;
    result->translation_tolerance = last->translation_tolerance;
    result->rotation_tolerance = last->rotation_tolerance;
}

void icp_describe_pose(const struct pose *pose, const double source_origin[3],
                       const double target_origin[3], pcell_registration *result)
{
    result->transform = pose_to_transform(pose, source_origin, target_origin);
    result->scale = pose->scale;
    result->rotation_degrees = pose_degrees(pose);
    for (int axis = 0; axis < 3; axis++) {
        result->center[axis] = source_origin[axis];
        result->center_motion[axis] =
            (target_origin[axis] - source_origin[axis]) + pose->translation[axis];
    }
}

void icp_describe(const struct fit *fit, size_t source_points, double radius,
                  pcell_registration *result)
{
    result->outcome = fit->outcome;
    result->undefined_pairs = (size_t)fit->sums[SUM_UNDEFINED];
    if (!fit_has_pairs(fit)) {
        describe_ignorance(radius, result);
        /* A run cut short in a rough stage had pairs there, though it has none within the last
         * stage's reach. More iterations are what it lacks. */
        if (result->outcome != PCELL_ITERATION_LIMIT || result->iterations == 0)
            result->outcome = PCELL_NO_CORRESPONDENCES;
        return;
    }

    const double pairs = fit->sums[SUM_PAIRS];
    result->correspondences = (size_t)pairs;
    result->fitness = pairs / (double)source_points;
    result->rmse = sqrt(fit->sums[SUM_DISTANCE2] / pairs);
    name_weak_directions(&fit->solution, result);
    describe_uncertainty(&fit->solution, &fit->spread, radius, result);
    if (result->outcome == PCELL_CONVERGED && result->weak_direction_count > 0)
        result->outcome = PCELL_DEGENERATE;
}

pcell_status icp_align(pcell_lease *lease, const struct pyramid *source,
                       const struct pyramid *target, const pcell_registration_options *options,
                       struct pose *pose, pcell_registration *result)
{
    struct fitter fitter = {
        .lease = lease,
        .target = target,
        .locks = {.locked = PCELL_FREE_ALL & ~options->free_components,
                  .estimates_scale = options->estimates_scale,
                  .guess = *pose},
        .iterations_left = options->max_iterations,
    };
    if (!options->locks_center)
        memcpy(fitter.locks.centre_from_pivot, source->origin, sizeof source->origin);
    struct schedule schedule;
    schedule_plan(source, target, options, &schedule);
    struct objective objective;
    if (options->objective) {
        objective = objective_at(options->objective, target->origin);
        schedule_use(&schedule, &objective);
    }
    fitter.stage_count = schedule.count;
    struct fit fit = {.pose = *pose};

    const struct tree_buffers *finest = &source->levels[0].tree;
    TRY(pcell_buffer_create(fit_partials_bytes(finest), &fitter.partials));
    const pcell_status status = run_schedule(&fitter, &schedule, &fit);
    pcell_buffer_free(fitter.partials);
    TRY(status);

    *pose = fit.pose;
    result->iterations = options->max_iterations - fitter.iterations_left;
    describe_settings(target, schedule_last(&schedule), result);
    icp_describe(&fit, finest->shape.points, source->radius, result);
    return PCELL_OK;
}
