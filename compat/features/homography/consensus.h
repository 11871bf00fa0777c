/* Finding the homography that the pairs agree on. */
#ifndef COMPAT_FEATURES_HOMOGRAPHY_CONSENSUS_H
#define COMPAT_FEATURES_HOMOGRAPHY_CONSENSUS_H

#include "compat/cv/failure.h"
#include "compat/features/homography/model.h"

/* The trials end when one of them had no outlier among its four pairs, with this confidence. */
#define CONFIDENCE 0.995
enum { MOST_TRIALS = 2000 };

struct consensus {
    bool is_found;
    struct homography model;
    double squared_limit; /* Of an inlier's error. */
};

/* For finite pairs, and cvFindHomography()'s `method`. */
CVStatus find_consensus(struct pairs pairs, int method, double threshold,
                        struct consensus *consensus);

#endif
