/* Computing on the ranks of a cluster, with the bits that one process would give. pointcell/mpi.h
 * opens a cluster, and docs/cluster.md tells what each rank does.
 *
 * Every rank makes the calls that return a status, in the same order, with the same arguments
 * unless they are said to be its own, and from one thread at a time. Every rank gets the answer.
 *
 * If a call fails on one rank, it fails on all, with that rank's status and message. The cluster
 * is then spent: each later call gives the same failure at once.
 */
#ifndef POINTCELL_CLUSTER_H
#define POINTCELL_CLUSTER_H

#include <pointcell/dispatch.h>
#include <pointcell/match.h>
#include <pointcell/registration.h>
#include <pointcell/search.h>

typedef struct pcell_cluster pcell_cluster;

/* Every rank calls it. A rank that is still computing then gets an error. */
PCELL_API void pcell_cluster_free(pcell_cluster *cluster);

/* This process's number, from 0, and how many there are. For NULL, 0 and 1. */
PCELL_API size_t pcell_cluster_rank(const pcell_cluster *cluster);
PCELL_API size_t pcell_cluster_size(const pcell_cluster *cluster);

/* This rank's workers, which the cluster owns. A call that is given them stays on this rank. */
PCELL_API pcell_lease *pcell_cluster_lease(const pcell_cluster *cluster);

/* Shares how a step of the caller's own has ended, such as reading a file. A rank that has failed
 * makes this call in place of its next one, whichever that is, and the others' call fails with it.
 * `cause` may be NULL for pcell_last_error(). */
PCELL_API pcell_status pcell_cluster_agree(pcell_cluster *cluster, pcell_status status,
                                           const char *cause);

/* Fills `all` with each rank's `own` bytes, in the order of the ranks. */
PCELL_API pcell_status pcell_cluster_gather(pcell_cluster *cluster, const void *own, size_t bytes,
                                            void *all);

/* As pcell_run(). Each rank runs an equal run of the segments, and then has all of the outputs and
 * answers. The codelet must have no PCELL_SHARED_OUTPUT. */
PCELL_API pcell_status pcell_cluster_run(pcell_cluster *cluster, pcell_code code, pcell_range range,
                                         const void *params, const pcell_binding *bindings,
                                         uint64_t *answers);

/* As pcell_register(). The ranks share the normals and the iterations. */
PCELL_API pcell_status pcell_cluster_register(pcell_cluster *cluster, pcell_points source,
                                              pcell_points target,
                                              const pcell_registration_options *options,
                                              pcell_registration *result);

/* As pcell_index_build(), for a base that is the ranks' own parts, end to end. A query of this
 * index is one of the cluster's calls, and gives rows of the whole base. Free it before the
 * cluster. */
PCELL_API pcell_status pcell_cluster_index_build(pcell_cluster *cluster, pcell_vectors own_part,
                                                 const pcell_index_options *options,
                                                 pcell_index **index);

/* As pcell_match_sets(), for a second set that is the ranks' own parts, end to end. */
PCELL_API pcell_status pcell_cluster_match_sets(pcell_cluster *cluster, pcell_vectors set1,
                                                pcell_vectors own_part,
                                                const pcell_match_options *options,
                                                pcell_match *matches, size_t *count);

/* What this rank has sent to the others. */
typedef struct pcell_traffic {
    size_t size;
    uint64_t exchanges; /* Steps at which all the ranks met. */
    uint64_t messages;
    uint64_t bytes;
} pcell_traffic;

PCELL_API void pcell_traffic_init(pcell_traffic *traffic, size_t size);
#define pcell_traffic_init(traffic) pcell_traffic_init(traffic, sizeof(pcell_traffic))

/* A rank may make this call alone. */
PCELL_API pcell_status pcell_cluster_traffic(const pcell_cluster *cluster, pcell_traffic *traffic);

#endif
