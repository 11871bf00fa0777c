/* The function codes that build trees and search them. */
#ifndef CODELETS_TREES_H
#define CODELETS_TREES_H

#include "codelets/generated.h"
#include "kernels/kernels.h"
#include "kernels/wide_layout.h"

#include <pointcell/dispatch.h>

struct tree_buffers {
    struct tree_shape shape;
    pcell_buffer *leaves;
    pcell_buffer *nodes;
    pcell_buffer *normals; /* NULL if it has none, as for the next three. */
    pcell_buffer *brightness;
    pcell_buffer *shades;
    pcell_buffer *colors;
    bool is_wide; /* Its leaves and nodes are in double. Only run_walk() takes that. */
};

static inline size_t leaf_bytes(const struct tree_buffers *tree)
{
    return tree->is_wide ? sizeof(struct wide_point_block) : sizeof(struct point_block);
}

/* The tree whose leaves and nodes are a segment's first two buffers. */
static inline struct tree segment_tree(const pcell_segment *segment, struct tree_shape shape)
{
    return (struct tree){shape, segment->buffers[0], segment->buffers[1]};
}

/* ---- Building. Points wait in planes, with a gap of BLOCK places for each SUBTREE. ---- */

static inline size_t plane_place(size_t point)
{
    return point + point / SUBTREE * BLOCK;
}

static inline size_t plane_stride(size_t points)
{
    return (blocks_for(plane_place(points)) + 2) * BLOCK;
}

/* The run that is a segment's range of `points` points. */
static inline struct run segment_run(const pcell_segment *segment, size_t buffer, size_t points)
{
    return run_at(segment->buffers[buffer], plane_stride(points), plane_place(segment->first),
                  segment->count);
}

/* Halves each run of `length` points, a power of two above SUBTREE. */
pcell_status run_split(pcell_lease *lease, size_t points, size_t length, pcell_buffer *from,
                       pcell_buffer *to);

/* Turns each run of SUBTREE points into leaves, and nodes of level 0. */
pcell_status run_subtrees(pcell_lease *lease, pcell_buffer *from, size_t grain,
                          const struct tree_buffers *tree);

/* Fills a level's nodes from those of the level below. */
pcell_status run_enclose(pcell_lease *lease, const struct tree_buffers *tree, size_t level);

/* The same for all the levels, on the calling thread, which cannot fail. */
void enclose_levels(const struct tree_buffers *tree);

/* Fills a wide tree from the doubles that a narrow one was built on. */
pcell_status run_widen(pcell_lease *lease, pcell_points points, const struct tree_buffers *narrow,
                       const struct tree_buffers *wide);

/* Fills the tree's brightness from the checked colours of the rows that it was built on. */
pcell_status run_paint(pcell_lease *lease, pcell_colors colors, const struct tree_buffers *tree);

/* The same for its colours. */
pcell_status run_tint(pcell_lease *lease, pcell_colors colors, const struct tree_buffers *tree);

/* ---- Searching ---- */

/* How many of all the queries are in a segment of blocks. */
static inline size_t batch_size(const pcell_segment *segment, size_t queries)
{
    const size_t left = queries - segment->first * BLOCK;
    return left < segment->count * BLOCK ? left : segment->count * BLOCK;
}

/* Improves the k struct neighbor that `best` holds for each of `count` queries, which lie in
 * struct point_block. Both buffers have room for whole blocks. */
pcell_status run_search(pcell_lease *lease, const struct tree_buffers *tree, pcell_buffer *queries,
                        size_t count, size_t k, pcell_buffer *best);

/* The same for heaps of struct candidate. The queries' blocks are as wide as the tree's. */
pcell_status run_walk(pcell_lease *lease, const struct tree_buffers *tree, pcell_buffer *queries,
                      size_t count, size_t k, pcell_buffer *heaps);

/* For the k nearest of each of a tree's own points. */
static inline struct neighbor_params own_neighbors(const struct tree_buffers *tree, size_t k)
{
    const uint32_t points = tree->shape.points;
    return (struct neighbor_params){tree->shape, k < points ? (uint32_t)k : points, points};
}

static inline pcell_range normals_range(const struct tree_buffers *tree, size_t k)
{
    const double leaf_nanoseconds = BLOCK * (30 + 5.0 * (double)k);
    return (pcell_range){blocks_for(tree->shape.points), NORMALS_BLOCKS, leaf_nanoseconds};
}

/* Fills the tree's normals. */
pcell_status run_normals(pcell_lease *lease, const struct tree_buffers *tree, size_t k);

/* Fills the tree's normals and shades, from its brightness. */
pcell_status run_shades(pcell_lease *lease, const struct tree_buffers *tree, size_t k);

/* ---- The ICP step ---- */

/* A compiled objective. The calls below take NULL for the settings' metric. */
struct objective {
    struct step_objective on_cpu;
    struct generated *step;
    struct generated *pairs;
};

static inline size_t step_segments(const struct tree_buffers *source)
{
    return (source->shape.points + (size_t)BATCH - 1) / BATCH;
}

/* Fills step_width() partial sums for each of step_segments(). */
pcell_status run_step(pcell_lease *lease, const struct step_settings *settings,
                      const struct objective *objective, const struct tree_buffers *source,
                      const struct tree_buffers *target, pcell_buffer *partials);

/* The same for segments of `leaves` source leaves, at most BATCH_BLOCKS. */
pcell_status run_step_by(pcell_lease *lease, const struct step_settings *settings,
                         const struct objective *objective, const struct tree_buffers *source,
                         const struct tree_buffers *target, size_t leaves, pcell_buffer *partials);

/* Fills a struct pair_block for each source leaf. */
pcell_status run_pairs(pcell_lease *lease, const struct step_settings *settings,
                       const struct objective *objective, const struct tree_buffers *source,
                       const struct tree_buffers *target, pcell_buffer *found);

#endif
