#include "host/fit.h"

#include "host/settings.h"
#include "host/spread.h"
#include "runtime/cluster/spread.h"
#include "support/error.h"
#include "support/progress.h"

#include <string.h>

/* A misfit has clearly grown if it is larger by this share, and by more than chance would add. */
static const double LEAST_GROWTH = 0.2;
static const double CHANCE_DEVIATIONS = 4;

/* About what a slide of two robust scales adds where the normals are off by 0.4 degrees. */
static const double NEGLIGIBLE_MISFIT = 4e-4;

/* Larger patches hold more of the errors that are related, but fewer give a noisier estimate. */
enum { LEAST_PATCHES = 40 };

bool fit_is_clearly_worse(const struct fit *fit, const struct fit *other)
{
    if (!fit_has_pairs(other))
        return false;
    const double growth = LEAST_GROWTH + CHANCE_DEVIATIONS / sqrt(other->sums[SUM_PAIRS]);
    const double misfit = 1 - fit_mean_weight(other);
    return 1 - fit_mean_weight(fit) > (1 + growth) * misfit + NEGLIGIBLE_MISFIT;
}

/* A power of two, so that each patch is a subtree, and lies close together. */
static size_t patch_leaves(const struct tree_buffers *source)
{
    size_t leaves = BATCH_BLOCKS;
    while (leaves > 1 && leaves * LEAST_PATCHES > blocks_for(source->shape.points))
        leaves /= 2;
    return leaves;
}

static size_t segments_of(const struct tree_buffers *source, size_t leaves)
{
    return (blocks_for(source->shape.points) + leaves - 1) / leaves;
}

size_t fit_partials_bytes(const struct tree_buffers *source)
{
    const size_t segments = step_segments(source);
    const size_t most_patches = 2 * (size_t)LEAST_PATCHES;
    return (segments > most_patches ? segments : most_patches) * SUM_COUNT * sizeof(float);
}

void fit_solve(const struct fitter *fitter, struct freedom freedom, struct fit *fit)
{
    if (!fit_has_pairs(fit))
        return;
    const struct basis free_steps = locks_free_steps(&fitter->locks, &fit->pose);
    solve_step(fit->sums, &free_steps, freedom, &fit->solution);
}

/* Leaves the sums of each segment of `leaves` in the fitter's partials; with SPREAD_WORK, only
 * those of this rank's segments. */
static pcell_status evaluate_by(const struct fitter *fitter, const struct stage *stage,
                                size_t leaves, enum spreading spreading,
                                struct step_settings *settings, struct fit *fit)
{
    memset(fit->sums, 0, sizeof fit->sums);
    if (!pose_is_near(&fit->pose))
        return PCELL_OK;

    TRY(progress_report("aligning", fitter->stages_done, fitter->stage_count));
    *settings = settings_for(stage, &fit->pose, fitter->locks.estimates_scale);
    TRY(settings_weigh(fitter->lease, stage, settings));
    pcell_lease *lease = lease_spreading(fitter->lease, spreading);
    TRY(run_step_by(lease, settings, stage->objective, stage->source, stage->target, leaves,
                    fitter->partials));
    TRY(spread_merge_sums(lease, pcell_buffer_read(fitter->partials),
                          segments_of(stage->source, leaves), step_width(settings), fit->sums));
    fit_solve(fitter, stage->freedom, fit);
    return PCELL_OK;
}

pcell_status fit_evaluate(const struct fitter *fitter, const struct stage *stage, struct fit *fit)
{
    struct step_settings settings;
    return evaluate_by(fitter, stage, BATCH_BLOCKS, SPREAD_WORK, &settings, fit);
}

pcell_status fit_conclude(const struct fitter *fitter, const struct stage *stage, struct fit *fit)
{
    const size_t leaves = patch_leaves(stage->source);
    struct step_settings settings = {0};
    TRY(evaluate_by(fitter, stage, leaves, SPREAD_AND_GATHER, &settings, fit));
    if (!fit_has_pairs(fit))
        return PCELL_OK;

    const struct finding finding = {stage, &settings, &fit->pose, fit->sums, &fit->solution};
    spread_of_patches(&finding, pcell_buffer_read(fitter->partials),
                      segments_of(stage->source, leaves), &fit->spread);
    return spread_find_slope(fitter->lease, &finding, fitter->partials, &fit->spread);
}

/* Pairs change in jumps, so the pose can swing between two sets of them for ever. Each step that
 * turns back halves those that follow, and each that carries on lets them grow again. */
static double adjust_damping(double damping, const struct solution *solution,
                             const double previous[MOTIONS])
{
    if (matrix7_product(&solution->motion, solution->step, previous) < 0)
        return damping / 2;
    return damping * 1.25 < 1 ? damping * 1.25 : 1;
}

pcell_status fit_improve(struct fitter *fitter, const struct stage *stage, struct fit *fit)
{
    double step[MOTIONS] = {0};
    double damping = 1;
    fit->outcome = PCELL_ITERATION_LIMIT;
    for (unsigned i = 0; i < stage->most_iterations && fitter->iterations_left > 0; i++) {
        TRY(fit_evaluate(fitter, stage, fit));
        if (!fit_has_pairs(fit)) {
            fit->outcome = PCELL_NO_CORRESPONDENCES;
            break;
        }
        damping = adjust_damping(damping, &fit->solution, step);
        for (int j = 0; j < MOTIONS; j++)
            step[j] = damping * fit->solution.step[j];
        locks_advance(&fitter->locks, &fit->pose, step);
        fitter->iterations_left--;

        if (length3(step + TURN) <= stage->rotation_tolerance &&
            fabs(step[GROWTH]) <= stage->rotation_tolerance &&
            length3(step + SHIFT) <= stage->translation_tolerance) {
            fit->outcome = PCELL_CONVERGED;
            break;
        }
    }
    return PCELL_OK;
}
