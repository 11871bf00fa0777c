#include "commands/ranks.h"

#include "commands/device_use.h"

#include <stdlib.h>
#include <sys/resource.h>

struct rank_part {
    pcell_usage usage;
    pcell_traffic traffic;
    uint64_t peak_memory_bytes;
    pcell_device_usage troubled_device; /* The first that has a warning, if any. */
};

static struct rank_part own_part(const pcell_cluster *cluster)
{
    const pcell_lease *lease = pcell_cluster_lease(cluster);
    struct rank_part part = {.usage = lease_usage(lease)};
    pcell_traffic_init(&part.traffic);
    pcell_cluster_traffic(cluster, &part.traffic);
    struct rusage resources;
    if (getrusage(RUSAGE_SELF, &resources) == 0)
        part.peak_memory_bytes = (uint64_t)resources.ru_maxrss * 1024;
    for (size_t device = 0; device < pcell_lease_device_count(lease); device++)
        if (!part.troubled_device.warning[0])
            part.troubled_device = part_of(lease, device);
    return part;
}

enum exit_status gather_ranks(pcell_cluster *cluster, struct ranks *ranks)
{
    *ranks = (struct ranks){.parts = calloc(pcell_cluster_size(cluster), sizeof *ranks->parts)};
    if (!ranks->parts)
        return fail_out_of_memory();
    ranks->count = pcell_cluster_size(cluster);
    const struct rank_part own = own_part(cluster);
    return checked(pcell_cluster_gather(cluster, &own, sizeof own, ranks->parts));
}

void add_segments_of_ranks(const struct ranks *ranks, pcell_usage *usage)
{
    for (size_t rank = 1; rank < ranks->count; rank++) {
        const pcell_usage *theirs = &ranks->parts[rank].usage;
        usage->cpu_segments += theirs->cpu_segments;
        usage->cpu_worker_segments += theirs->cpu_worker_segments;
        usage->opencl_segments += theirs->opencl_segments;
        usage->cuda_segments += theirs->cuda_segments;
    }
}

void warn_about_ranks(const struct ranks *ranks)
{
    for (size_t rank = 1; rank < ranks->count; rank++)
        if (ranks->parts[rank].troubled_device.warning[0])
            warn_user("rank %zu: %s", rank, ranks->parts[rank].troubled_device.warning);
}

json_t *json_of_ranks(const struct ranks *ranks)
{
    json_t *list = json_array();
    for (size_t rank = 0; rank < ranks->count; rank++) {
        const struct rank_part *part = &ranks->parts[rank];
        const struct json_member members[] = {
            {"segments", json_of_segments(part->usage)},
            {"exchanges", json_of_count(part->traffic.exchanges)},
            {"messages_sent", json_of_count(part->traffic.messages)},
            {"bytes_sent", json_of_count(part->traffic.bytes)},
            {"peak_memory_bytes", json_of_count(part->peak_memory_bytes)},
            {0},
        };
        list = json_appended(list, json_of_members(members));
    }
    return list;
}

enum exit_status sum_over_ranks(pcell_cluster *cluster, size_t *count)
{
    if (!cluster)
        return STATUS_SUCCESS;
    size_t *counts = calloc(pcell_cluster_size(cluster), sizeof *counts);
    if (!counts)
        return fail_out_of_memory();
    const pcell_status status = pcell_cluster_gather(cluster, count, sizeof *count, counts);
    *count = 0;
    for (size_t rank = 0; rank < pcell_cluster_size(cluster); rank++)
        *count += counts[rank];
    free(counts);
    return checked(status);
}
