#include "cli/thinning.h"

#include "cli/extent.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 1024, SLOTS_PER_CELL = 2 };

/* Beyond this, a double no longer tells a cell's number from the next. */
static const double LARGEST_INDEX = 0x1p50;

/* Places in a cell count from its corner, and in units of its size. */
struct cell {
    int64_t index[3];
    double sum[3];
    size_t points;
    size_t nearest_row;
    double nearest_squared;
};

/* The cells that hold a point, and a hash table of them. */
struct grid {
    pcell_points points;
    double voxel;
    bool skips_zeros;
    struct cell *cells;
    size_t count;
    size_t capacity; /* A power of two. */
    size_t *slots;   /* A cell's number from 1, or 0. */
};

struct location {
    int64_t index[3];
    double place[3];
};

static bool is_zero(const double point[3])
{
    return point[0] == 0 && point[1] == 0 && point[2] == 0;
}

/* Sensors write (0, 0, 0) where they saw nothing. */
static bool has_repeated_zeros(pcell_points points)
{
    size_t zeros = 0;
    for (size_t row = 0; row < points.count && zeros < 2; row++) {
        double point[3];
        zeros += read_finite_point(points, row, point) && is_zero(point);
    }
    return zeros > 1;
}

/* False for a point that is left out. */
static bool locate(const struct grid *grid, size_t row, struct location *location)
{
    double point[3];
    if (!read_finite_point(grid->points, row, point) || (grid->skips_zeros && is_zero(point)))
        return false;
    for (size_t axis = 0; axis < 3; axis++) {
        const double in_cells = point[axis] / grid->voxel;
        location->index[axis] = (int64_t)floor(in_cells);
        location->place[axis] = in_cells - floor(in_cells);
    }
    return true;
}

/* The slot that holds a cell, or the empty one where it belongs. */
static size_t *find_slot(const struct grid *grid, const int64_t index[3])
{
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    uint64_t hash = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        hash = (hash + (uint64_t)index[axis]) * golden_ratio;
        hash ^= hash >> 32;
    }
    const size_t mask = SLOTS_PER_CELL * grid->capacity - 1;
    size_t slot = (size_t)hash & mask;
    while (grid->slots[slot] > 0 &&
           memcmp(grid->cells[grid->slots[slot] - 1].index, index, sizeof(int64_t[3])) != 0)
        slot = (slot + 1) & mask;
    return &grid->slots[slot];
}

/* False if memory runs out. */
static bool grow(struct grid *grid)
{
    const size_t capacity = grid->capacity > 0 ? 2 * grid->capacity : FIRST_CAPACITY;
    struct cell *cells = reallocarray(grid->cells, capacity, sizeof *cells);
    if (!cells)
        return false;
    grid->cells = cells;
    grid->capacity = capacity;
    free(grid->slots);
    grid->slots = calloc(SLOTS_PER_CELL * capacity, sizeof *grid->slots);
    if (!grid->slots)
        return false;
    for (size_t i = 0; i < grid->count; i++)
        *find_slot(grid, cells[i].index) = i + 1;
    return true;
}

/* There must be room for one more. */
static struct cell *find_or_add_cell(struct grid *grid, const int64_t index[3])
{
    size_t *slot = find_slot(grid, index);
    if (*slot == 0) {
        grid->cells[grid->count++] =
            (struct cell){.index = {index[0], index[1], index[2]}, .nearest_squared = INFINITY};
        *slot = grid->count;
    }
    return &grid->cells[*slot - 1];
}

static bool sum_cells(struct grid *grid)
{
    for (size_t row = 0; row < grid->points.count; row++) {
        struct location location;
        if (!locate(grid, row, &location))
            continue;
        if (grid->count == grid->capacity && !grow(grid))
            return false;
        struct cell *cell = find_or_add_cell(grid, location.index);
        for (size_t axis = 0; axis < 3; axis++)
            cell->sum[axis] += location.place[axis];
        cell->points++;
    }
    return true;
}

static void find_nearest(struct grid *grid)
{
    for (size_t row = 0; row < grid->points.count && grid->count > 0; row++) {
        struct location location;
        if (!locate(grid, row, &location))
            continue;
        struct cell *cell = &grid->cells[*find_slot(grid, location.index) - 1];
        double squared = 0;
        for (size_t axis = 0; axis < 3; axis++) {
            const double gap = location.place[axis] - cell->sum[axis] / (double)cell->points;
            squared += gap * gap;
        }
        if (squared < cell->nearest_squared) {
            cell->nearest_squared = squared;
            cell->nearest_row = row;
        }
    }
}

static int compare_rows(const void *first, const void *second)
{
    const size_t left = *(const size_t *)first;
    const size_t right = *(const size_t *)second;
    return (left > right) - (left < right);
}

static enum exit_status choose(struct grid *grid, struct chosen_rows *rows)
{
    if (!sum_cells(grid))
        return fail_out_of_memory();
    find_nearest(grid);
    rows->items = calloc(grid->count + 1, sizeof *rows->items); /* NULL would mean all. */
    if (!rows->items)
        return fail_out_of_memory();
    rows->count = grid->count;
    for (size_t i = 0; i < grid->count; i++)
        rows->items[i] = grid->cells[i].nearest_row;
    qsort(rows->items, rows->count, sizeof *rows->items, compare_rows);
    return STATUS_SUCCESS;
}

static enum exit_status check_voxel(pcell_points points, double voxel)
{
    const struct extent extent = measure_extent(points);
    for (size_t axis = 0; axis < 3; axis++) {
        const double farthest = fmax(-extent.lowest[axis], extent.highest[axis]);
        if (farthest / voxel > LARGEST_INDEX) {
            complain("a voxel of %g is too small for coordinates as large as %g", voxel, farthest);
            return STATUS_BAD_INPUT;
        }
    }
    return STATUS_SUCCESS;
}

enum exit_status thin_out(pcell_points points, double voxel, struct chosen_rows *rows)
{
    RETURN_IF_FAILED(check_voxel(points, voxel));
    struct grid grid = {
        .points = points, .voxel = voxel, .skips_zeros = has_repeated_zeros(points)};
    const enum exit_status status = choose(&grid, rows);
    free(grid.cells);
    free(grid.slots);
    return status;
}
