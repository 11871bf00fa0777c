/* The exchanges that gather or combine the ranks' arrays. */
#include "runtime/cluster/cluster.h"
#include "runtime/cluster/exchange.h"
#include "support/memory.h"

struct gathering {
    char *data;
    part_offset *offset;
    const void *context;
};

static struct parcel parts_of(void *context, struct rank_run ranks)
{
    const struct gathering *gathering = context;
    const size_t start = gathering->offset(gathering->context, ranks.first);
    const size_t end = gathering->offset(gathering->context, ranks.end);
    return (struct parcel){end > start ? gathering->data + start : NULL, end - start};
}

pcell_status cluster_gather(pcell_cluster *cluster, uint64_t subject, void *data,
                            part_offset *offset, const void *context)
{
    struct gathering gathering = {data, offset, context};
    const struct exchange exchange = {
        .subject = subject,
        .context = &gathering,
        .room = parts_of,
        .held = parts_of,
        .result = parts_of(&gathering, (struct rank_run){0, pcell_cluster_size(cluster)}),
    };
    return cluster_exchange(cluster, &exchange);
}

static size_t equal_offset(const void *part_bytes, size_t rank)
{
    return rank * *(const size_t *)part_bytes;
}

pcell_status pcell_cluster_gather(pcell_cluster *cluster, const void *own, size_t bytes, void *all)
{
    TRY(cluster_check(cluster));
    if (bytes > 0 && (!own || !all))
        return cluster_conclude(cluster, FAIL(PCELL_ERROR_ARGUMENT, "an array to gather is NULL"));
    if (bytes > 0)
        memmove((char *)all + cluster->transport.rank * bytes, own, bytes);
    return cluster_gather(cluster, subject_of("gathering", NULL, 0), all, equal_offset, &bytes);
}

struct combining {
    struct parcel own;
    void *later;
    combiner *combine;
    const void *context;
};

static struct parcel later_array(void *context, struct rank_run ranks)
{
    (void)ranks;
    const struct combining *combining = context;
    return (struct parcel){combining->later, combining->own.bytes};
}

static struct parcel own_array(void *context, struct rank_run ranks)
{
    (void)ranks;
    return ((const struct combining *)context)->own;
}

static void join_arrays(void *context, size_t bytes)
{
    (void)bytes;
    const struct combining *combining = context;
    combining->combine(combining->context, combining->own, combining->later);
}

pcell_status cluster_combine(pcell_cluster *cluster, uint64_t subject, struct parcel array,
                             combiner *combine, const void *context)
{
    struct combining combining = {array, memory_aligned(array.bytes, 1), combine, context};
    if (!combining.later)
        return PCELL_ERROR_MEMORY;
    const struct exchange exchange = {subject,     &combining, later_array,
                                      join_arrays, own_array,  array};
    const pcell_status status = cluster_exchange(cluster, &exchange);
    memory_free(combining.later);
    return status;
}
