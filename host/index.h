/* The 3-D index: a tree over a cloud's centred float copy. */
#ifndef HOST_INDEX_H
#define HOST_INDEX_H

#include "codelets/trees.h"
#include "host/cloud.h"

struct tree_shape index_shape(size_t points);

/* Indexes a cloud of at least one usable point, less `origin`. Free the tree whether or not this
 * succeeds. */
pcell_status index_build(pcell_lease *lease, const struct cloud *cloud, const double origin[3],
                         struct tree_buffers *tree);

/* The same, but runs of `grain` points stay in their rows' order. That is a power of two from BLOCK
 * to SUBTREE. */
pcell_status index_build_coarsely(pcell_lease *lease, const struct cloud *cloud,
                                  const double origin[3], size_t grain, struct tree_buffers *tree);

pcell_status index_check_neighbors(unsigned neighbors);

pcell_status index_add_normals(pcell_lease *lease, struct tree_buffers *tree, unsigned neighbors);

/* `colors` are checked, and those of the rows that the tree was built on. */
pcell_status index_add_brightness(pcell_lease *lease, struct tree_buffers *tree,
                                  pcell_colors colors);
pcell_status index_add_colors(pcell_lease *lease, struct tree_buffers *tree, pcell_colors colors);

/* Adds normals too. The tree has its brightness. */
pcell_status index_add_shades(pcell_lease *lease, struct tree_buffers *tree, unsigned neighbors);

/* The typical distance between neighbouring points, were they spread evenly over a surface.
 * It is 0 where most points coincide. */
double index_spacing(const struct tree_buffers *tree);

void index_free(struct tree_buffers *tree);

#endif
