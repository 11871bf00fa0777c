#include "host/index.h"

#include "host/statistics.h"
#include "runtime/cluster/spread.h"
#include "support/error.h"

#include <math.h>

struct tree_shape index_shape(size_t points)
{
    struct tree_shape shape = {.points = (uint32_t)points};
    size_t count = blocks_for(points);
    do {
        count = blocks_for(count);
        shape.level_start[shape.levels + 1] = shape.level_start[shape.levels] + (uint32_t)count;
        shape.levels++;
    } while (count > 1 || shape.levels < LEAST_TREE_LEVELS);
    return shape;
}

static pcell_status centre(pcell_lease *lease, const struct cloud *cloud, const double origin[3],
                           pcell_buffer *planes)
{
    const pcell_status status = run_centre(lease, &cloud->rows, cloud->usable, cloud->starts,
                                           origin, planes, plane_stride(cloud->count));
    if (status == PCELL_ERROR_CODELET)
        return FAIL(PCELL_ERROR_ARGUMENT,
                    "%s: out of range: a point lies more than 1e15 from the middle of the cloud",
                    cloud->name);
    return status;
}

/* The points go back and forth between two buffers, and the one left over gets the leaves. */
static pcell_status grow(pcell_lease *lease, pcell_buffer **planes, size_t grain,
                         struct tree_buffers *tree)
{
    const size_t points = tree->shape.points;
    size_t length = SUBTREE;
    while (length < points)
        length *= 2;
    for (; length > SUBTREE; length /= 2) {
        pcell_buffer *halved = tree->leaves;
        TRY(run_split(lease, points, length, *planes, halved));
        tree->leaves = *planes;
        *planes = halved;
    }

    TRY(run_subtrees(lease, *planes, grain, tree));
    for (size_t level = 1; level < tree->shape.levels; level++)
        TRY(run_enclose(lease, tree, level));
    return PCELL_OK;
}

pcell_status index_build_coarsely(pcell_lease *lease, const struct cloud *cloud,
                                  const double origin[3], size_t grain, struct tree_buffers *tree)
{
    *tree = (struct tree_buffers){.shape = index_shape(cloud->count)};
    const size_t node_count = tree->shape.level_start[tree->shape.levels];
    const size_t plane_bytes = 4 * plane_stride(cloud->count) * sizeof(float);
    pcell_buffer *planes = NULL;
    TRY(pcell_buffer_create(node_count * sizeof(struct box_block), &tree->nodes));
    TRY(pcell_buffer_create(plane_bytes, &tree->leaves));
    TRY(pcell_buffer_create(plane_bytes, &planes));

    pcell_status status = centre(lease, cloud, origin, planes);
    if (status == PCELL_OK)
        status = grow(lease, &planes, grain, tree);
    pcell_buffer_free(planes);
    return status;
}

pcell_status index_build(pcell_lease *lease, const struct cloud *cloud, const double origin[3],
                         struct tree_buffers *tree)
{
    return index_build_coarsely(lease, cloud, origin, BLOCK, tree);
}

pcell_status index_check_neighbors(unsigned neighbors)
{
    if (neighbors < 3 || neighbors > MOST_NEIGHBORS)
        return FAIL(PCELL_ERROR_ARGUMENT, "normals need 3 to %d neighbors, not %u", MOST_NEIGHBORS,
                    neighbors);
    return PCELL_OK;
}

pcell_status index_add_normals(pcell_lease *lease, struct tree_buffers *tree, unsigned neighbors)
{
    const size_t leaves = blocks_for(tree->shape.points);
    TRY(pcell_buffer_create(leaves * sizeof(struct normal_block), &tree->normals));
    return run_normals(lease_spreading(lease, SPREAD_AND_GATHER), tree, neighbors);
}

pcell_status index_add_brightness(pcell_lease *lease, struct tree_buffers *tree,
                                  pcell_colors colors)
{
    const size_t leaves = blocks_for(tree->shape.points);
    TRY(pcell_buffer_create(leaves * BLOCK * sizeof(float), &tree->brightness));
    return run_paint(lease, colors, tree);
}

pcell_status index_add_colors(pcell_lease *lease, struct tree_buffers *tree, pcell_colors colors)
{
    const size_t leaves = blocks_for(tree->shape.points);
    TRY(pcell_buffer_create(leaves * sizeof(struct color_block), &tree->colors));
    return run_tint(lease, colors, tree);
}

pcell_status index_add_shades(pcell_lease *lease, struct tree_buffers *tree, unsigned neighbors)
{
    const size_t leaves = blocks_for(tree->shape.points);
    TRY(pcell_buffer_create(leaves * sizeof(struct normal_block), &tree->normals));
    TRY(pcell_buffer_create(leaves * sizeof(struct shade_block), &tree->shades));
    return run_shades(lease_spreading(lease, SPREAD_AND_GATHER), tree, neighbors);
}

double index_spacing(const struct tree_buffers *tree)
{
    const struct box_block *nodes = pcell_buffer_read(tree->nodes);
    const size_t leaves = blocks_for(tree->shape.points);
    const size_t count = sample_size(leaves);
    double diagonals[SAMPLE_SIZE] = {0};
    for (size_t i = 0; i < count; i++) {
        const size_t leaf = sample_position(i, leaves);
        const struct box_block *node = &nodes[leaf / BLOCK];
        for (int axis = 0; axis < 3; axis++) {
            const double extent = node->high[axis][leaf % BLOCK] - node->low[axis][leaf % BLOCK];
            diagonals[i] += extent * extent;
        }
    }
    /* A leaf is about four points by four, and five spacings from corner to corner. */
    return sqrt(value_of_rank(diagonals, count, count / 2)) / 5;
}

void index_free(struct tree_buffers *tree)
{
    pcell_buffer_free(tree->leaves);
    pcell_buffer_free(tree->nodes);
    pcell_buffer_free(tree->normals);
    pcell_buffer_free(tree->brightness);
    pcell_buffer_free(tree->shades);
    pcell_buffer_free(tree->colors);
    *tree = (struct tree_buffers){0};
}
