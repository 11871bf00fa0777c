/* A base whose rows are divided among a cluster's ranks. */
#ifndef HOST_SHARD_H
#define HOST_SHARD_H

#include <pointcell/cluster.h>

/* All zero for a base that is not divided. */
struct shard {
    pcell_cluster *cluster;
    size_t first;    /* The row of the whole with which this rank's part starts. */
    size_t all_rows; /* Of the whole. */
};

/* The calls below are exchanges. This one takes a view that has not been checked. */
pcell_status shard_locate(pcell_cluster *cluster, pcell_vectors own_part, struct shard *shard);

/* Fails unless all ranks seem to have these checked queries, and the same settings. */
pcell_status shard_check_queries(const struct shard *shard, pcell_vectors queries,
                                 const double *settings, size_t setting_count);

/* Turns lists of `width` neighbours in this rank's part into those in the whole. They are sorted,
 * and padded with -1 and infinity. */
pcell_status shard_merge_nearest(const struct shard *shard, int32_t *indices, double *distances,
                                 size_t lists, size_t width);

/* Sets each flag that any rank has set. */
pcell_status shard_merge_flags(const struct shard *shard, bool *flags, size_t count);

#endif
