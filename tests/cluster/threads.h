/* Clusters whose ranks are threads, so that they need no MPI and the sanitizers see all of them. */
#ifndef TESTS_CLUSTER_THREADS_H
#define TESTS_CLUSTER_THREADS_H

#include "tests/common/clouds.h"

#include <pointcell/cluster.h>

enum { MOST_RANKS = 64 };

/* It may assert, but must not call test_memory() or scratch_path(). */
typedef void rank_function(pcell_cluster *cluster, const void *context);

/* Runs `function` on every rank of a new cluster. The ranks differ in their instruction sets. Each
 * message waits for its receiver, and must keep the rules of pointcell/transport.h. */
void run_on_ranks(size_t ranks, rank_function *function, const void *context);

/* The same, where one rank cannot open the cluster. Asserts that all fail with `words`. */
void assert_obstacle_stops_all(size_t ranks, size_t hindered_rank, const char *words);

static inline bool is_last_rank(const pcell_cluster *cluster)
{
    return pcell_cluster_rank(cluster) + 1 == pcell_cluster_size(cluster);
}

pcell_traffic traffic_of(const pcell_cluster *cluster);

/* Asserts that a call has found that the ranks' arguments differ. */
#define assert_discord(call) assert_error(call, PCELL_ERROR_ARGUMENT, "not doing the same work")

#endif
