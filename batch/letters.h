/* What ranks write to each other in a batch. A follower sends a letter with the jobs that it has
 * ended, and waits for the leader's reply, which is a hand of new ones. It has left the batch once
 * it has nothing under way and gets nothing, or either side stops. */
#ifndef BATCH_LETTERS_H
#define BATCH_LETTERS_H

#include "batch/lanes.h"

enum { MOST_IN_HAND = 64 };

/* Each outcome follows it, and after each its record. */
struct letter {
    struct vacancy vacancy;
    size_t outcomes;
    size_t stops; /* 1 or 0. */
};

struct hand {
    size_t stops;
    size_t jobs_left; /* A fair share of those that no rank has ended. */
    size_t count;
    size_t jobs[MOST_IN_HAND];
};

static inline bool is_last_exchange(const struct letter *letter, const struct hand *hand)
{
    return letter->stops || hand->stops || letter->vacancy.busy_lanes + hand->count == 0;
}

static inline pcell_status start_hand(struct lanes *lanes, const struct hand *hand)
{
    for (size_t i = 0; i < hand->count; i++)
        TRY(lanes_start(lanes, hand->jobs[i], hand->jobs_left));
    return PCELL_OK;
}

static inline pcell_status check_outcome(const struct outcome *outcome)
{
    if (!outcome->record || outcome->length > LONGEST_RECORD)
        return FAIL(PCELL_ERROR_MEMORY, "out of memory for a job's result");
    return PCELL_OK;
}

/* The two sides. `cluster` may be NULL for the leader. */
struct results;
pcell_status lead_batch(pcell_cluster *cluster, struct lanes *lanes, struct results *results,
                        pcell_usage *usage);
pcell_status follow_batch(pcell_cluster *cluster, struct lanes *lanes);

#endif
