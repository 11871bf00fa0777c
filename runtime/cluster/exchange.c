#include "runtime/cluster/exchange.h"

#include "runtime/cluster/cluster.h"

#include <stdio.h>
#include <sys/param.h>

/* It precedes a body, which is a parcel or a failure's cause. */
struct heading {
    uint64_t subject;
    uint64_t status;
    uint64_t bytes;
};

/* One rank's way through an exchange. */
struct passage {
    pcell_cluster *cluster;
    uint64_t subject;
    struct verdict *verdict;
};

static void send_to(const struct passage *passage, size_t rank, struct parcel body)
{
    pcell_cluster *cluster = passage->cluster;
    struct verdict *verdict = passage->verdict;
    if (verdict->status != PCELL_OK)
        body = (struct parcel){verdict->cause, strlen(verdict->cause) + 1};
    const struct heading heading = {passage->subject, verdict->status, body.bytes};
    cluster_send(cluster, cluster->channel, rank, &heading, sizeof heading);
    for (size_t sent = 0; sent < body.bytes; sent += LONGEST_MESSAGE)
        cluster_send(cluster, cluster->channel, rank, (char *)body.data + sent,
                     MIN(body.bytes - sent, LONGEST_MESSAGE));
}

/* With no `data`, the body is thrown away. */
static void receive_body(const pcell_cluster *cluster, size_t rank, char *data, size_t bytes)
{
    for (size_t received = 0; received < bytes; received += LONGEST_MESSAGE)
        cluster->channel.receive(cluster->transport.context, rank,
                                 data ? data + received : cluster->scratch,
                                 MIN(bytes - received, LONGEST_MESSAGE));
}

static void note_discord(const struct passage *passage, size_t rank, struct verdict *theirs)
{
    theirs->status = PCELL_ERROR_ARGUMENT;
    snprintf(theirs->cause, sizeof theirs->cause,
             "ranks %zu and %zu are not doing the same work: all must make the same calls, with "
             "the same options and data",
             passage->cluster->transport.rank, rank);
}

/* Returns the length of what has arrived in `room`. The lowest rank's failure prevails. */
static size_t receive_from(const struct passage *passage, size_t rank, struct parcel room)
{
    const pcell_cluster *cluster = passage->cluster;
    struct heading heading;
    cluster->channel.receive(cluster->transport.context, rank, &heading, sizeof heading);

    struct verdict theirs = {.status = (pcell_status)heading.status};
    char *place = room.data;
    if (theirs.status != PCELL_OK) {
        place = theirs.cause;
    } else if (heading.subject != passage->subject || heading.bytes > room.bytes) {
        note_discord(passage, rank, &theirs);
        place = NULL;
    }
    receive_body(cluster, rank, place, heading.bytes);

    const bool is_parent = rank < cluster->transport.rank;
    if (is_parent || passage->verdict->status == PCELL_OK)
        *passage->verdict = theirs;
    return heading.bytes;
}

/* A rank's subtree is the run that starts with it, and is as long as its lowest set bit. */
static size_t subtree_span(size_t rank, size_t ranks)
{
    size_t span = 1;
    while (span < ranks && !(rank & span))
        span *= 2;
    return span;
}

static void pass_through(pcell_cluster *cluster, const struct exchange *exchange)
{
    const size_t own = cluster->transport.rank;
    const size_t ranks = cluster->transport.ranks;
    const size_t span = subtree_span(own, ranks);
    const size_t result_bytes = exchange->result.bytes;
    const struct passage passage = {
        cluster, hash_bytes(exchange->subject, &result_bytes, sizeof result_bytes),
        &cluster->verdict};
    const struct parcel nothing = {0};
    void *context = exchange->context;

    for (size_t step = 1; step < span && own + step < ranks; step *= 2) {
        const struct rank_run theirs = {own + step, MIN(own + 2 * step, ranks)};
        const struct parcel room = exchange->room ? exchange->room(context, theirs) : nothing;
        const size_t bytes = receive_from(&passage, theirs.first, room);
        if (exchange->join && cluster->verdict.status == PCELL_OK)
            exchange->join(context, bytes);
    }
    if (own > 0) {
        const struct rank_run joined = {own, MIN(own + span, ranks)};
        send_to(&passage, own - span, exchange->held ? exchange->held(context, joined) : nothing);
        receive_from(&passage, own - span, exchange->result);
    }
    for (size_t step = span / 2; step > 0; step /= 2)
        if (own + step < ranks)
            send_to(&passage, own + step, exchange->result);
    cluster->traffic.exchanges++;
}

pcell_status cluster_exchange(pcell_cluster *cluster, const struct exchange *exchange)
{
    TRY(cluster_check(cluster));
    pass_through(cluster, exchange);
    return cluster_check(cluster);
}

pcell_status cluster_meet(pcell_cluster *cluster, uint64_t subject)
{
    return cluster_exchange(cluster, &(struct exchange){.subject = subject});
}

pcell_status pcell_cluster_agree(pcell_cluster *cluster, pcell_status status, const char *cause)
{
    TRY(cluster_check(cluster));
    struct verdict *verdict = &cluster->verdict;
    verdict->status = status;
    cause = cause ? cause : pcell_last_error();
    if (cluster->transport.rank > 0)
        snprintf(verdict->cause, sizeof verdict->cause, "rank %zu: %s", cluster->transport.rank,
                 cause);
    else
        snprintf(verdict->cause, sizeof verdict->cause, "%s", cause);
    pass_through(cluster, &(struct exchange){.subject = subject_of("agreeing", NULL, 0)});
    return cluster_check(cluster);
}

pcell_status cluster_conclude(pcell_cluster *cluster, pcell_status status)
{
    return cluster ? pcell_cluster_agree(cluster, status, NULL) : status;
}
