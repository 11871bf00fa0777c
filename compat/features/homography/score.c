#include "compat/features/homography/score.h"

#include "compat/lease.h"

#include <pointcell/dispatch.h>
#include <pthread.h>

enum { PAIRS, TRIALS, COSTS, ERRORS, BUFFERS_WRAPPED = ERRORS };

static const double PAIR_NANOSECONDS = 2;

struct parameters {
    struct contest contest;
    size_t pair_count;
};

/* Stops counting at `enough`. */
static size_t count_outliers(struct pairs pairs, struct homography trial, double squared_limit,
                             size_t enough)
{
    size_t outliers = 0;
    for (size_t i = 0; i < pairs.count && outliers < enough; i++)
        outliers += !is_inlier(&trial, &pairs.items[i], squared_limit);
    return outliers;
}

static double outlier_cost(struct pairs pairs, struct homography trial, struct contest contest)
{
    const size_t enough = (size_t)MIN(contest.best_cost, (double)pairs.count);
    const size_t outliers = count_outliers(pairs, trial, contest.squared_limit, enough);
    return outliers < enough ? (double)outliers : INFINITY;
}

/* Numbers that are not negative are in the order of their bits. */
union key {
    double value;
    uint64_t bits;
};

static size_t byte_at(union key key, int shift)
{
    return key.bits >> shift & UINT8_MAX;
}

/* The key that would come at `rank`, if they were sorted. It narrows them down a byte at a time. */
static double select_rank(union key *keys, size_t count, size_t rank)
{
    for (int shift = 56; shift >= 0 && count > 1; shift -= CHAR_BIT) {
        uint32_t tallies[UINT8_MAX + 1] = {0};
        for (size_t i = 0; i < count; i++)
            tallies[byte_at(keys[i], shift)]++;
        size_t byte = 0;
        while (rank >= tallies[byte])
            rank -= tallies[byte++];

        size_t kept = 0;
        for (size_t i = 0; i < count; i++)
            if (byte_at(keys[i], shift) == byte)
                keys[kept++] = keys[i];
        count = kept;
    }
    return keys[0].value;
}

static double median_cost(struct pairs pairs, struct homography trial, struct contest contest,
                          union key *errors)
{
    /* A trial fits its own four pairs, so their errors say nothing. */
    const size_t rank = MAX(pairs.count / 2, FEWEST_PAIRS);
    const size_t enough = pairs.count - rank;
    if (count_outliers(pairs, trial, contest.best_cost, enough) == enough)
        return INFINITY;
    for (size_t i = 0; i < pairs.count; i++) {
        const double error = squared_error(&trial, &pairs.items[i]);
        errors[i].value = isnan(error) ? INFINITY : error;
    }
    return select_rank(errors, pairs.count, rank);
}

static int score_trial(pcell_segment *segment)
{
    const struct parameters *parameters = segment->params;
    const struct contest contest = parameters->contest;
    const struct pairs pairs = {segment->buffers[PAIRS], parameters->pair_count};
    const struct homography *trial = segment->buffers[TRIALS];
    double *cost = segment->buffers[COSTS];
    *cost = contest.is_by_median ? median_cost(pairs, *trial, contest, segment->buffers[ERRORS])
                                 : outlier_cost(pairs, *trial, contest);
    return 0;
}

static pcell_status find_code(pcell_code *code)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static pcell_code registered;

    pcell_codelet codelet;
    pcell_codelet_init(&codelet);
    codelet.name = "cv_score_homographies";
    codelet.param_bytes = sizeof(struct parameters);
    codelet.roles[PAIRS] = PCELL_WHOLE_INPUT;
    codelet.roles[TRIALS] = PCELL_SPLIT_INPUT;
    codelet.roles[COSTS] = PCELL_SPLIT_OUTPUT;
    codelet.roles[ERRORS] = PCELL_SCRATCH;
    codelet.cpu = score_trial;

    pthread_mutex_lock(&mutex);
    const pcell_status status =
        registered ? PCELL_OK : pcell_codelet_register(&codelet, &registered);
    *code = registered;
    pthread_mutex_unlock(&mutex);
    return status;
}

pcell_status score_trials(struct pairs pairs, struct contest contest,
                          const struct homography *trials, size_t count, double *costs)
{
    const struct parameters parameters = {contest, pairs.count};
    const pcell_range range = {count, 1, PAIR_NANOSECONDS * (double)pairs.count};
    pcell_binding bindings[] = {
        [TRIALS] = {.bytes = sizeof *trials},
        [COSTS] = {.bytes = sizeof *costs},
        [ERRORS] = {.bytes = (contest.is_by_median ? pairs.count : 1) * sizeof(union key)},
    };

    pcell_code code = 0;
    pcell_status status = find_code(&code);
    if (status == PCELL_OK)
        status = pcell_buffer_wrap(pairs.items, pairs.count * sizeof *pairs.items,
                                   &bindings[PAIRS].buffer);
    if (status == PCELL_OK)
        status = pcell_buffer_wrap(trials, count * sizeof *trials, &bindings[TRIALS].buffer);
    if (status == PCELL_OK)
        status = pcell_buffer_wrap(costs, count * sizeof *costs, &bindings[COSTS].buffer);
    if (status == PCELL_OK)
        status = pcell_run(chosen_lease(), code, range, &parameters, bindings, NULL);
    for (size_t i = 0; i < BUFFERS_WRAPPED; i++)
        pcell_buffer_free(bindings[i].buffer);
    return status;
}
