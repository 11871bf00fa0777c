/* One centroid for each occupied cell of a grid. */
#ifndef HOST_DOWNSAMPLE_H
#define HOST_DOWNSAMPLE_H

#include "host/cloud.h"

struct centroids {
    pcell_buffer *buffer; /* The caller frees it, whether or not downsample() succeeds. */
    pcell_points points;
};

/* The cells floor(point / size). */
struct voxel_frame upright_frame(double size);

/* Cells that go with the cloud, so that an offset changes nothing, and that lie askew to it. A
 * noisy floor along a face of upright cells would turn into two layers, and bias a fit. There
 * are two unrelated slants, 0 and 1. */
struct voxel_frame skew_frame(const double origin[3], double size, int slant);

pcell_status downsample(pcell_lease *lease, const struct cloud *cloud, struct voxel_frame frame,
                        struct centroids *centroids);

/* The same for a cloud with checked colours. Each centroid gets its points' mean brightness. */
pcell_status downsample_shaded(pcell_lease *lease, const struct cloud *cloud,
                               struct voxel_frame frame, struct centroids *centroids);

/* Each centroid gets its points' mean colour. */
pcell_status downsample_tinted(pcell_lease *lease, const struct cloud *cloud,
                               struct voxel_frame frame, struct centroids *centroids);

#endif
