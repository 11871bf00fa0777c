/* Sums, norms and second moments. params.h gives their order. */
#ifndef COMPAT_CV_KERNELS_REDUCTIONS_H
#define COMPAT_CV_KERNELS_REDUCTIONS_H

#include "compat/cv/kernels/chunks.h"
#include "compat/cv/kernels/formulas.h"

INLINE void fold_totals(uint32_t term, double *totals, double *folded)
{
    UNROLL
    for (size_t half = TOTALS / 2; half >= FOLDED; half /= 2)
        for (size_t i = 0; i < half; i++)
            totals[i] = merged(term, totals[i], totals[i + half]);
    memcpy(folded, totals, FOLDED * sizeof *folded);
}

INLINE void add_terms(uint32_t term, const real *numbers, size_t count, double *restrict totals)
{
    for (; count >= TOTALS; count -= TOTALS, numbers += TOTALS)
        for (size_t i = 0; i < TOTALS; i++)
            totals[i] = with_term(term, totals[i], numbers[i]);
    for (size_t i = 0; i < count; i++)
        totals[i] = with_term(term, totals[i], numbers[i]);
}

static void add_any_terms(uint32_t term, const real *numbers, size_t count, double *totals)
{
    if (term == TERM_VALUE)
        add_terms(TERM_VALUE, numbers, count, totals);
    else if (term == TERM_SIZE)
        add_terms(TERM_SIZE, numbers, count, totals);
    else if (term == TERM_SQUARE)
        add_terms(TERM_SQUARE, numbers, count, totals);
    else
        add_terms(TERM_LARGEST, numbers, count, totals);
}

static const real *subtract(struct chunk *chunk, const real *numbers, const struct grid *second)
{
    struct chunk other;
    other.first = chunk->first;
    other.count = chunk->count;
    const real *subtracted = chunk_read(&other, second);
    const size_t count = chunk->count * second->channels;
    INDEPENDENT_ITERATIONS
    for (size_t i = 0; i < count; i++)
        chunk->copy[i] = numbers[i] - subtracted[i];
    return chunk->copy;
}

INLINE void keep_masked(const real *mask, size_t count, size_t channels, const real *numbers,
                        real *kept)
{
    INDEPENDENT_ITERATIONS
    for (size_t i = 0; i < count; i++) {
        UNROLL
        for (size_t channel = 0; channel < channels; channel++) {
            const real number = numbers[i * channels + channel];
            kept[i * channels + channel] = mask[i] != 0 ? number : 0;
        }
    }
}

/* Leaves the numbers in the chunk's copy, with zeros for the masked ones. Counts the others. */
static size_t apply_mask(struct chunk *chunk, const real *numbers, size_t channels,
                         const struct grid *grid)
{
    real mask[CHUNK];
    move_at_depth(FROM_GRID, CV_8U, grid, chunk->first, chunk->count, mask);
    UNROLL
    for (size_t fixed = 1; fixed <= MOST_CHANNELS; fixed++)
        if (channels == fixed)
            keep_masked(mask, chunk->count, fixed, numbers, chunk->copy);

    unsigned kept = 0;
    for (size_t i = 0; i < chunk->count; i++)
        kept += mask[i] != 0;
    return kept;
}

uint64_t REAL_KERNEL(reduce)(const struct operands *operands, const pcell_segment *segment,
                             void *record)
{
    const struct reduce_params *params = segment->params;
    struct reduce_record *result = record;
    double totals[TOTALS] = {0};
    result->elements = operands->mask.data ? 0 : segment->count;

    struct chunk chunk;
    for (chunk_start(&chunk, segment->first); chunk_advance(&chunk, segment, CHUNK);) {
        const real *numbers = chunk_read(&chunk, &operands->first);
        if (operands->second.data)
            numbers = subtract(&chunk, numbers, &operands->second);
        if (operands->mask.data) {
            result->elements += apply_mask(&chunk, numbers, params->channels, &operands->mask);
            numbers = chunk.copy;
        }
        add_any_terms(params->term, numbers, chunk.count * params->channels, totals);
    }
    fold_totals(params->term, totals, result->totals);
    return 0;
}

static void centre(const real *numbers, size_t count, const double *means, double *restrict centred)
{
    for (size_t first = 0; first < count; first += TOTALS)
        for (size_t i = 0; i < MIN(TOTALS, count - first); i++)
            centred[first + i] = numbers[first + i] - means[i];
}

static void add_products(const double *a, const double *b, size_t count, double *restrict totals)
{
    for (; count >= TOTALS; count -= TOTALS, a += TOTALS, b += TOTALS)
        for (size_t i = 0; i < TOTALS; i++)
            totals[i] += a[i] * b[i];
    for (size_t i = 0; i < count; i++)
        totals[i] += a[i] * b[i];
}

uint64_t REAL_KERNEL(moments)(const struct operands *operands, const pcell_segment *segment,
                              void *record)
{
    enum { SHORT_CHUNK = 3 * TOTALS }; /* Its doubles must stay in the L1 cache. */
    const struct moments_params *params = segment->params;
    struct moments_record *result = record;
    double means[TOTALS];
    double totals[MOST_CHANNELS][TOTALS] = {0};
    spread(params->mean, params->channels, means, TOTALS);

    struct chunk chunk;
    for (chunk_start(&chunk, segment->first); chunk_advance(&chunk, segment, SHORT_CHUNK);) {
        _Alignas(64) double centred[SHORT_CHUNK * MOST_CHANNELS];
        const size_t count = chunk.count * params->channels;
        centre(chunk_read(&chunk, &operands->first), count, means, centred);
        for (size_t lag = 0; lag < params->channels; lag++)
            add_products(centred, centred + lag, count - lag, totals[lag]);
    }
    for (size_t lag = 0; lag < params->channels; lag++)
        fold_totals(TERM_VALUE, totals[lag], result->by_lag[lag]);
    return 0;
}

#endif
