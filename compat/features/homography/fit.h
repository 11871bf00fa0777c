#ifndef COMPAT_FEATURES_HOMOGRAPHY_FIT_H
#define COMPAT_FEATURES_HOMOGRAPHY_FIT_H

#include "compat/features/homography/model.h"

/* Finds the homography with the least sum of squared errors over finite pairs, which it overwrites.
 * It fails, and leaves `model` alone, if they leave it open or make it singular. */
bool fit_homography(struct pair *items, size_t count, struct homography *model);

#endif
