/* Thinning a cloud to real points, which keep their attributes as a centroid could not. */
#ifndef CLI_THINNING_H
#define CLI_THINNING_H

#include "cli/cloud_output.h"

/* Chooses for each cell floor(point / voxel) its point nearest to their centroid, the first of any
 * that tie. Non-finite points and repeated (0, 0, 0) are left out. `points` is a cloud's own view.
 * The caller frees `rows->items`. */
enum exit_status thin_out(pcell_points points, double voxel, struct chosen_rows *rows);

#endif
