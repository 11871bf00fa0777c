/* A tree that points can join and leave. The searches need correct boxes but no particular order,
 * so each node of level 1, a tile, holds one patch of space and is built by itself. */
#ifndef HOST_TILED_TREE_H
#define HOST_TILED_TREE_H

#include "host/slots.h"

enum { TILE_LEAVES = BLOCK * BLOCK, TILE_SLOTS = TILE_LEAVES * BLOCK };

struct tile {
    uint32_t sorted; /* The first slots, which are in a tree's order. A tail follows them. */
    uint32_t used;   /* With that tail. */
    uint32_t points; /* Less the holes. 0 for a free tile. */
};

/* All zeros is an empty one. */
struct tiled_tree {
    double origin[3];            /* Of all coordinates below. */
    struct tree_buffers buffers; /* Only for searches of the nearest point, within a limit. */
    struct tile *tiles;
    size_t tile_count;
    size_t points;
};

void tiled_tree_free(struct tiled_tree *tree);

/* Finds a free tile, for which the tree may have to grow. */
pcell_status tiled_tree_claim(struct tiled_tree *tree, size_t *tile);

/* Grows the tree until so many claims cannot fail. */
pcell_status tiled_tree_reserve(struct tiled_tree *tree, size_t free_tiles);

/* The tile must have that many unused slots. */
void tiled_tree_append(struct tiled_tree *tree, size_t tile, const struct surface_point *points,
                       size_t count);

/* Copies a tile's points, and returns their number. */
size_t tiled_tree_read(const struct tiled_tree *tree, size_t tile, struct surface_point *points);

void tiled_tree_clear(struct tiled_tree *tree, size_t tile);

void tiled_tree_drop_beyond(struct tiled_tree *tree, const double centre[3], double distance);

/* Moves the origin, and leaves the points where they are. */
void tiled_tree_recentre(struct tiled_tree *tree, const float shift[3]);

/* Brings the upper boxes up to date. Searches, and the calls below, need that after any change. */
void tiled_tree_enclose(const struct tiled_tree *tree);

/* The tile in use whose box is nearest to a point. There must be one. */
size_t tiled_tree_nearest_tile(const struct tiled_tree *tree, const float point[3]);

/* No point lies farther than this from `centre`. */
double tiled_tree_extent(const struct tiled_tree *tree, const double centre[3]);

#endif
