/* What each rank of a cluster has done for a command. */
#ifndef COMMANDS_RANKS_H
#define COMMANDS_RANKS_H

#include "commands/json.h"

#include <pointcell/cluster.h>

struct ranks {
    size_t count; /* 0 outside a cluster. */
    struct rank_part *parts;
};

/* One of the cluster's calls. Whether or not it succeeds, the parts must be freed. */
enum exit_status gather_ranks(pcell_cluster *cluster, struct ranks *ranks);

/* These leave out rank 0, which speaks for itself. */
void add_segments_of_ranks(const struct ranks *ranks, pcell_usage *usage);
void warn_about_ranks(const struct ranks *ranks);

json_t *json_of_ranks(const struct ranks *ranks);

/* Replaces a count by its sum over the ranks. Does nothing for NULL. */
enum exit_status sum_over_ranks(pcell_cluster *cluster, size_t *count);

#endif
