/* The robust scales are lengths, but an objective's residuals need not be: one that is divided by
 * its noise would make every pair an outlier. */
#ifndef HOST_STEEPNESS_H
#define HOST_STEEPNESS_H

#include "host/fit.h"

/* Gives each stage its objective's steepness at `pose`, if that is well above a length's. */
pcell_status steepness_measure(const struct fitter *fitter, const struct pose *pose,
                               struct schedule *schedule);

#endif
