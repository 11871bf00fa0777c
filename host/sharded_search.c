#include "host/sharded_search.h"

#include "runtime/cluster/cluster.h"
#include "runtime/cluster/exchange.h"
#include "support/memory.h"

#include <sys/param.h>

/* For each neighbour: its list, and the two copies that an exchange needs. */
enum { MERGING_BYTES = 44 };

pcell_status pcell_cluster_index_build(pcell_cluster *cluster, pcell_vectors own_part,
                                       const pcell_index_options *options, pcell_index **index)
{
    if (index)
        *index = NULL;
    TRY(cluster_check(cluster));
    struct shard shard;
    pcell_status status = shard_locate(cluster, own_part, &shard);
    if (status == PCELL_OK)
        status = search_build(cluster->lease, own_part, shard, options, index);
    status = cluster_conclude(cluster, status);
    if (status != PCELL_OK && index) {
        pcell_index_free(*index);
        *index = NULL;
    }
    return status;
}

static void hand_over(struct answers merged, size_t queries, struct answers answers)
{
    for (size_t query = 0; query < queries; query++) {
        const int32_t *indices = (const int32_t *)merged.arrays.indices + query * merged.width;
        const double *distances = (const double *)merged.arrays.distances + query * merged.width;
        size_t found = 0;
        for (; found < merged.width && indices[found] >= 0; found++)
            answers_set(&answers.arrays, query * answers.width + found, indices[found],
                        distances[found]);
        answers_pad(&answers, query, found);
    }
}

pcell_status sharded_search(pcell_lease *lease, const pcell_index *index, pcell_vectors queries,
                            double radius, size_t memory_bytes, struct answers answers)
{
    const double settings[] = {radius, (double)answers.width, (double)memory_bytes};
    TRY(shard_check_queries(&index->shard, queries, settings, sizeof settings / sizeof *settings));

    const size_t width = MIN(answers.width, MAX(index->shard.all_rows, 1));
    const size_t step = MIN(MAX(memory_bytes / 2 / (width * MERGING_BYTES), 1), queries.count);
    int32_t *indices = memory_aligned(step * width, sizeof *indices);
    double *distances = memory_aligned(step * width, sizeof *distances);
    const struct answers merged = {{indices, distances, NULL, PCELL_INT32, PCELL_FLOAT64}, width};

    pcell_status status = indices && distances ? PCELL_OK : PCELL_ERROR_MEMORY;
    for (size_t first = 0; first < queries.count && status == PCELL_OK; first += step) {
        const pcell_vectors some = vectors_part(queries, first, step);
        status = search_own_rows(lease, index, some, radius, memory_bytes / 2, merged);
        if (status == PCELL_OK)
            status = shard_merge_nearest(&index->shard, indices, distances, some.count, width);
        if (status == PCELL_OK)
            hand_over(merged, some.count, answers_from(answers, first));
    }
    memory_free(indices);
    memory_free(distances);
    return status;
}
