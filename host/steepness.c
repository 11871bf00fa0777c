#include "host/steepness.h"

#include "host/sample.h"
#include "support/error.h"

enum { SAMPLE_POINTS = 512 };

/* A distance to a plane has 1, and p - q has the root of 3. Less than 1 is left alone too, since a
 * loss of the caller's own flattens the residuals far from the answer. */
static const double STEEPEST_LENGTH = 2;

/* The root mean square of the residuals' gradient by p. */
static double steepness_of(const struct fit *fit)
{
    const struct matrix7 hessian = unpack_hessian(fit->sums);
    double trace = 0;
    for (int i = SHIFT; i < SHIFT + 3; i++)
        trace += hessian.at[i][i];
    return fit_has_pairs(fit) ? sqrt(trace / fit->sums[SUM_WEIGHT]) : 0;
}

pcell_status steepness_measure(const struct fitter *fitter, const struct pose *pose,
                               struct schedule *schedule)
{
    struct stage unweighted = schedule->stages[0];
    unweighted.robust_scale = 0;
    unweighted.weighting = (struct weighting){0};
    struct tree_buffers sample;
    pcell_status status = sample_tree(unweighted.source, SAMPLE_POINTS, &sample);
    unweighted.source = &sample;
    struct fit fit = {.pose = *pose};
    if (status == PCELL_OK)
        status = fit_evaluate(fitter, &unweighted, &fit);
    index_free(&sample);
    TRY(status);

    const double steepness = steepness_of(&fit);
    if (steepness <= STEEPEST_LENGTH)
        return PCELL_OK;
    for (size_t i = 0; i < schedule->count; i++)
        schedule->stages[i].steepness = steepness;
    schedule->review.steepness = steepness;
    return PCELL_OK;
}
