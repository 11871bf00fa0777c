/* Rounds that are spread over the ranks, each of which runs an equal run of the segments. */
#ifndef RUNTIME_CLUSTER_SPREAD_H
#define RUNTIME_CLUSTER_SPREAD_H

#include "runtime/lease.h"

#include <pointcell/cluster.h>

/* A cluster's workers as a lease on which every rank repeats a round, unless told otherwise. */
pcell_lease *cluster_repeating_lease(pcell_cluster *cluster);

/* Tells it otherwise. Any other lease is returned as it is. */
pcell_lease *lease_spreading(pcell_lease *lease, enum spreading spreading);

/* Is a round of so many segments spread? */
bool lease_spreads(const pcell_lease *lease, size_t segments);

/* Where a rank's run starts. One past the last rank gives all. */
size_t spread_first_segment(const pcell_cluster *cluster, size_t segments, size_t rank);

/* As pcell_run(), for a round that is spread. */
pcell_status spread_run(pcell_lease *lease, pcell_code code, pcell_range range, const void *params,
                        const pcell_binding *bindings, uint64_t *answers);

/* As pcell_merge_sums(), for the partial sums that a round on this lease has left. */
pcell_status spread_merge_sums(const pcell_lease *lease, const float *partials, size_t segments,
                               size_t width, double *totals);

#endif
