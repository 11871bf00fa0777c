/* The codelet that scores trial homographies against all the pairs, one trial in a segment. */
#ifndef COMPAT_FEATURES_HOMOGRAPHY_SCORE_H
#define COMPAT_FEATURES_HOMOGRAPHY_SCORE_H

#include "compat/features/homography/model.h"

#include <pointcell/status.h>

/* What a trial has to beat. Less is better. */
struct contest {
    bool is_by_median;    /* A cost is the median squared error, or else the number of outliers. */
    double squared_limit; /* Of an inlier's error, where outliers are counted. */
    double best_cost;     /* A trial that is no better may be given up, at an infinite cost. */
};

pcell_status score_trials(struct pairs pairs, struct contest contest,
                          const struct homography *trials, size_t count, double *costs);

#endif
