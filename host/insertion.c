#include "host/insertion.h"

#include "host/wary_normals.h"
#include "support/error.h"
#include "support/memory.h"

#include <string.h>
#include <sys/param.h>

/* A rebuilt tile keeps room for a tail. Half a tile of a built tree's slots is a subtree. */
enum { MOST_SORTED = TILE_SLOTS * 3 / 4, HALF_TILE = TILE_SLOTS / 2 };

enum { REBUILDS_PER_INSERTION = 2, LEAST_TAIL_TO_REBUILD = 4 * BLOCK };

/* A tile with fewer points is given up, which bounds the memory by the number of points. */
enum { LEAST_TILE_POINTS = TILE_SLOTS / 16 };

struct insertion {
    pcell_lease *lease;
    struct tiled_tree *tree;
    unsigned neighbors;
    unsigned rebuilds;
    struct surface_point *arrivals;
    size_t count;
    size_t new_count;               /* The rest were in sparse tiles. */
    uint32_t *homes;                /* Each arrival's tile. */
    size_t served_tiles;            /* Those below this have had their arrivals. */
    struct surface_point *gathered; /* Room for the arrivals and one tile. */
};

static pcell_status build_gathered(const struct insertion *insertion, size_t count,
                                   struct tree_buffers *built)
{
    static const double same_origin[3] = {0, 0, 0};
    pcell_points points = pcell_points_f32(insertion->gathered->at, count);
    points.stride = sizeof *insertion->gathered;
    struct cloud cloud;
    pcell_status status = cloud_survey_finite(insertion->lease, points, "map", &cloud);
    if (status == PCELL_OK)
        status = index_build(insertion->lease, &cloud, same_origin, built);
    cloud_free(&cloud);
    TRY(status);
    return index_add_normals(insertion->lease, built, insertion->neighbors);
}

/* Puts the first `count` gathered points in a tree's order, with new normals. They are wary ones,
 * or a scanner's rings would pass for surfaces, and hold the next scan back on this one's. */
static pcell_status sort_gathered(const struct insertion *insertion, size_t count)
{
    struct pyramid patch = {.level_count = 1, .neighbors = insertion->neighbors};
    struct tree_buffers built = {0};
    pcell_status status = build_gathered(insertion, count, &patch.levels[0].tree);
    if (status == PCELL_OK)
        status = wary_normals_view(insertion->lease, &patch, &built);
    const struct point_block *leaves = pcell_buffer_read(built.leaves);
    const struct normal_block *normals = pcell_buffer_read(built.normals);
    for (size_t slot = 0; slot < built.shape.points; slot++)
        insertion->gathered[slot] = surface_point_at(leaves, normals, slot);
    pyramid_free(&patch);
    return status;
}

static size_t tiles_for(size_t count)
{
    return count > MOST_SORTED ? 1 + howmany(count - MOST_SORTED, HALF_TILE) : 1;
}

static pcell_status fill_free_tiles(struct tiled_tree *tree, const struct surface_point *sorted,
                                    size_t count)
{
    while (count > 0) {
        const size_t taken = count > MOST_SORTED ? HALF_TILE : count;
        size_t tile = 0;
        TRY(tiled_tree_claim(tree, &tile));
        tiled_tree_append(tree, tile, sorted, taken);
        tree->tiles[tile].sorted = (uint32_t)taken;
        sorted += taken;
        count -= taken;
    }
    return PCELL_OK;
}

/* Rebuilds a tile together with the first `count` gathered points. */
static pcell_status rebuild(struct insertion *insertion, size_t tile, size_t count)
{
    count += tiled_tree_read(insertion->tree, tile, insertion->gathered + count);
    TRY(sort_gathered(insertion, count));
    TRY(tiled_tree_reserve(insertion->tree, tiles_for(count) - 1));
    tiled_tree_clear(insertion->tree, tile);
    insertion->rebuilds++;
    return fill_free_tiles(insertion->tree, insertion->gathered, count);
}

static pcell_status deliver_to(struct insertion *insertion, size_t tile)
{
    size_t count = 0;
    for (size_t i = 0; i < insertion->count; i++)
        if (insertion->homes[i] == tile)
            insertion->gathered[count++] = insertion->arrivals[i];
    if (insertion->tree->tiles[tile].used + count > TILE_SLOTS)
        return rebuild(insertion, tile, count);
    tiled_tree_append(insertion->tree, tile, insertion->gathered, count);
    return PCELL_OK;
}

static pcell_status deliver(struct insertion *insertion)
{
    struct tiled_tree *tree = insertion->tree;
    if (tree->points == 0) {
        memcpy(insertion->gathered, insertion->arrivals,
               insertion->count * sizeof *insertion->arrivals);
        TRY(sort_gathered(insertion, insertion->count));
        TRY(tiled_tree_reserve(tree, tiles_for(insertion->count)));
        return fill_free_tiles(tree, insertion->gathered, insertion->count);
    }
    for (size_t i = 0; i < insertion->count; i++)
        insertion->homes[i] = (uint32_t)tiled_tree_nearest_tile(tree, insertion->arrivals[i].at);
    for (; insertion->served_tiles < tree->tile_count; insertion->served_tiles++)
        if (tree->tiles[insertion->served_tiles].points > 0)
            TRY(deliver_to(insertion, insertion->served_tiles));
    return PCELL_OK;
}

/* A failure must not cost the map what it had. There is room: a sparse tile is either still free,
 * or has been filled to no more than MOST_SORTED. */
static void put_back_undelivered(const struct insertion *insertion)
{
    struct tiled_tree *tree = insertion->tree;
    size_t tile = 0;
    for (size_t i = insertion->new_count; i < insertion->count; i++) {
        if (insertion->homes[i] < insertion->served_tiles)
            continue;
        while (tree->tiles[tile].used == TILE_SLOTS)
            tile++;
        tiled_tree_append(tree, tile, &insertion->arrivals[i], 1);
    }
}

static pcell_status deliver_or_put_back(struct insertion *insertion)
{
    const pcell_status status = deliver(insertion);
    if (status != PCELL_OK)
        put_back_undelivered(insertion);
    return status;
}

static uint32_t tail_length(const struct tile *tile)
{
    return tile->used - tile->sorted;
}

static pcell_status rebuild_longest_tails(struct insertion *insertion)
{
    const struct tiled_tree *tree = insertion->tree;
    while (insertion->rebuilds < REBUILDS_PER_INSERTION) {
        size_t longest = 0;
        for (size_t tile = 1; tile < tree->tile_count; tile++)
            if (tail_length(&tree->tiles[tile]) > tail_length(&tree->tiles[longest]))
                longest = tile;
        if (tail_length(&tree->tiles[longest]) < LEAST_TAIL_TO_REBUILD)
            break;
        TRY(rebuild(insertion, longest, 0));
    }
    return PCELL_OK;
}

static bool is_sparse(const struct tile *tile)
{
    return tile->points > 0 && tile->points < LEAST_TILE_POINTS;
}

/* The points of sparse tiles arrive once more. */
static pcell_status list_arrivals(struct insertion *insertion, const struct surface_point *points,
                                  size_t count)
{
    struct tiled_tree *tree = insertion->tree;
    size_t room = count;
    for (size_t tile = 0; tile < tree->tile_count; tile++)
        room += is_sparse(&tree->tiles[tile]) ? tree->tiles[tile].points : 0;
    insertion->arrivals = memory_aligned(room, sizeof *points);
    insertion->gathered = memory_aligned(room + TILE_SLOTS, sizeof *points);
    insertion->homes = memory_zeroed(room, sizeof *insertion->homes);
    if (!insertion->arrivals || !insertion->gathered || !insertion->homes)
        return PCELL_ERROR_MEMORY;

    memcpy(insertion->arrivals, points, count * sizeof *points);
    insertion->count = insertion->new_count = count;
    for (size_t tile = 0; tile < tree->tile_count; tile++) {
        if (!is_sparse(&tree->tiles[tile]))
            continue;
        insertion->count += tiled_tree_read(tree, tile, insertion->arrivals + insertion->count);
        tiled_tree_clear(tree, tile);
    }
    return PCELL_OK;
}

pcell_status insert_points(pcell_lease *lease, struct tiled_tree *tree,
                           const struct surface_point *points, size_t count, unsigned neighbors)
{
    if (count == 0)
        return PCELL_OK;
    struct insertion insertion = {.lease = lease, .tree = tree, .neighbors = neighbors};
    pcell_status status = list_arrivals(&insertion, points, count);
    if (status == PCELL_OK)
        status = deliver_or_put_back(&insertion);
    if (status == PCELL_OK)
        status = rebuild_longest_tails(&insertion);
    memory_free(insertion.arrivals);
    memory_free(insertion.gathered);
    memory_free(insertion.homes);
    tiled_tree_enclose(tree);
    return status;
}
