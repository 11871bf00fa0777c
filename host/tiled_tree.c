#include "host/tiled_tree.h"

#include "host/index.h"
#include "support/error.h"
#include "support/memory.h"

#include <math.h>
#include <string.h>

/* Enough for a car's map, whose frames then never pay for a copy. */
enum { FIRST_TILES = 64, MOST_TILES = 1 << 18 };

enum { ABOVE_TILES = 2 }; /* The level whose nodes hold the tiles' boxes. */

static pcell_status create_buffers(size_t tiles, struct tree_buffers *buffers)
{
    buffers->shape = index_shape(tiles * TILE_SLOTS);
    const size_t leaves = tiles * TILE_LEAVES;
    const size_t nodes = buffers->shape.level_start[buffers->shape.levels];
    TRY(pcell_buffer_create(leaves * sizeof(struct point_block), &buffers->leaves));
    TRY(pcell_buffer_create(leaves * sizeof(struct normal_block), &buffers->normals));
    return pcell_buffer_create(nodes * sizeof(struct box_block), &buffers->nodes);
}

static void move_into(struct tiled_tree *tree, const struct tree_buffers *larger)
{
    const struct slots to = slots_open(larger);
    const size_t leaves = tree->tile_count * TILE_LEAVES;
    if (leaves > 0) {
        const struct slots from = slots_open(&tree->buffers);
        memcpy(to.leaves, from.leaves, leaves * sizeof *to.leaves);
        memcpy(to.normals, from.normals, leaves * sizeof *to.normals);
        memcpy(to.nodes, from.nodes, leaves / BLOCK * sizeof *to.nodes);
    }
    for (size_t leaf = leaves; leaf < larger->shape.points / BLOCK; leaf++)
        empty_box(to.nodes, leaf);
    index_free(&tree->buffers);
    tree->buffers = *larger;
}

static pcell_status grow(struct tiled_tree *tree)
{
    const size_t count = tree->tile_count ? 2 * tree->tile_count : FIRST_TILES;
    if (count > MOST_TILES)
        return FAIL(PCELL_ERROR_MEMORY, "the map is full, with %zu points", tree->points);
    struct tile *tiles = memory_resize(tree->tiles, count, sizeof *tiles);
    if (!tiles)
        return PCELL_ERROR_MEMORY;
    tree->tiles = tiles;

    struct tree_buffers larger = {0};
    const pcell_status status = create_buffers(count, &larger);
    if (status != PCELL_OK) {
        index_free(&larger);
        return status;
    }
    move_into(tree, &larger);
    while (tree->tile_count < count)
        tiles[tree->tile_count++] = (struct tile){0};
    return PCELL_OK;
}

void tiled_tree_free(struct tiled_tree *tree)
{
    index_free(&tree->buffers);
    memory_free(tree->tiles);
    *tree = (struct tiled_tree){0};
}

pcell_status tiled_tree_claim(struct tiled_tree *tree, size_t *tile)
{
    for (*tile = 0; *tile < tree->tile_count; ++*tile)
        if (tree->tiles[*tile].points == 0)
            return PCELL_OK;
    return grow(tree);
}

pcell_status tiled_tree_reserve(struct tiled_tree *tree, size_t free_tiles)
{
    size_t wanted = free_tiles;
    for (size_t tile = 0; tile < tree->tile_count; tile++)
        wanted += tree->tiles[tile].points > 0;
    while (tree->tile_count < wanted)
        TRY(grow(tree));
    return PCELL_OK;
}

void tiled_tree_append(struct tiled_tree *tree, size_t tile, const struct surface_point *points,
                       size_t count)
{
    const struct slots slots = slots_open(&tree->buffers);
    for (size_t i = 0; i < count; i++)
        slots_put(&slots, tile * TILE_SLOTS + tree->tiles[tile].used++, &points[i]);
    tree->tiles[tile].points += (uint32_t)count;
    tree->points += count;
}

size_t tiled_tree_read(const struct tiled_tree *tree, size_t tile, struct surface_point *points)
{
    const struct point_block *leaves = pcell_buffer_read(tree->buffers.leaves);
    const struct normal_block *normals = pcell_buffer_read(tree->buffers.normals);
    const size_t first = tile * TILE_SLOTS;
    size_t count = 0;
    for (size_t slot = first; slot < first + tree->tiles[tile].used; slot++)
        if (leaves[slot / BLOCK].id[slot % BLOCK] != NO_ID)
            points[count++] = surface_point_at(leaves, normals, slot);
    return count;
}

void tiled_tree_clear(struct tiled_tree *tree, size_t tile)
{
    struct box_block *nodes = pcell_buffer_write(tree->buffers.nodes);
    for (size_t leaf = 0; leaf < blocks_for(tree->tiles[tile].used); leaf++)
        empty_box(nodes, tile * TILE_LEAVES + leaf);
    tree->points -= tree->tiles[tile].points;
    tree->tiles[tile] = (struct tile){0};
}

void tiled_tree_drop_beyond(struct tiled_tree *tree, const double centre[3], double distance)
{
    const struct slots slots = slots_open(&tree->buffers);
    for (size_t number = 0; number < tree->tile_count; number++) {
        struct tile *tile = &tree->tiles[number];
        uint32_t dropped = 0;
        for (size_t leaf = 0; leaf < blocks_for(tile->used); leaf++)
            dropped +=
                slots_drop_beyond(&slots, number * TILE_LEAVES + leaf, centre, distance * distance);
        tile->points -= dropped;
        tree->points -= dropped;
        if (tile->points == 0)
            tiled_tree_clear(tree, number);
    }
}

static void subtract(float values[3][BLOCK], const float shift[3])
{
    for (int axis = 0; axis < 3; axis++)
        for (size_t place = 0; place < BLOCK; place++)
            values[axis][place] -= shift[axis];
}

/* Rounding keeps values in order, so the boxes still hold their points. */
void tiled_tree_recentre(struct tiled_tree *tree, const float shift[3])
{
    const struct slots slots = slots_open(&tree->buffers);
    for (size_t tile = 0; tile < tree->tile_count; tile++)
        for (size_t leaf = 0; leaf < blocks_for(tree->tiles[tile].used); leaf++)
            subtract(slots.leaves[tile * TILE_LEAVES + leaf].at, shift);
    for (size_t node = 0; node < tree->tile_count * BLOCK; node++) {
        subtract(slots.nodes[node].low, shift);
        subtract(slots.nodes[node].high, shift);
    }
    for (int axis = 0; axis < 3; axis++)
        tree->origin[axis] += shift[axis];
}

void tiled_tree_enclose(const struct tiled_tree *tree)
{
    enclose_levels(&tree->buffers);
}

static const struct box_block *boxes_of_tiles(const struct tiled_tree *tree)
{
    const struct box_block *nodes = pcell_buffer_read(tree->buffers.nodes);
    return nodes + tree->buffers.shape.level_start[ABOVE_TILES];
}

size_t tiled_tree_nearest_tile(const struct tiled_tree *tree, const float point[3])
{
    const struct box_block *boxes = boxes_of_tiles(tree);
    size_t nearest = 0;
    float least = INFINITY;
    for (size_t tile = 0; tile < tree->tile_count && least > 0; tile++) {
        if (tree->tiles[tile].points == 0)
            continue;
        const float distance = squared_to_box(&boxes[tile / BLOCK], tile % BLOCK, point);
        nearest = distance < least ? tile : nearest;
        least = distance < least ? distance : least;
    }
    return nearest;
}

double tiled_tree_extent(const struct tiled_tree *tree, const double centre[3])
{
    double most = 0;
    for (size_t tile = 0; tile < tree->tile_count; tile++) {
        if (tree->tiles[tile].points == 0)
            continue;
        const struct box_block *node = &boxes_of_tiles(tree)[tile / BLOCK];
        const double distance = squared_to_far_corner(node->low, node->high, tile % BLOCK, centre);
        most = distance > most ? distance : most;
    }
    return sqrt(most);
}
