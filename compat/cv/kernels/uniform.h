/* Uniform random numbers, with OpenCV's bits. A segment jumps ahead to its own place in the
 * sequence, and answers with the state that it ends on. */
#ifndef COMPAT_CV_KERNELS_UNIFORM_H
#define COMPAT_CV_KERNELS_UNIFORM_H

#include "compat/cv/kernels/chains.h"
#include "compat/cv/kernels/chunks.h"

enum { PERIOD = 48 }; /* Whole vectors, and whole elements of any channels. */
enum { BLOCK_NUMBERS = 1024, MOST_DRAWS = BLOCK_NUMBERS + MOST_CHANNELS };

/* The parameters of each number in a period. */
struct pattern {
    real scale[PERIOD];
    real offset[PERIOD];
    uint32_t lowest[PERIOD];
    uint32_t width[PERIOD]; /* 2^32 is 0. */
    double reciprocal[PERIOD];
};

static void pattern_fill(struct pattern *pattern, const struct random_params *params, size_t count)
{
    for (size_t channel = 0; channel < params->channels; channel++) {
        const double reciprocal = 1 / (double)params->width[channel];
        for (size_t i = channel; i < MIN(count, PERIOD); i += params->channels) {
            pattern->scale[i] = (real)params->scale[channel];
            pattern->offset[i] = (real)params->offset[channel];
            pattern->lowest[i] = (uint32_t)params->lowest[channel];
            pattern->width[i] = (uint32_t)params->width[channel];
            pattern->reciprocal[i] = reciprocal;
        }
    }
}

INLINE real uniform_real(const struct pattern *pattern, size_t i, uint64_t state)
{
    if (REAL_DEPTH == CV_32F)
        return uniform_float(state, (float)pattern->scale[i], (float)pattern->offset[i]);
    const int64_t halves_swapped = (int64_t)(state << 32 | state >> 32);
    return (real)halves_swapped * pattern->scale[i] + pattern->offset[i];
}

/* Vectors cannot divide integers. The added half keeps the product clear of whole numbers by far
 * more than its error, so the quotient is exact. */
INLINE real uniform_integer(const struct pattern *pattern, size_t i, uint64_t state)
{
    const uint32_t draw = (uint32_t)state;
    const uint32_t quotient = (uint32_t)((draw + 0.5) * pattern->reciprocal[i]);
    return (real)(int32_t)(pattern->lowest[i] + (draw - quotient * pattern->width[i]));
}

INLINE void shape_draws(bool is_integer, const struct pattern *restrict pattern,
                        const uint64_t *restrict draws, size_t count, real *restrict numbers)
{
    for (; count >= PERIOD; count -= PERIOD, draws += PERIOD, numbers += PERIOD)
        for (size_t i = 0; i < PERIOD; i++)
            numbers[i] = is_integer ? uniform_integer(pattern, i, draws[i])
                                    : uniform_real(pattern, i, draws[i]);
    for (size_t i = 0; i < count; i++)
        numbers[i] =
            is_integer ? uniform_integer(pattern, i, draws[i]) : uniform_real(pattern, i, draws[i]);
}

/* ---- Drawing bytes: four to a step, within blocks that start again on each row ---- */

INLINE size_t block_elements(const struct grid *grid)
{
    return (BLOCK_NUMBERS + grid->channels - 1) / grid->channels;
}

/* Numbers that do not fill a step take one each. */
INLINE size_t steps_for_bytes(size_t numbers)
{
    return numbers / 4 + numbers % 4;
}

/* For the elements of a row before `col`, which ends a block. */
static size_t steps_before_col(const struct grid *grid, size_t col)
{
    const size_t block = block_elements(grid);
    return col / block * steps_for_bytes(block * grid->channels) +
           steps_for_bytes(col % block * grid->channels);
}

/* The first element, from this one on, that starts a block. */
static size_t block_start_from(const struct grid *grid, size_t element)
{
    const size_t block = block_elements(grid);
    const size_t col = element % grid->cols;
    return element - col + MIN((col + block - 1) / block * block, grid->cols);
}

static void draw_bytes(struct chains *chains, size_t count, uint64_t *restrict draws)
{
    uint64_t states[MOST_DRAWS / 4];
    run_chains(chains, count / 4, states);
    for (size_t i = 0; i < count / 4; i++) {
        UNROLL
        for (size_t byte = 0; byte < 4; byte++)
            draws[4 * i + byte] = (uint32_t)((int32_t)states[i] >> (CHAR_BIT * byte));
    }
    run_chains(chains, count % 4, draws + count / 4 * 4);
}

/* A segment fills the blocks that start inside it. */
static uint64_t fill_from_bytes(const struct grid *grid, const pcell_segment *segment,
                                const struct pattern *pattern)
{
    const struct random_params *params = segment->params;
    struct chunk chunk;
    chunk.first = block_start_from(grid, segment->first);
    const size_t steps = chunk.first / grid->cols * steps_before_col(grid, grid->cols) +
                         steps_before_col(grid, chunk.first % grid->cols);
    struct chains chains = {.state = state_after(params->state, steps)};

    for (; chunk.first < segment->first + segment->count; chunk.first += chunk.count) {
        uint64_t draws[MOST_DRAWS];
        chunk.count = block_start_from(grid, chunk.first + 1) - chunk.first;
        draw_bytes(&chains, chunk.count * grid->channels, draws);
        shape_draws(true, pattern, draws, chunk.count * grid->channels, chunk.copy);
        chunk_write(&chunk, grid, chunk.copy);
    }
    return chains.state;
}

/* ---- One step for each number ---- */

static uint64_t fill_from_steps(const struct grid *grid, const pcell_segment *segment,
                                const struct pattern *pattern)
{
    const struct random_params *params = segment->params;
    struct chains chains = {.state = state_after(params->state, segment->first * grid->channels)};
    struct chunk chunk;
    for (chunk_start(&chunk, segment->first); chunk_advance(&chunk, segment, BATCH_STEPS);) {
        uint64_t draws[BATCH_STEPS * MOST_CHANNELS];
        const size_t count = chunk.count * grid->channels;
        real *numbers = chunk_place(&chunk, grid);
        run_chains(&chains, count, draws);
        if (grid->depth == REAL_DEPTH)
            shape_draws(false, pattern, draws, count, numbers);
        else
            shape_draws(true, pattern, draws, count, numbers);
        chunk_write(&chunk, grid, numbers);
    }
    return chains.state;
}

uint64_t REAL_KERNEL(uniform)(const struct operands *operands, const pcell_segment *segment,
                              void *record)
{
    (void)record;
    const struct random_params *params = segment->params;
    struct pattern pattern;
    pattern_fill(&pattern, params, grid_numbers(&operands->output));
    if (params->draws_bytes)
        return fill_from_bytes(&operands->output, segment, &pattern);
    return fill_from_steps(&operands->output, segment, &pattern);
}

#endif
