/* The kernels' interface: their arguments, and a table of them for each instruction set. */
#ifndef KERNELS_KERNELS_H
#define KERNELS_KERNELS_H

#include "kernels/bytecode.h"
#include "kernels/objective_layout.h"
#include "kernels/scans.h"

#include <pointcell/points.h>
#include <pointcell/workers.h>

static inline size_t blocks_for(size_t count)
{
    return (count + BLOCK - 1) / BLOCK;
}

static inline const struct box_block *tree_node(const struct tree *tree, size_t level, size_t node)
{
    return tree->nodes + tree->shape.level_start[level] + node;
}

/* Points on their way into a tree: a plane for each coordinate, and one for ids. Each plane has
 * BLOCK spare places after its `count`, so that whole vectors can be read and written. */
struct run {
    float *at[3];
    int32_t *id;
    size_t count;
};

/* Four planes of `stride` places each, from place `first` on. */
static inline struct run run_at(void *planes, size_t stride, size_t first, size_t count)
{
    float *x = (float *)planes + first;
    return (struct run){{x, x + stride, x + 2 * stride}, (int32_t *)(x + 3 * stride), count};
}

/* ---- The caller's rows. Bitmaps have a bit for each row, 64 to a word. ---- */

/* Writes the rows, transformed, as packed rows of `type`. */
typedef void transform_kernel(pcell_points rows, const pcell_transform *transform, pcell_type type,
                              void *moved);

struct survey_counts {
    uint32_t usable;    /* Finite, and not (0, 0, 0). */
    uint32_t zeros;     /* At (0, 0, 0). */
    uint32_t last_zero; /* The row of the last of those. */
};

/* Marks the usable rows in a bitmap. With `keeps_zeros`, (0, 0, 0) is a point like any other. */
typedef struct survey_counts survey_kernel(pcell_points rows, bool keeps_zeros, uint64_t *usable);

/* Writes the usable rows, less `origin`, as floats with ids counted from `first_id`, and nothing
 * beyond them. Returns false if one lies beyond COORDINATE_LIMIT. */
typedef bool centre_kernel(pcell_points rows, const uint64_t *usable, const double origin[3],
                           int32_t first_id, struct run centred);

/* ---- Voxels ---- */

enum { VOXEL_FRACTION_BITS = 30, VOXEL_CELL_LIMIT = 1 << 30, VOXEL_MOST_BUCKETS = 256 };

/* A point's cell along axis i is floor(axes[i] . (point - anchor) / size) - base[i]. */
struct voxel_frame {
    double anchor[3];
    double axes[3][3]; /* Orthonormal. */
    double size;
};

struct voxel_grid {
    struct voxel_frame frame;
    double base[3];
    uint32_t buckets;    /* Cells are dealt to buckets by their hash, to be merged in parallel. */
    bool has_brightness; /* The rows' colours are averaged too. */
};

/* A centroid is x, y, z and perhaps its brightness, in doubles. */
static inline size_t centroid_width(const struct voxel_grid *grid)
{
    return grid->has_brightness ? 4 : 3;
}

/* Points within one cell. The sums are fixed-point, so their order does not matter. */
struct voxel {
    int32_t cell[3];
    uint32_t count;
    uint64_t sum[3];
    uint64_t brightness;
};

/* A table of places, twice as many as the voxels it can hold or more, and then those voxels. */
static inline size_t voxel_table_places(size_t most_voxels)
{
    size_t places = 16;
    while (places < 2 * most_voxels)
        places *= 2;
    return places;
}

static inline size_t voxel_scratch_bytes(size_t most_voxels)
{
    return voxel_table_places(most_voxels) * sizeof(uint32_t) + most_voxels * sizeof(struct voxel);
}

/* Sums the usable rows by cell. Bucket b's voxels go from starts[b] up to starts[b + 1]. Returns
 * false if a cell lies beyond VOXEL_CELL_LIMIT. */
typedef bool voxel_gather_kernel(pcell_points rows, const uint64_t *usable,
                                 const struct voxel_grid *grid, void *scratch, struct voxel *voxels,
                                 uint32_t *starts);

/* What voxel_gather left, for all of its segments. */
struct gathered_voxels {
    const struct voxel *voxels; /* `stride` places for each segment. */
    const uint32_t *starts;     /* buckets + 1 for each segment. */
    size_t segments;
    size_t stride;
};

/* Merges one bucket's `count` voxels into centroids, in order of first appearance, and returns
 * their number. */
typedef size_t voxel_merge_kernel(const struct gathered_voxels *gathered, size_t bucket,
                                  size_t count, const struct voxel_grid *grid, void *scratch,
                                  double *centroids);

/* ---- Building a tree ---- */

enum { SUBTREE = 2048, SUBTREE_SCRATCH_BYTES = 4 * (2 * SUBTREE + 32 * BLOCK) * sizeof(float) };

/* Deals a run's points, in their order, to two runs: those lowest on its widest axis to `left`.
 * Its first plane serves as scratch, and needs room for all of the points. */
typedef void split_kernel(struct run whole, struct run left, struct run right);

/* Splits a run of at most SUBTREE points down to runs of `grain`, cuts those into leaves as they
 * are, and fills the nodes above them. */
typedef void subtree_kernel(struct run whole, size_t grain, void *scratch,
                            struct point_block *leaves, struct box_block *nodes);

/* Fills a node from its `count` children. */
typedef void enclose_kernel(const struct box_block *children, size_t count, struct box_block *node);

/* ---- Searching. Distances are squared, and ties go to the lowest id. ---- */

/* Queries, each with the best to beat: a distance limit with NO_ID, or another tree's answer. */
struct batch {
    float at[3][BATCH];
    float distance[BATCH];
    int32_t starting_id[BATCH];
    int32_t slot[BATCH]; /* NO_SLOT until a point of this tree beats the starting best. */
};

/* The id of a query's best so far. */
static inline int32_t batch_id(const struct batch *batch, const struct tree *tree, size_t query)
{
    const int32_t slot = batch->slot[query];
    return slot == NO_SLOT ? batch->starting_id[query]
                           : tree->leaves[slot / BLOCK].id[slot % BLOCK];
}

/* Lowers each query's distance, and sets its slot, if the tree has a better point. */
typedef void nearest_kernel(const struct tree *tree, struct batch *batch, size_t count,
                            void *scratch);

/* A search notes each query's distances to the children of one node on each level. */
enum { NEAREST_SCRATCH_BYTES = (TREE_LEVELS + 1) * BATCH * (BLOCK + 6) * sizeof(float) };

/* Improves the k best of each query, which are in ascending order. Queries that lie close together
 * are faster. */
typedef void k_nearest_kernel(const struct tree *tree, const struct point_block *queries,
                              size_t count, size_t k, struct neighbor *best);

/* Improves a heap of k for each query. The blocks are wide ones for doubles. */
typedef void walk_kernel(const struct neighbor_params *params, const void *leaves,
                         const void *nodes, const void *queries, size_t count,
                         struct candidate *heaps);

/* Fits a normal to each point of `count` leaves, from its k nearest points and any that tie. The
 * tree has at least k points. */
typedef void normals_kernel(const struct tree *tree, size_t first_leaf, size_t count, size_t k,
                            struct normal_block *normals);

/* The same, and the gradient of the tree's brightness over those points. */
typedef void shades_kernel(const struct tree *tree, const float *brightness, size_t first_leaf,
                           size_t count, size_t k, struct normal_block *normals,
                           struct shade_block *shades);

/* ---- The ICP step ---- */

/* The caller's residuals, in place of the metric's. The metric then says which normals there are.
 */
struct step_objective {
    const struct routine *routine;
    uint32_t residuals;
    bool reads_source_colors;
    bool reads_target_colors;
    uint32_t uniform_count;
    float uniforms[MOST_UNIFORMS];
};

static inline size_t objective_plane_count(const struct step_objective *objective)
{
    return OBJECTIVE_PARAMETERS + INPUT_UNIFORMS + objective->uniform_count +
           objective->residuals * (1 + ROW_LENGTH);
}

static inline size_t objective_scratch_bytes(const struct step_objective *objective)
{
    return objective_plane_count(objective) * BATCH * sizeof(float) +
           routine_scratch_bytes(objective->routine);
}

struct step_clouds {
    const struct point_block *source;
    const struct normal_block *source_normals; /* For GICP. */
    const float *source_brightness;            /* For colour. */
    size_t count;                              /* At most BATCH. */
    struct tree target;
    const struct normal_block *target_normals; /* Not for point-to-point. */
    const struct shade_block *target_shades;   /* For colour. */
    const struct step_objective *objective;    /* May be NULL. The colours are for it. */
    const struct color_block *source_colors;
    const struct color_block *target_colors;
};

/* Moves the source points, pairs each with its nearest target point, and leaves the pairs'
 * step_width() sums. */
typedef void step_kernel(const struct step_settings *settings, const struct step_clouds *clouds,
                         void *scratch, float *sums);

/* The same pairs, one by one. */
typedef void pairs_kernel(const struct step_settings *settings, const struct step_clouds *clouds,
                          void *scratch, struct pair_block *pairs);

/* ---- The table ---- */

/* Column i of `from` becomes row i of `to`. A stride leads from one row to the next. */
typedef void transpose_kernel(const double *from, size_t from_stride, size_t rows, size_t columns,
                              double *to, size_t to_stride);

struct kernels {
    transform_kernel *transform;
    survey_kernel *survey;
    centre_kernel *centre;
    voxel_gather_kernel *voxel_gather;
    voxel_merge_kernel *voxel_merge;
    split_kernel *split;
    subtree_kernel *subtree;
    enclose_kernel *enclose;
    nearest_kernel *nearest;
    k_nearest_kernel *k_nearest;
    normals_kernel *normals;
    shades_kernel *shades;
    step_kernel *step;
    pairs_kernel *pairs;
    walk_kernel *walk_floats;
    walk_kernel *walk_doubles;
    inspect_kernel *inspect;
    pack_kernel *pack;
    scan_kernel *scan;
    scan_kernel *scan_bits;
    routine_kernel *routine_doubles;
    transpose_kernel *transpose;
};

extern const struct kernels kernels_generic, kernels_avx2, kernels_avx512;

/* The address of the build of KERNEL(table) that suits an instruction set. */
#ifdef HAVE_AVX_KERNELS
#define TABLE_FOR(table, isa)                                                                      \
    ((isa) == PCELL_ISA_GENERIC ? &table##_generic                                                 \
     : (isa) == PCELL_ISA_AVX2  ? &table##_avx2                                                    \
                                : &table##_avx512)
#else
#define TABLE_FOR(table, isa) ((void)(isa), &table##_generic)
#endif

static inline const struct kernels *kernels_for(pcell_isa isa)
{
    return TABLE_FOR(kernels, isa);
}

#endif
