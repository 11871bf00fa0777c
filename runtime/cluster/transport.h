/* The table of operations through which libpointcell-mpi serves a cluster, so that libpointcell
 * need not load MPI. Its two calls are exported for that library alone, and are not in the API. */
#ifndef RUNTIME_CLUSTER_TRANSPORT_H
#define RUNTIME_CLUSTER_TRANSPORT_H

#include <pointcell/cluster.h>

/* Messages between two ranks arrive in order, and both sides name the same length, of at most
 * 1 MiB. Either call may wait for the other. */
typedef struct pcell_channel {
    void (*send)(void *context, size_t rank, const void *data, size_t bytes);
    void (*receive)(void *context, size_t rank, void *data, size_t bytes);
} pcell_channel;

typedef struct pcell_transport {
    size_t size;
    void *context;
    size_t rank;
    size_t ranks;
    const char *obstacle; /* Why this rank can use no more than its letters, or NULL. */

    /* For the ranks' exchanges. It lasts from `start` to `stop`, which are called while StarPU
     * runs, on all ranks or on none. Both are NULL if it needs no StarPU. */
    pcell_channel data;
    void (*start)(void *context);
    void (*stop)(void *context);

    /* For opening the cluster, and for handing out jobs. `peek` tells of a letter that has come. */
    pcell_channel letters;
    bool (*peek)(void *context, size_t *rank, size_t *bytes);

    void (*release)(void *context); /* The last act of pcell_cluster_free(). May be NULL. */
} pcell_transport;

PCELL_API void pcell_private_transport_init(pcell_transport *transport, size_t size);
#define pcell_private_transport_init(transport)                                                    \
    pcell_private_transport_init(transport, sizeof(pcell_transport))

/* Every rank calls it. After a failure, the transport has been neither started nor released. */
PCELL_API pcell_status pcell_private_cluster_create(const pcell_transport *transport,
                                                    const pcell_lease_options *options,
                                                    pcell_cluster **cluster);

#endif
