#include "runtime/cluster/spread.h"

#include "runtime/buffer.h"
#include "runtime/call.h"
#include "runtime/cluster/cluster.h"
#include "runtime/cluster/exchange.h"

#include <sys/param.h>

/* A smaller built-in round is done sooner than the ranks could meet. */
enum { FEWEST_SEGMENTS = 16 };

pcell_lease *cluster_repeating_lease(pcell_cluster *cluster)
{
    return &cluster->views[SPREAD_NOTHING];
}

pcell_lease *lease_spreading(pcell_lease *lease, enum spreading spreading)
{
    return lease && lease->cluster ? &lease->cluster->views[spreading] : lease;
}

bool lease_spreads(const pcell_lease *lease, size_t segments)
{
    return lease && lease->spreading != SPREAD_NOTHING && segments >= FEWEST_SEGMENTS &&
           !round_is_nested();
}

size_t spread_first_segment(const pcell_cluster *cluster, size_t segments, size_t rank)
{
    return segments * rank / cluster->transport.ranks;
}

static struct run own_run(const pcell_cluster *cluster, size_t segments)
{
    const size_t rank = cluster->transport.rank;
    return (struct run){spread_first_segment(cluster, segments, rank),
                        spread_first_segment(cluster, segments, rank + 1)};
}

/* One of a round's outputs: a buffer, or the answers. */
struct output {
    const pcell_cluster *cluster;
    const struct round *round;
    size_t buffer;
};

static size_t output_segment(const struct output *output, size_t rank)
{
    return spread_first_segment(output->cluster, pcell_segment_count(output->round->range), rank);
}

static size_t buffer_offset(const void *context, size_t rank)
{
    const struct output *output = context;
    return round_offset(output->round, output->buffer, output_segment(output, rank));
}

static size_t answers_offset(const void *output, size_t rank)
{
    return output_segment(output, rank) * sizeof(uint64_t);
}

static void keep_least(const void *context, struct parcel own, const void *later)
{
    (void)context;
    uint64_t *keys = own.data;
    const uint64_t *others = later;
    for (size_t i = 0; i < own.bytes / sizeof *keys; i++)
        keys[i] = MIN(keys[i], others[i]);
}

/* Parameters may hold addresses and padding, and a generated codelet's name depends on the devices,
 * so only the range can be compared. */
static pcell_status gather_outputs(pcell_cluster *cluster, const struct round *round,
                                   uint64_t *answers)
{
    const size_t shape[] = {round->range.count, round->range.segment_length};
    const uint64_t subject = subject_of("outputs", shape, sizeof shape);
    struct output output = {cluster, round, 0};
    for (; output.buffer < round->buffer_count; output.buffer++) {
        const pcell_role role = round->codelet->roles[output.buffer];
        pcell_buffer *buffer = round->bindings[output.buffer].buffer;
        if (role == PCELL_MINIMUM) {
            const struct parcel keys = {pcell_buffer_write(buffer), buffer->bytes};
            TRY(cluster_combine(cluster, subject, keys, keep_least, NULL));
        } else if (role_is_output(role)) {
            TRY(cluster_gather(cluster, subject, pcell_buffer_write(buffer), buffer_offset,
                               &output));
        }
    }
    return answers ? cluster_gather(cluster, subject, answers, answers_offset, &output) : PCELL_OK;
}

static pcell_status check_roles(const struct round *round)
{
    for (size_t i = 0; i < round->buffer_count; i++)
        if (round->codelet->roles[i] == PCELL_SHARED_OUTPUT)
            return FAIL(PCELL_ERROR_ARGUMENT,
                        "codelet %s: ranks cannot share buffer %zu, which is a shared output",
                        round->codelet->name, i);
    return PCELL_OK;
}

pcell_status spread_run(pcell_lease *lease, pcell_code code, pcell_range range, const void *params,
                        const pcell_binding *bindings, uint64_t *answers)
{
    pcell_call *call = NULL;
    TRY(pcell_call_open(lease, code, range, &call));
    call_confine(call, own_run(lease->cluster, pcell_segment_count(range)));
    pcell_status status = check_roles(call_round(call));
    if (status == PCELL_OK)
        status = call_run(call, params, bindings, answers);
    if (status == PCELL_OK && lease->spreading == SPREAD_AND_GATHER)
        status = gather_outputs(lease->cluster, call_round(call), answers);
    pcell_call_free(call);
    return status;
}

pcell_status pcell_cluster_run(pcell_cluster *cluster, pcell_code code, pcell_range range,
                               const void *params, const pcell_binding *bindings, uint64_t *answers)
{
    TRY(cluster_check(cluster));
    pcell_lease *lease = &cluster->views[SPREAD_AND_GATHER];
    return cluster_conclude(cluster, spread_run(lease, code, range, params, bindings, answers));
}
