#include "host/thinning.h"

#include "support/error.h"
#include "support/hash_word.h"
#include "support/memory.h"
#include "support/progress.h"
#include "support/view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 1024, SLOTS_PER_CELL = 2, ROWS_PER_REPORT = 1 << 16 };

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
    const struct cloud *cloud;
    double voxel;
    struct cell *cells;
    size_t count;
    size_t capacity; /* A power of two. */
    size_t *slots;   /* A cell's number from 1, or 0. */
};

struct location {
    int64_t index[3];
    double place[3];
};

static pcell_status locate(const struct grid *grid, size_t row, struct location *location)
{
    double point[3];
    view_read(grid->cloud->rows.view, row, point);
    for (size_t axis = 0; axis < 3; axis++) {
        const double in_cells = point[axis] / grid->voxel;
        if (fabs(in_cells) > LARGEST_INDEX)
            return FAIL(PCELL_ERROR_ARGUMENT, "a voxel of %g is too small for the coordinate %g",
                        grid->voxel, point[axis]);
        location->index[axis] = (int64_t)floor(in_cells);
        location->place[axis] = in_cells - floor(in_cells);
    }
    return PCELL_OK;
}

/* The slot that holds a cell, or the empty one where it belongs. */
static size_t *find_slot(const struct grid *grid, const int64_t index[3])
{
    uint64_t hash = 0;
    for (size_t axis = 0; axis < 3; axis++)
        hash = hash_word(hash, (uint64_t)index[axis]);
    const size_t mask = SLOTS_PER_CELL * grid->capacity - 1;
    size_t slot = (size_t)hash & mask;
    while (grid->slots[slot] > 0 &&
           memcmp(grid->cells[grid->slots[slot] - 1].index, index, sizeof(int64_t[3])) != 0)
        slot = (slot + 1) & mask;
    return &grid->slots[slot];
}

static pcell_status grow(struct grid *grid)
{
    const size_t capacity = grid->capacity > 0 ? 2 * grid->capacity : FIRST_CAPACITY;
    struct cell *cells = memory_resize(grid->cells, capacity, sizeof *cells);
    if (!cells)
        return PCELL_ERROR_MEMORY;
    grid->cells = cells;
    grid->capacity = capacity;
    memory_free(grid->slots);
    grid->slots = memory_zeroed(SLOTS_PER_CELL * capacity, sizeof *grid->slots);
    if (!grid->slots)
        return PCELL_ERROR_MEMORY;
    for (size_t i = 0; i < grid->count; i++)
        *find_slot(grid, cells[i].index) = i + 1;
    return PCELL_OK;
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

static void add_to_centroid(struct cell *cell, const double place[3])
{
    for (size_t axis = 0; axis < 3; axis++)
        cell->sum[axis] += place[axis];
    cell->points++;
}

static void keep_if_nearest(struct cell *cell, const double place[3], size_t row)
{
    double squared = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        const double gap = place[axis] - cell->sum[axis] / (double)cell->points;
        squared += gap * gap;
    }
    if (squared < cell->nearest_squared) {
        cell->nearest_squared = squared;
        cell->nearest_row = row;
    }
}

enum pass { FIND_CENTROIDS, FIND_NEAREST, PASSES };

static pcell_status visit_rows(struct grid *grid, enum pass pass)
{
    const size_t rows = grid->cloud->rows.view.count;
    const uint64_t *usable = pcell_buffer_read(grid->cloud->usable);
    for (size_t row = 0; row < rows; row++) {
        if (row % ROWS_PER_REPORT == 0)
            TRY(progress_report("thinning", pass * rows + row, PASSES * rows));
        if (!row_is_usable(usable, row))
            continue;
        struct location location;
        TRY(locate(grid, row, &location));
        if (grid->count == grid->capacity)
            TRY(grow(grid));
        struct cell *cell = find_or_add_cell(grid, location.index);
        if (pass == FIND_CENTROIDS)
            add_to_centroid(cell, location.place);
        else
            keep_if_nearest(cell, location.place, row);
    }
    return PCELL_OK;
}

static int compare_rows(const void *first, const void *second)
{
    const size_t left = *(const size_t *)first;
    const size_t right = *(const size_t *)second;
    return (left > right) - (left < right);
}

pcell_status thin_out(const struct cloud *cloud, double voxel, size_t *rows, size_t *count)
{
    struct grid grid = {.cloud = cloud, .voxel = voxel};
    pcell_status status = visit_rows(&grid, FIND_CENTROIDS);
    if (status == PCELL_OK)
        status = visit_rows(&grid, FIND_NEAREST);
    *count = status == PCELL_OK ? grid.count : 0;
    for (size_t i = 0; i < *count; i++)
        rows[i] = grid.cells[i].nearest_row;
    qsort(rows, *count, sizeof *rows, compare_rows);
    memory_free(grid.cells);
    memory_free(grid.slots);
    return status;
}
