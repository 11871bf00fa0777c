/* An array's elements, in the form that codelets take. */
#ifndef COMPAT_CV_GRID_H
#define COMPAT_CV_GRID_H

#include <opencv2/core/types_c.h>

#include <stdbool.h>

/* Elements are numbered along the rows. A stride is in bytes, and needs no alignment. */
struct grid {
    unsigned char *data;
    size_t rows;
    size_t cols;
    size_t channels;
    size_t row_stride;
    size_t element_stride;
    size_t channel_stride;
    int depth;
};

static inline size_t depth_bytes(int depth)
{
    return (size_t)CV_ELEM_SIZE1(depth);
}

static inline struct grid grid_packed(void *data, size_t rows, size_t cols, size_t channels,
                                      int depth)
{
    const size_t bytes = depth_bytes(depth);
    const size_t element = channels * bytes;
    return (struct grid){data, rows, cols, channels, cols * element, element, bytes, depth};
}

static inline size_t grid_elements(const struct grid *grid)
{
    return grid->rows * grid->cols;
}

static inline size_t grid_numbers(const struct grid *grid)
{
    return grid_elements(grid) * grid->channels;
}

static inline unsigned char *grid_at(const struct grid *grid, size_t row, size_t col)
{
    return grid->data + row * grid->row_stride + col * grid->element_stride;
}

static inline struct grid grid_row(struct grid grid, size_t row)
{
    grid.data = grid_at(&grid, row, 0);
    grid.rows = 1;
    return grid;
}

static inline bool grid_has_packed_rows(const struct grid *grid)
{
    const size_t bytes = depth_bytes(grid->depth);
    return grid->channel_stride == bytes && grid->element_stride == grid->channels * bytes;
}

static inline bool grid_is_packed(const struct grid *grid)
{
    return grid_has_packed_rows(grid) &&
           (grid->rows <= 1 || grid->row_stride == grid->cols * grid->element_stride);
}

/* The same elements in one row, if they are evenly spaced. */
static inline struct grid grid_flattened(struct grid grid)
{
    if (grid.cols == 1 && grid.rows > 1)
        grid.element_stride = grid.row_stride;
    else if (grid.row_stride != grid.cols * grid.element_stride)
        return grid;
    grid.cols *= grid.rows;
    grid.rows = 1;
    return grid;
}

/* The channels of a grid with packed rows, as columns. */
static inline struct grid grid_single_channel(struct grid grid)
{
    grid.cols *= grid.channels;
    grid.element_stride = grid.channel_stride;
    grid.channels = 1;
    return grid;
}

static inline struct grid grid_transposed(struct grid grid)
{
    struct grid transposed = grid;
    transposed.rows = grid.cols;
    transposed.cols = grid.rows;
    transposed.row_stride = grid.element_stride;
    transposed.element_stride = grid.row_stride;
    return transposed;
}

/* Copies all the numbers to packed doubles, in order. */
void grid_read(const struct grid *grid, double *numbers);

/* The reverse. Integers are rounded half to even, and saturate. */
void grid_write(const struct grid *grid, const double *numbers);

#endif
