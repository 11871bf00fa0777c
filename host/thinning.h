/* Thinning a cloud to real points, which keep their attributes as a centroid could not. */
#ifndef HOST_THINNING_H
#define HOST_THINNING_H

#include "host/cloud.h"

/* As pcell_downsample_rows(), on the calling thread. */
pcell_status thin_out(const struct cloud *cloud, double voxel, size_t *rows, size_t *count);

#endif
