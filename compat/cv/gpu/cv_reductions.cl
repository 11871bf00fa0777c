/* Sums, norms and second moments of packed floats. Each thread keeps one of the running totals. */
typedef float real;
#include "compat/cv/kernels/formulas.h"

INLINE void fold_totals(uint32_t term, double total, PCELL_LOCAL double *totals,
                        PCELL_GLOBAL double *folded)
{
    const uint32_t lane = pcell_thread();
    totals[lane] = total;
    pcell_barrier();
    for (uint32_t kept = TOTALS / 2; kept >= FOLDED; kept /= 2) {
        if (lane < kept)
            totals[lane] = merged(term, totals[lane], totals[lane + kept]);
        pcell_barrier();
    }
    if (lane < FOLDED)
        folded[lane] = totals[lane];
}

PCELL_KERNEL void pcell_cv_reduce(pcell_share share, struct reduce_params params,
                                  PCELL_GLOBAL struct reduce_record *records,
                                  PCELL_GLOBAL const float *all_numbers)
{
    PCELL_SHARED double totals[TOTALS];
    PCELL_GLOBAL struct reduce_record *record = PCELL_PART(struct reduce_record, share, 1, records);
    PCELL_GLOBAL const float *numbers = PCELL_PART(const float, share, 2, all_numbers);
    const uint32_t count = (uint32_t)pcell_count(share) * params.channels;

    double total = 0;
    for (uint32_t i = pcell_thread(); i < count; i += TOTALS)
        total = with_term(params.term, total, numbers[i]);
    fold_totals(params.term, total, totals, record->totals);
    if (pcell_thread() == 0)
        record->elements = pcell_count(share);
}

PCELL_KERNEL void pcell_cv_reduce_difference(pcell_share share, struct reduce_params params,
                                             PCELL_GLOBAL struct reduce_record *records,
                                             PCELL_GLOBAL const float *all_first,
                                             PCELL_GLOBAL const float *all_second)
{
    PCELL_SHARED double totals[TOTALS];
    PCELL_GLOBAL struct reduce_record *record = PCELL_PART(struct reduce_record, share, 1, records);
    PCELL_GLOBAL const float *first = PCELL_PART(const float, share, 2, all_first);
    PCELL_GLOBAL const float *second = PCELL_PART(const float, share, 3, all_second);
    const uint32_t count = (uint32_t)pcell_count(share) * params.channels;

    double total = 0;
    for (uint32_t i = pcell_thread(); i < count; i += TOTALS)
        total = with_term(params.term, total, first[i] - second[i]);
    fold_totals(params.term, total, totals, record->totals);
    if (pcell_thread() == 0)
        record->elements = pcell_count(share);
}

PCELL_KERNEL void pcell_cv_moments(pcell_share share, struct moments_params params,
                                   PCELL_GLOBAL struct moments_record *records,
                                   PCELL_GLOBAL const float *all_numbers)
{
    PCELL_SHARED double totals[TOTALS];
    PCELL_GLOBAL struct moments_record *record =
        PCELL_PART(struct moments_record, share, 1, records);
    PCELL_GLOBAL const float *numbers = PCELL_PART(const float, share, 2, all_numbers);
    const uint32_t count = (uint32_t)pcell_count(share) * params.channels;
    const uint32_t channel = pcell_thread() % params.channels;

    for (uint32_t lag = 0; lag < params.channels; lag++) {
        const double mean = for_channel(params.mean, channel);
        const double later_mean = for_channel(params.mean, channel + lag);
        double total = 0;
        for (uint32_t i = pcell_thread(); i + lag < count; i += TOTALS)
            total += (numbers[i] - mean) * (numbers[i + lag] - later_mean);
        fold_totals(TERM_VALUE, total, totals, record->by_lag[lag]);
    }
}
