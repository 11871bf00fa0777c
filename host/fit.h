/* A pose and how well it fits, and the iteration that improves it: pair, sum, solve and step. */
#ifndef HOST_FIT_H
#define HOST_FIT_H

#include "host/locks.h"
#include "host/schedule.h"
#include "host/uncertainty.h"

/* What all the fits of one registration share. */
struct fitter {
    pcell_lease *lease;
    const struct pyramid *target;
    struct locks locks;
    pcell_buffer *partials;   /* Of fit_partials_bytes() for the largest source. */
    unsigned iterations_left; /* Every step counts, whether or not its pose is kept. */
    size_t stage_count;       /* These two are only for reporting progress. */
    size_t stages_done;
};

struct fit {
    struct pose pose;
    pcell_outcome outcome; /* Of the latest fit_improve(). */

    /* As of the latest evaluation. The solution only if there were pairs. */
    double sums[SUM_COUNT];
    struct solution solution;
    struct spread spread; /* As of the latest fit_conclude(). */
};

static inline bool fit_has_pairs(const struct fit *fit)
{
    return fit->sums[SUM_WEIGHT] > 0;
}

static inline double fit_mean_weight(const struct fit *fit)
{
    return fit_has_pairs(fit) ? fit->sums[SUM_WEIGHT] / fit->sums[SUM_PAIRS] : 0;
}

/* Is the weight that `fit` loses to its residuals well above what `other` loses? One robust stage
 * must have evaluated both. */
bool fit_is_clearly_worse(const struct fit *fit, const struct fit *other);

size_t fit_partials_bytes(const struct tree_buffers *source);

/* Finds the solution for the fit's sums, if they have pairs. */
void fit_solve(const struct fitter *fitter, struct freedom freedom, struct fit *fit);

/* Finds the sums and the solution at the fit's pose. */
pcell_status fit_evaluate(const struct fitter *fitter, const struct stage *stage, struct fit *fit);

/* The same for a pose that is to be reported: it finds the spread too. */
pcell_status fit_conclude(const struct fitter *fitter, const struct stage *stage, struct fit *fit);

/* Steps until the stage ends. The sums are left as they were before the last step. */
pcell_status fit_improve(struct fitter *fitter, const struct stage *stage, struct fit *fit);

#endif
