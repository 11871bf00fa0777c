#include "host/sample.h"

#include "support/error.h"

#include <math.h>

/* Slots run through space, so even steps along them spread evenly over the cloud. */
static size_t slot_in_tree(const struct tree_buffers *tree, const struct tree_buffers *sample,
                           size_t slot)
{
    return (size_t)((uint64_t)slot * tree->shape.points / sample->shape.points);
}

static void copy_points(const struct tree_buffers *tree, struct tree_buffers *sample)
{
    const struct point_block *all = pcell_buffer_read(tree->leaves);
    struct point_block *few = pcell_buffer_write(sample->leaves);
    for (size_t to = 0; to < blocks_for(sample->shape.points) * BLOCK; to++) {
        const bool is_padding = to >= sample->shape.points;
        const size_t from = is_padding ? 0 : slot_in_tree(tree, sample, to);
        for (int axis = 0; axis < 3; axis++)
            few[to / BLOCK].at[axis][to % BLOCK] =
                is_padding ? INFINITY : all[from / BLOCK].at[axis][from % BLOCK];
        few[to / BLOCK].id[to % BLOCK] = is_padding ? NO_ID : (int32_t)to;
    }
}

static void copy_normals(const struct tree_buffers *tree, struct tree_buffers *sample)
{
    const struct normal_block *all = pcell_buffer_read(tree->normals);
    struct normal_block *few = pcell_buffer_write(sample->normals);
    few[blocks_for(sample->shape.points) - 1] = (struct normal_block){0};
    for (size_t to = 0; to < sample->shape.points; to++) {
        const size_t from = slot_in_tree(tree, sample, to);
        for (int axis = 0; axis < 3; axis++)
            few[to / BLOCK].along[axis][to % BLOCK] = all[from / BLOCK].along[axis][from % BLOCK];
        few[to / BLOCK].noise[to % BLOCK] = all[from / BLOCK].noise[from % BLOCK];
    }
}

static void copy_brightness(const struct tree_buffers *tree, struct tree_buffers *sample)
{
    const float *all = pcell_buffer_read(tree->brightness);
    float *few = pcell_buffer_write(sample->brightness);
    for (size_t to = 0; to < blocks_for(sample->shape.points) * BLOCK; to++)
        few[to] = to < sample->shape.points ? all[slot_in_tree(tree, sample, to)] : 0;
}

static void copy_colors(const struct tree_buffers *tree, struct tree_buffers *sample)
{
    const struct color_block *all = pcell_buffer_read(tree->colors);
    struct color_block *few = pcell_buffer_write(sample->colors);
    few[blocks_for(sample->shape.points) - 1] = (struct color_block){0};
    for (size_t to = 0; to < sample->shape.points; to++) {
        const size_t from = slot_in_tree(tree, sample, to);
        for (int i = 0; i < 3; i++)
            few[to / BLOCK].channels[i][to % BLOCK] = all[from / BLOCK].channels[i][from % BLOCK];
    }
}

pcell_status sample_tree(const struct tree_buffers *tree, uint32_t most,
                         struct tree_buffers *sample)
{
    const uint32_t points = tree->shape.points < most ? tree->shape.points : most;
    *sample = (struct tree_buffers){.shape.points = points};
    TRY(pcell_buffer_create(blocks_for(points) * sizeof(struct point_block), &sample->leaves));
    copy_points(tree, sample);
    if (tree->brightness) {
        TRY(pcell_buffer_create(blocks_for(points) * BLOCK * sizeof(float), &sample->brightness));
        copy_brightness(tree, sample);
    }
    if (tree->colors) {
        TRY(pcell_buffer_create(blocks_for(points) * sizeof(struct color_block), &sample->colors));
        copy_colors(tree, sample);
    }
    if (!tree->normals)
        return PCELL_OK;
    TRY(pcell_buffer_create(blocks_for(points) * sizeof(struct normal_block), &sample->normals));
    copy_normals(tree, sample);
    return PCELL_OK;
}
