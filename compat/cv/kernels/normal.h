/* Normal random numbers. Each takes an unknown number of steps, so one segment makes them all. */
#ifndef COMPAT_CV_KERNELS_NORMAL_H
#define COMPAT_CV_KERNELS_NORMAL_H

#include "compat/cv/kernels/uniform.h"
#include "compat/cv/ziggurat.h"

/* OpenCV scales in float for all but doubles, and so for 32-bit integers too. */
INLINE real scaled_normal(const struct pattern *pattern, size_t i, float normal, int depth)
{
    if (REAL_DEPTH == CV_64F && depth != CV_64F)
        return normal * (float)pattern->scale[i] + (float)pattern->offset[i];
    return normal * pattern->scale[i] + pattern->offset[i];
}

/* On x86-64, OpenCV rounds whatever is too large for 32 bits to the lowest integer. */
static void wrap_overflows(real *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        numbers[i] = numbers[i] < (real)0x1p31 ? numbers[i] : (real)INT32_MIN;
}

uint64_t REAL_KERNEL(normal)(const struct operands *operands, const pcell_segment *segment,
                             void *record)
{
    (void)record;
    const struct random_params *params = segment->params;
    const struct grid *grid = &operands->output;
    const int depth = grid->depth;
    struct pattern pattern;
    pattern_fill(&pattern, params, grid_numbers(grid));

    uint64_t state = params->state;
    struct chunk chunk;
    for (chunk_start(&chunk, segment->first); chunk_advance(&chunk, segment, CHUNK);) {
        float normals[CHUNK * MOST_CHANNELS];
        const size_t count = chunk.count * grid->channels;
        state = draw_normals(state, count, normals);
        real *numbers = chunk_place(&chunk, grid);
        for (size_t first = 0; first < count; first += PERIOD)
            for (size_t i = 0; i < MIN(PERIOD, count - first); i++)
                numbers[first + i] = scaled_normal(&pattern, i, normals[first + i], depth);
        if (depth < CV_32F)
            wrap_overflows(numbers, count);
        chunk_write(&chunk, grid, numbers);
    }
    return state;
}

#endif
