/* Opening and closing a cluster. */
#include "runtime/cluster/cluster.h"

#include "runtime/accelerators.h"
#include "runtime/cluster/exchange.h"
#include "runtime/engine.h"
#include "runtime/station.h"
#include "support/memory.h"
#include "support/sized.h"

void(pcell_private_transport_init)(pcell_transport *transport, size_t size)
{
    const pcell_transport alone = {.ranks = 1};
    sized_init(transport, size, &alone, sizeof alone);
}

void(pcell_traffic_init)(pcell_traffic *traffic, size_t size)
{
    const pcell_traffic nothing = {0};
    sized_init(traffic, size, &nothing, sizeof nothing);
}

/* StarPU cannot be restarted under the transport, so it starts with all that the lease may use. */
static pcell_status hold_whole_engine(const pcell_lease *lease, double *seconds)
{
    const unsigned named = lease->options.devices;
    const unsigned kinds = named ? named & ACCELERATOR_KINDS : accelerator_default_kinds();
    if (kinds) {
        const pcell_status status = stations_hold(kinds, seconds);
        if (status != PCELL_ERROR_DEVICE || named)
            return status;
    }
    return engine_hold((struct engine_shape){.helpers = lease_threads(lease) - 1}, seconds);
}

static pcell_status attach_to_engine(pcell_cluster *cluster)
{
    double seconds = 0;
    TRY(hold_whole_engine(cluster->lease, &seconds));
    const pcell_status status = engine_attach();
    cluster->is_attached = status == PCELL_OK;
    engine_release();
    return status;
}

static pcell_status set_up(pcell_cluster *cluster, const pcell_lease_options *options)
{
    if (cluster->transport.obstacle)
        return FAIL(PCELL_ERROR_SYSTEM, "%s", cluster->transport.obstacle);
    cluster->scratch = memory_aligned(1, LONGEST_MESSAGE);
    if (!cluster->scratch)
        return PCELL_ERROR_MEMORY;
    TRY(pcell_lease_allocate(options, &cluster->lease));
    return cluster->transport.start ? attach_to_engine(cluster) : PCELL_OK;
}

static void take_down(pcell_cluster *cluster)
{
    if (cluster->is_attached)
        engine_detach();
    pcell_lease_free(cluster->lease);
    memory_free(cluster->scratch);
}

static void make_views(pcell_cluster *cluster)
{
    for (enum spreading spreading = 0; spreading < SPREADINGS; spreading++) {
        pcell_lease *view = &cluster->views[spreading];
        *view = *cluster->lease;
        view->whole = cluster->lease;
        view->cluster = cluster;
        view->spreading = spreading;
    }
}

/* It is set up on the stack, since a rank that has no memory must still tell the others. */
pcell_status pcell_private_cluster_create(const pcell_transport *transport,
                                          const pcell_lease_options *options,
                                          pcell_cluster **cluster)
{
    pcell_cluster opening = {0};
    if (cluster)
        *cluster = NULL;
    TRY(sized_check(transport, sizeof *transport, "pcell_transport"));
    TRY(sized_read(transport, &opening.transport, sizeof *transport, "pcell_transport"));
    opening.channel = transport->letters;

    pcell_cluster *made = memory_zeroed(1, sizeof *made);
    pcell_status status = made ? set_up(&opening, options) : PCELL_ERROR_MEMORY;
    if (!cluster)
        status = FAIL(PCELL_ERROR_ARGUMENT, "the place for the cluster is NULL");
    status = pcell_cluster_agree(&opening, status, NULL);
    if (status != PCELL_OK || !made || !cluster) {
        take_down(&opening);
        memory_free(made);
        return status;
    }
    /* Starting and stopping may wait for every rank, so either all do it or none. */
    if (opening.is_attached)
        engine_run_attached(transport->start, transport->context);
    *made = opening;
    made->channel = transport->data;
    make_views(made);
    *cluster = made;
    return PCELL_OK;
}

void pcell_cluster_free(pcell_cluster *cluster)
{
    if (!cluster)
        return;
    if (cluster->verdict.status == PCELL_OK)
        cluster_meet(cluster, subject_of("leaving", NULL, 0));
    if (cluster->is_attached)
        engine_run_attached(cluster->transport.stop, cluster->transport.context);
    take_down(cluster);
    if (cluster->transport.release)
        cluster->transport.release(cluster->transport.context);
    memory_free(cluster);
}

size_t pcell_cluster_rank(const pcell_cluster *cluster)
{
    return cluster ? cluster->transport.rank : 0;
}

size_t pcell_cluster_size(const pcell_cluster *cluster)
{
    return cluster ? cluster->transport.ranks : 1;
}

pcell_lease *pcell_cluster_lease(const pcell_cluster *cluster)
{
    return cluster ? cluster->lease : NULL;
}

pcell_status pcell_cluster_traffic(const pcell_cluster *cluster, pcell_traffic *traffic)
{
    if (!cluster)
        return FAIL(PCELL_ERROR_ARGUMENT, "the cluster is NULL");
    TRY(sized_check(traffic, sizeof *traffic, "pcell_traffic"));
    sized_write(traffic, &cluster->traffic, sizeof *traffic);
    return PCELL_OK;
}
