/* A rank's view of its cluster. */
#ifndef RUNTIME_CLUSTER_CLUSTER_H
#define RUNTIME_CLUSTER_CLUSTER_H

#include "runtime/lease.h"
#include "support/error.h"

#include "runtime/cluster/transport.h"

enum { LONGEST_MESSAGE = 1 << 20 };

/* How a step has ended, here or on another rank. */
struct verdict {
    pcell_status status;
    char cause[ERROR_MESSAGE_BYTES];
};

struct pcell_cluster {
    pcell_transport transport;
    pcell_channel channel; /* That of the exchanges. */
    bool is_attached;      /* To the engine, which the transport needs. */
    void *scratch; /* Of LONGEST_MESSAGE: for a batch's letter, or a message to throw away. */

    pcell_lease *lease;
    pcell_lease views[SPREADINGS]; /* The same workers, as a lease that knows of the cluster. */

    struct verdict verdict; /* Once this is a failure, every rank has it. */
    pcell_traffic traffic;
};

static inline pcell_status cluster_check(const pcell_cluster *cluster)
{
    if (!cluster)
        return FAIL(PCELL_ERROR_ARGUMENT, "the cluster is NULL");
    if (cluster->verdict.status != PCELL_OK)
        return FAIL(cluster->verdict.status, "%s", cluster->verdict.cause);
    return PCELL_OK;
}

static inline void cluster_send(pcell_cluster *cluster, pcell_channel channel, size_t rank,
                                const void *data, size_t bytes)
{
    channel.send(cluster->transport.context, rank, data, bytes);
    cluster->traffic.messages++;
    cluster->traffic.bytes += bytes;
}

#endif
