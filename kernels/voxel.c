/* Voxel downsampling. A segment of rows sums its own cells in a small hash table, and deals them
 * to buckets; each bucket then merges what all the segments gave it. */
#include "kernels/rows.h"
#include "kernels/variant.h"

static const double FRACTION_UNIT = 1 << VOXEL_FRACTION_BITS;
static const float BRIGHTNESS_UNIT = 1 << 16;

struct table {
    uint32_t *places; /* 1 + a voxel's position, or 0 where free. */
    uint32_t last_place;
    struct voxel *voxels; /* In order of first appearance. */
    uint32_t count;
};

static struct table empty_table(void *scratch, size_t most_voxels)
{
    const size_t places = voxel_table_places(most_voxels);
    uint32_t *start = memset(scratch, 0, places * sizeof(uint32_t));
    return (struct table){start, (uint32_t)(places - 1), (struct voxel *)(start + places), 0};
}

INLINE uint32_t hash_cell(int32_t x, int32_t y, int32_t z)
{
    uint32_t hash =
        (uint32_t)x * 0x9e3779b1U + (uint32_t)y * 0x85ebca77U + (uint32_t)z * 0xc2b2ae3dU;
    hash = (hash ^ hash >> 15) * 0x2c1b3c6dU;
    return hash ^ hash >> 13;
}

/* Buckets take the hash's high bits and tables its low ones. */
INLINE size_t bucket_of(const struct voxel *voxel, uint32_t buckets)
{
    return (uint64_t)hash_cell(voxel->cell[0], voxel->cell[1], voxel->cell[2]) * buckets >> 32;
}

/* Whether a cell is new cannot be predicted, so that takes no branch: an empty voxel for it is
 * always laid after the last, and a free place is pointed there. */
INLINE void table_add(struct table *table, uint32_t hash, struct voxel more)
{
    table->voxels[table->count] =
        (struct voxel){.cell = {more.cell[0], more.cell[1], more.cell[2]}};
    for (uint32_t place = hash;; place++) {
        uint32_t *entry = &table->places[place & table->last_place];
        const uint32_t is_free = *entry == 0;
        table->count += is_free;
        *entry |= table->count & -is_free;

        struct voxel *voxel = &table->voxels[*entry - 1];
        const int32_t difference = (voxel->cell[0] ^ more.cell[0]) |
                                   (voxel->cell[1] ^ more.cell[1]) |
                                   (voxel->cell[2] ^ more.cell[2]);
        if (difference == 0) {
            voxel->count += more.count;
            voxel->sum[0] += more.sum[0];
            voxel->sum[1] += more.sum[1];
            voxel->sum[2] += more.sum[2];
            voxel->brightness += more.brightness;
            return;
        }
    }
}

/* For magnitudes below 2^51: adding the constant pushes the fraction out of the mantissa. */
INLINE vdouble vdouble_floor(vdouble value)
{
    const double rounder = 0x1.8p52;
    const vdouble nearest = (value + rounder) - rounder;
    const vdouble one = 1 - (vdouble){0};
    return nearest - (vdouble)((nearest > value) & (vlong)one);
}

/* In cells along one axis. A loop of its own keeps many divisions in flight. */
INLINE void project(const struct chunk *chunk, const struct voxel_frame *frame, int axis,
                    double *restrict positions)
{
    const double *along = frame->axes[axis];
    for (size_t i = 0; i < CHUNK; i++) {
        const double x = chunk->at[0][i] - frame->anchor[0];
        const double y = chunk->at[1][i] - frame->anchor[1];
        const double z = chunk->at[2][i] - frame->anchor[2];
        positions[i] = (along[0] * x + along[1] * y + along[2] * z) / frame->size;
    }
}

/* A chunk's cells on one axis, and each point's fixed-point position within its cell. */
static bool locate(const struct chunk *chunk, const struct voxel_grid *grid, int axis,
                   int32_t *restrict cells, int32_t *restrict fractions)
{
    double positions[CHUNK];
    project(chunk, &grid->frame, axis, positions);
    const double base = grid->base[axis];
    vlong outside = {0};
    for (size_t i = 0; i < CHUNK; i += DOUBLE_LANES) {
        const vdouble position = vdouble_load(positions + i);
        const vdouble whole = vdouble_floor(position);
        const vdouble cell = whole - base;
        const vlong inside = (cell <= VOXEL_CELL_LIMIT) & (cell >= -VOXEL_CELL_LIMIT);
        outside |= ~inside;

        const vdouble fraction = (position - whole) * FRACTION_UNIT + 0.5;
        const vint_half narrow_cell = __builtin_convertvector(cell, vint_half);
        const vint_half narrow_fraction = __builtin_convertvector(fraction, vint_half);
        memcpy(cells + i, &narrow_cell, sizeof narrow_cell);
        memcpy(fractions + i, &narrow_fraction, sizeof narrow_fraction);
    }
    return !vlong_any(outside);
}

/* In fixed point, for the usable rows of the chunk that starts at `first`. */
static void read_brightness(pcell_colors colors, size_t first, uint64_t usable,
                            uint32_t brightness[CHUNK])
{
    for (; usable; usable &= usable - 1) {
        const size_t row = first + (size_t)__builtin_ctzll(usable);
        *brightness++ = (uint32_t)(view_brightness(colors, row) * BRIGHTNESS_UNIT);
    }
}

static bool add_chunk(struct table *table, const struct chunk *chunk,
                      const uint32_t brightness[CHUNK], const struct voxel_grid *grid)
{
    int32_t cells[3][CHUNK];
    int32_t fractions[3][CHUNK];
    for (int axis = 0; axis < 3; axis++)
        if (!locate(chunk, grid, axis, cells[axis], fractions[axis]))
            return false;

    uint32_t hashes[CHUNK];
    for (size_t i = 0; i < CHUNK; i++)
        hashes[i] = hash_cell(cells[0][i], cells[1][i], cells[2][i]);

    for (size_t i = 0; i < chunk->count; i++) {
        const struct voxel point = {
            .cell = {cells[0][i], cells[1][i], cells[2][i]},
            .count = 1,
            .sum = {(uint32_t)fractions[0][i], (uint32_t)fractions[1][i],
                    (uint32_t)fractions[2][i]},
            .brightness = brightness[i],
        };
        table_add(table, hashes[i], point);
    }
    return true;
}

/* A counting sort, which keeps the order within each bucket. */
static void deal(const struct table *table, uint32_t buckets, struct voxel *voxels,
                 uint32_t *starts)
{
    uint32_t next[VOXEL_MOST_BUCKETS] = {0};
    for (size_t i = 0; i < table->count; i++)
        next[bucket_of(&table->voxels[i], buckets)]++;

    starts[0] = 0;
    for (size_t bucket = 0; bucket < buckets; bucket++) {
        starts[bucket + 1] = starts[bucket] + next[bucket];
        next[bucket] = starts[bucket];
    }
    for (size_t i = 0; i < table->count; i++)
        voxels[next[bucket_of(&table->voxels[i], buckets)]++] = table->voxels[i];
}

bool KERNEL(voxel_gather)(pcell_points rows, const uint64_t *usable, const struct voxel_grid *grid,
                          void *scratch, struct voxel *voxels, uint32_t *starts)
{
    struct table table = empty_table(scratch, rows.count);
    uint32_t brightness[CHUNK] = {0};
    for (size_t first = 0; first < rows.count; first += CHUNK) {
        if (!usable[first / CHUNK])
            continue;
        struct chunk chunk;
        chunk_read_usable(&chunk, rows, first, usable[first / CHUNK]);
        if (grid->has_brightness)
            read_brightness(rows.colors, first, usable[first / CHUNK], brightness);
        if (!add_chunk(&table, &chunk, brightness, grid))
            return false;
    }
    deal(&table, grid->buckets, voxels, starts);
    return true;
}

static void find_centroid(const struct voxel *voxel, const struct voxel_grid *grid,
                          double *centroid)
{
    const struct voxel_frame *frame = &grid->frame;
    double offset[3] = {0, 0, 0};
    for (int axis = 0; axis < 3; axis++) {
        const double within = (double)(int64_t)voxel->sum[axis] / (voxel->count * FRACTION_UNIT);
        const double position = (voxel->cell[axis] + grid->base[axis] + within) * frame->size;
        for (int i = 0; i < 3; i++)
            offset[i] += position * frame->axes[axis][i];
    }
    for (int i = 0; i < 3; i++)
        centroid[i] = frame->anchor[i] + offset[i];
    if (grid->has_brightness)
        centroid[3] = (double)(int64_t)voxel->brightness / voxel->count / BRIGHTNESS_UNIT;
}

size_t KERNEL(voxel_merge)(const struct gathered_voxels *gathered, size_t bucket, size_t count,
                           const struct voxel_grid *grid, void *scratch, double *centroids)
{
    struct table table = empty_table(scratch, count);
    for (size_t segment = 0; segment < gathered->segments; segment++) {
        const struct voxel *voxels = gathered->voxels + segment * gathered->stride;
        const uint32_t *starts = gathered->starts + segment * (grid->buckets + 1);
        for (size_t i = starts[bucket]; i < starts[bucket + 1]; i++) {
            const int32_t *cell = voxels[i].cell;
            table_add(&table, hash_cell(cell[0], cell[1], cell[2]), voxels[i]);
        }
    }
    for (size_t i = 0; i < table.count; i++)
        find_centroid(&table.voxels[i], grid, centroids + i * centroid_width(grid));
    return table.count;
}
