/* Matching descriptors by exact brute force.
 *
 * Each row of set 1 is matched to its nearest rows of set 2, with ties to the lowest index. Matches
 * are in order of `index1`, and then of distance. docs/search.md defines the arithmetic.
 */
#ifndef POINTCELL_MATCH_H
#define POINTCELL_MATCH_H

#include <pointcell/vectors.h>
#include <pointcell/workers.h>

#define PCELL_MAX_MATCHES_PER_POINT 64

typedef enum pcell_norm {
    PCELL_NORM_L2 = 0,     /* Euclidean, and NOT squared. */
    PCELL_NORM_L1 = 1,     /* The sum of absolute differences. */
    PCELL_NORM_HAMMING = 2 /* The bits that differ. For PCELL_UINT8 and PCELL_UINT32. */
} pcell_norm;

typedef struct pcell_match_options {
    size_t size;
    pcell_norm norm;
    /* Matches for each row of set 1, from 1 (the default) to PCELL_MAX_MATCHES_PER_POINT. The
     * cross-check and the ratio test keep only the best, so they need 1; with a ratio, 2 means the
     * same. */
    unsigned k;
    /* Keeps a match only if its row of set 1 is also the nearest to its row of set 2. */
    bool cross_check;
    /* Keeps a match only if d1 < ratio * d2, for its distance and the next nearest in set 2. One
     * with no runner-up passes. From 0, the default, for no test, to 1. */
    double ratio;
    /* Keeps a match only if its distance is at most this. Default: infinity. */
    double max_distance;
    /* About the most that matching may use beyond the matches and the packed sets, which are made
     * for the call unless they are prepared. A cross-check adds 8 bytes for each row of set 2.
     * Default: 64 MiB. */
    size_t memory_bytes;
} pcell_match_options;

PCELL_API void pcell_match_options_init(pcell_match_options *options, size_t size);
#define pcell_match_options_init(options)                                                          \
    pcell_match_options_init(options, sizeof(pcell_match_options))

typedef struct pcell_match {
    int32_t index1;
    int32_t index2;
    double distance;
} pcell_match;

/* Matches two sets of one type and dimension, either of which may be empty. `matches` needs room
 * for k for each row of set 1. `options` may be NULL for the defaults. */
PCELL_API pcell_status pcell_match_sets(pcell_lease *lease, pcell_vectors set1, pcell_vectors set2,
                                        const pcell_match_options *options, pcell_match *matches,
                                        size_t *count);

/* A set that is packed once for one norm, and stays on the devices, to be matched many times, on
 * either side. It has its own copy of the rows. */
typedef struct pcell_descriptors pcell_descriptors;

PCELL_API pcell_status pcell_descriptors_prepare(pcell_lease *lease, pcell_vectors set,
                                                 pcell_norm norm, pcell_descriptors **descriptors);

PCELL_API void pcell_descriptors_free(pcell_descriptors *descriptors);

/* One side of a pair: a prepared set, or if that is NULL, the vectors. */
typedef struct pcell_match_side {
    const pcell_descriptors *prepared;
    pcell_vectors vectors;
} pcell_match_side;

typedef struct pcell_match_pair {
    pcell_match_side set1;
    pcell_match_side set2;
    pcell_match *matches; /* As for pcell_match_sets(). */
    size_t count;         /* The answer: how many there are. */
} pcell_match_pair;

/* Matches each pair. After a failure, whose message names the pair, every count is 0. */
PCELL_API pcell_status pcell_match_pairs(pcell_lease *lease, pcell_match_pair *pairs, size_t count,
                                         const pcell_match_options *options);

/* A batch that is being matched in the background. */
typedef struct pcell_match_job pcell_match_job;

/* Checks the arguments, starts pcell_match_pairs() and returns. The lease, the pairs and all that
 * they point to must be left alone until the job has ended. */
PCELL_API pcell_status pcell_match_submit(pcell_lease *lease, pcell_match_pair *pairs, size_t count,
                                          const pcell_match_options *options,
                                          pcell_match_job **job);

/* Gives the batch's status, or PCELL_TIMEOUT after `timeout_ms`: 0 polls, and PCELL_WAIT_FOREVER
 * has no limit. It may be called again. */
PCELL_API pcell_status pcell_match_job_wait(pcell_match_job *job, int timeout_ms);

/* Asks the job to end soon, with PCELL_CANCELLED unless it is done first. */
PCELL_API void pcell_match_job_cancel(pcell_match_job *job);

/* Waits for the job to end, and frees it. */
PCELL_API void pcell_match_job_free(pcell_match_job *job);

#endif
