/* A segment goes by in chunks of packed reals: the caller's own where they are such, or else
 * copies that stay in the cache. */
#ifndef COMPAT_CV_KERNELS_CHUNKS_H
#define COMPAT_CV_KERNELS_CHUNKS_H

#include "compat/cv/kernels/elements.h"
#include "compat/cv/kernels/kernels.h"

/* Elements. As a multiple of TOTALS, it does not change which total a number goes to. */
enum { CHUNK = 8 * TOTALS };

struct chunk {
    size_t first;
    size_t count;
    _Alignas(64) real copy[CHUNK * MOST_CHANNELS];
};

/* Moves on by up to `most` elements, and says whether the segment had any more. */
INLINE bool chunk_advance(struct chunk *chunk, const pcell_segment *segment, size_t most)
{
    chunk->first += chunk->count;
    chunk->count = MIN(most, segment->first + segment->count - chunk->first);
    return chunk->count > 0;
}

INLINE void chunk_start(struct chunk *chunk, size_t first)
{
    chunk->first = first;
    chunk->count = 0;
}

/* The chunk's place in the grid, or its copy if the grid cannot be used as it is. */
static real *chunk_place(struct chunk *chunk, const struct grid *grid)
{
    const size_t row = chunk->first / grid->cols;
    const size_t col = chunk->first % grid->cols;
    unsigned char *place = grid_at(grid, row, col);
    const bool is_one_run = grid_has_packed_rows(grid) && col + chunk->count <= grid->cols;
    if (grid->depth == REAL_DEPTH && is_one_run && (uintptr_t)place % sizeof(real) == 0)
        return (real *)place;
    return chunk->copy;
}

static const real *chunk_read(struct chunk *chunk, const struct grid *grid)
{
    real *numbers = chunk_place(chunk, grid);
    if (numbers == chunk->copy)
        move_elements(FROM_GRID, grid, chunk->first, chunk->count, numbers);
    return numbers;
}

/* `numbers` came from chunk_place(), and have been filled. */
static void chunk_write(struct chunk *chunk, const struct grid *grid, real *numbers)
{
    if (numbers == chunk->copy)
        move_elements(TO_GRID, grid, chunk->first, chunk->count, numbers);
}

/* Repeats a value for each channel over as many numbers as there are totals. */
INLINE void spread(const double *by_channel, size_t channels, double *spread_out, size_t count)
{
    for (size_t i = 0; i < count; i++)
        spread_out[i] = i < channels ? by_channel[i] : spread_out[i - channels];
}

#endif
