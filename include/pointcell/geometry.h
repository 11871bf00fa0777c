/* Operations on one point set. Results are packed rows of x, y and z in the caller's memory. */
#ifndef POINTCELL_GEOMETRY_H
#define POINTCELL_GEOMETRY_H

#include <pointcell/points.h>
#include <pointcell/workers.h>

/* Applies an affine transform, in double precision, and writes `points.count` rows of `type`.
 * `moved` may be the input itself if that is packed and of the same type. */
PCELL_API pcell_status pcell_transform_points(pcell_lease *lease, pcell_points points,
                                              const pcell_transform *transform, pcell_type type,
                                              void *moved);

/* Replaces the points in each cell floor(point / voxel) by their centroid, in a repeatable order.
 * Non-finite points and repeated (0, 0, 0) are left out. `centroids` needs room for
 * `points.count` rows. The cloud may span up to 2^30 cells on each axis. */
PCELL_API pcell_status pcell_downsample(pcell_lease *lease, pcell_points points, double voxel,
                                        double *centroids, size_t *count);

/* Chooses for each of those cells the row that is nearest to its centroid, the first of any that
 * tie, so that a point keeps its attributes. `rows` needs room for `points.count`, and ascends. */
PCELL_API pcell_status pcell_downsample_rows(pcell_lease *lease, pcell_points points, double voxel,
                                             size_t *rows, size_t *count);

/* Writes a unit normal, of either sign, for each of the `points.count` rows. It is fitted to the
 * point's `neighbors` nearest points (3 to 256, itself included) and to any that tie with the
 * last. It is (0, 0, 0) for a skipped point, and where the neighbours span no plane. */
PCELL_API pcell_status pcell_estimate_normals(pcell_lease *lease, pcell_points points,
                                              unsigned neighbors, float *normals);

#endif
