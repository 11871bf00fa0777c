/* A work-group adds up its threads' terms in the CPU's order: block after block for each place in a
 * block, and then the places by halves. */
#ifndef KERNELS_GPU_GROUP_SUMS_H
#define KERNELS_GPU_GROUP_SUMS_H

#include "kernels/parameters.h"

/* A tile holds BLOCK of the sums' terms, so that each thread has one running total to add up. Its
 * rows are padded to keep neighbouring rows in different banks. */
enum { TILE_ROW = BATCH + BLOCK };

/* Leaves each row's running totals in its first BLOCK places. */
INLINE void add_up_blocks(PCELL_LOCAL float *tile)
{
    PCELL_LOCAL float *terms = tile + pcell_thread() / BLOCK * TILE_ROW + pcell_thread() % BLOCK;
    float total = 0;
    UNROLL
    for (int block = 0; block < BATCH_BLOCKS; block++)
        total += terms[block * BLOCK];
    terms[0] = total;
}

INLINE float fold_by_halves(PCELL_LOCAL const float *row)
{
    float quarters[4];
    UNROLL
    for (int i = 0; i < 4; i++)
        quarters[i] = (row[i] + row[i + 8]) + (row[i + 4] + row[i + 12]);
    return (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]);
}

/* Every thread of the group calls it. The tile has BLOCK rows. */
INLINE void add_up_terms(const float terms[SUM_COUNT], uint32_t width, PCELL_LOCAL float *tile,
                         PCELL_GLOBAL float *sums)
{
    const uint32_t thread = pcell_thread();
    UNROLL
    for (uint32_t first = 0; first < SUM_COUNT; first += BLOCK) {
        UNROLL
        for (int row = 0; row < BLOCK; row++)
            tile[row * TILE_ROW + thread] = terms[first + row];
        pcell_barrier();
        add_up_blocks(tile);
        pcell_barrier();
        if (thread < BLOCK && first < width)
            sums[first + thread] = fold_by_halves(tile + thread * TILE_ROW);
        pcell_barrier();
    }
}

#endif
