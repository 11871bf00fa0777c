/* Exchanges: the steps at which all the ranks meet. What they hold is joined up a binomial tree to
 * rank 0, and the result comes back down it.
 *
 * Every exchange sends the same messages along the same edges, whatever it is about. So a rank
 * that has failed can join whichever one the others have reached, and tell them. */
#ifndef RUNTIME_CLUSTER_EXCHANGE_H
#define RUNTIME_CLUSTER_EXCHANGE_H

#include "runtime/hash.h"

#include <pointcell/cluster.h>

/* An exchange's subject is a hash of what the ranks must have in common, with no padding in it.
 * If theirs differ, it fails. */
static inline uint64_t subject_of(const char *name, const void *facts, size_t bytes)
{
    return hash_bytes(hash_text(HASH_START, name), facts, bytes);
}

/* From `first` up to, but not including, `end`. */
struct rank_run {
    size_t first;
    size_t end;
};

struct parcel {
    void *data;
    size_t bytes;
};

/* The functions may be NULL if the ranks hold nothing. */
struct exchange {
    uint64_t subject;
    void *context;
    /* Where to receive what a run of ranks holds. They follow those that have been joined. */
    struct parcel (*room)(void *context, struct rank_run ranks);
    void (*join)(void *context, size_t bytes);
    /* What this rank and those that it has joined hold. */
    struct parcel (*held)(void *context, struct rank_run ranks);
    struct parcel result;
};

pcell_status cluster_exchange(pcell_cluster *cluster, const struct exchange *exchange);

/* An exchange of nothing. */
pcell_status cluster_meet(pcell_cluster *cluster, uint64_t subject);

/* The last step of a public call, by which a failure reaches all. For NULL, it gives `status`. */
pcell_status cluster_conclude(pcell_cluster *cluster, pcell_status status);

/* Gives every rank all of `data`, of which each has filled the part from its own offset up to the
 * next rank's. */
typedef size_t part_offset(const void *context, size_t rank);
pcell_status cluster_gather(pcell_cluster *cluster, uint64_t subject, void *data,
                            part_offset *offset, const void *context);

/* Gives every rank one array made of all of theirs. `later` is from higher ranks than `own`. */
typedef void combiner(const void *context, struct parcel own, const void *later);
pcell_status cluster_combine(pcell_cluster *cluster, uint64_t subject, struct parcel array,
                             combiner *combine, const void *context);

#endif
