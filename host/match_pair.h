/* Matching one pair of sets: scan, and keep the matches that pass the tests. */
#ifndef HOST_MATCH_PAIR_H
#define HOST_MATCH_PAIR_H

#include "host/set.h"
#include "host/shard.h"

#include <pointcell/match.h>

/* Does set 1 have to serve as a base too? */
bool match_needs_both_bases(struct space space, const pcell_match_options *options);

/* The options have been checked. `shard` tells of set 2. */
pcell_status match_pair(pcell_lease *lease, const struct set *set1, const struct set *set2,
                        struct shard shard, const pcell_match_options *options,
                        pcell_match *matches, size_t *count);

#endif
