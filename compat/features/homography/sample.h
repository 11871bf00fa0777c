#ifndef COMPAT_FEATURES_HOMOGRAPHY_SAMPLE_H
#define COMPAT_FEATURES_HOMOGRAPHY_SAMPLE_H

#include "compat/features/homography/model.h"

/* Gives the homography through four pairs, drawn at random from at least that many. It draws again
 * while three points are on a line or the horizon would run between them, and in the end fails. */
bool sample_homography(struct pairs pairs, CvRNG *rng, struct homography *model);

#endif
