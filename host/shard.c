#include "host/shard.h"

#include "host/vectors.h"
#include "runtime/cluster/exchange.h"
#include "support/error.h"
#include "support/memory.h"

enum { COMPARED_ROWS = 16 };

struct part {
    uint64_t rows;
    uint64_t dimensions;
    uint64_t type;
};

static pcell_status add_up_parts(const struct part *parts, struct shard *shard)
{
    for (size_t rank = 0; rank < pcell_cluster_size(shard->cluster); rank++) {
        if (parts[rank].dimensions != parts[0].dimensions || parts[rank].type != parts[0].type)
            return FAIL(PCELL_ERROR_ARGUMENT,
                        "the parts of ranks 0 and %zu differ in type or dimensions", rank);
        if (rank == pcell_cluster_rank(shard->cluster))
            shard->first = shard->all_rows;
        shard->all_rows += parts[rank].rows;
    }
    if (shard->all_rows > MOST_VECTORS)
        return FAIL(PCELL_ERROR_ARGUMENT, "the parts have %zu rows, more than the limit of %d",
                    shard->all_rows, MOST_VECTORS);
    return PCELL_OK;
}

pcell_status shard_locate(pcell_cluster *cluster, pcell_vectors own_part, struct shard *shard)
{
    *shard = (struct shard){.cluster = cluster};
    const struct part own = {own_part.count, own_part.dimensions, own_part.type};
    struct part *parts = memory_zeroed(pcell_cluster_size(cluster), sizeof *parts);
    if (!parts)
        return PCELL_ERROR_MEMORY;
    pcell_status status = pcell_cluster_gather(cluster, &own, sizeof own, parts);
    if (status == PCELL_OK)
        status = add_up_parts(parts, shard);
    memory_free(parts);
    return status;
}

pcell_status shard_check_queries(const struct shard *shard, pcell_vectors queries,
                                 const double *settings, size_t setting_count)
{
    uint64_t subject = subject_of("queries", settings, setting_count * sizeof *settings);
    subject = hash_bytes(subject, &queries.count, sizeof queries.count);
    for (size_t row = 0; row < queries.count; row += queries.count / COMPARED_ROWS + 1)
        subject =
            hash_bytes(subject, vectors_part(queries, row, 1).data, vectors_row_bytes(queries));
    return cluster_meet(shard->cluster, subject);
}

struct found {
    double distance;
    int64_t index;
};

/* `own` has the lower rows, so it wins ties. The merge runs backwards, to need no third list. */
static void merge_list(struct found *own, const struct found *later, size_t width)
{
    size_t from_own = 0;
    size_t from_later = 0;
    while (from_own + from_later < width) {
        if (later[from_later].distance < own[from_own].distance)
            from_later++;
        else
            from_own++;
    }
    while (from_later > 0) {
        struct found *place = &own[from_own + from_later - 1];
        if (from_own > 0 && own[from_own - 1].distance > later[from_later - 1].distance)
            *place = own[--from_own];
        else
            *place = later[--from_later];
    }
}

static void merge_lists(const void *context, struct parcel own, const void *later)
{
    const size_t width = *(const size_t *)context;
    for (size_t first = 0; first < own.bytes / sizeof(struct found); first += width)
        merge_list((struct found *)own.data + first, (const struct found *)later + first, width);
}

pcell_status shard_merge_nearest(const struct shard *shard, int32_t *indices, double *distances,
                                 size_t lists, size_t width)
{
    const size_t count = lists * width;
    struct found *found = memory_aligned(count, sizeof *found);
    if (!found)
        return PCELL_ERROR_MEMORY;
    for (size_t i = 0; i < count; i++) {
        found[i].distance = distances[i];
        found[i].index = indices[i] < 0 ? -1 : (int64_t)shard->first + indices[i];
    }
    const struct parcel parcel = {found, count * sizeof *found};
    const pcell_status status = cluster_combine(
        shard->cluster, subject_of("nearest", &width, sizeof width), parcel, merge_lists, &width);
    for (size_t i = 0; i < count; i++) {
        distances[i] = found[i].distance;
        indices[i] = (int32_t)found[i].index;
    }
    memory_free(found);
    return status;
}

static void merge_flags(const void *context, struct parcel own, const void *later)
{
    (void)context;
    bool *flags = own.data;
    const bool *others = later;
    for (size_t i = 0; i < own.bytes / sizeof *flags; i++)
        flags[i] = flags[i] || others[i];
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the exchange writes through it. */
pcell_status shard_merge_flags(const struct shard *shard, bool *flags, size_t count)
{
    const struct parcel parcel = {flags, count * sizeof *flags};
    return cluster_combine(shard->cluster, subject_of("flags", NULL, 0), parcel, merge_flags, NULL);
}
