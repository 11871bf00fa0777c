/* A few of an indexed cloud's points, spread over all of it: a source for cheap trial fits. */
#ifndef HOST_SAMPLE_H
#define HOST_SAMPLE_H

#include "codelets/trees.h"

/* Takes at most `most` points, with their normals and colours. The sample has no nodes, so it
 * cannot be a target. Free it with index_free(), whether or not this succeeds. */
pcell_status sample_tree(const struct tree_buffers *tree, uint32_t most,
                         struct tree_buffers *sample);

#endif
