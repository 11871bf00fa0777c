/* All neighbours within a radius. It asks for a few of them, and then for eight times as many for
 * the queries that had no fewer, so every path and device serves it with lists of one length. */
#include "host/operation.h"
#include "host/search.h"
#include "support/error.h"
#include "support/memory.h"

#include <sys/param.h>

enum { FIRST_K = 32, GROWTH = 8 };

struct radius_search {
    pcell_lease *lease;
    const pcell_index *index;
    pcell_vectors queries;
    double radius;

    size_t *pending; /* The queries whose lists are not complete. */
    size_t pending_count;

    /* The complete lists, in the order of their completion, and where each query's is. */
    pcell_neighbors pool;
    size_t pool_count;
    size_t pool_room;
    size_t *starts;
};

/* The arrays for one try of some queries. */
struct trial {
    char *rows;
    struct answers answers;
};

static bool allocate_arrays(pcell_neighbors *arrays, size_t count)
{
    void *indices = memory_resize(arrays->indices, count, pcell_type_bytes(arrays->index_type));
    arrays->indices = indices ? indices : arrays->indices;
    void *distances =
        memory_resize(arrays->distances, count, pcell_type_bytes(arrays->distance_type));
    arrays->distances = distances ? distances : arrays->distances;
    return indices && distances;
}

static void free_arrays(pcell_neighbors arrays)
{
    memory_free(arrays.indices);
    memory_free(arrays.distances);
    memory_free(arrays.counts);
}

static void copy_list(pcell_neighbors to, size_t to_place, pcell_neighbors from, size_t from_place,
                      size_t count)
{
    const size_t index_bytes = pcell_type_bytes(to.index_type);
    const size_t distance_bytes = pcell_type_bytes(to.distance_type);
    if (count == 0)
        return;
    memcpy((char *)to.indices + to_place * index_bytes,
           (const char *)from.indices + from_place * index_bytes, count * index_bytes);
    memcpy((char *)to.distances + to_place * distance_bytes,
           (const char *)from.distances + from_place * distance_bytes, count * distance_bytes);
}

static pcell_status keep_list(struct radius_search *search, size_t query, struct answers answers,
                              size_t row)
{
    const uint32_t count = answers.arrays.counts[row];
    if (search->pool_count + count > search->pool_room) {
        search->pool_room = 2 * (search->pool_count + count);
        if (!allocate_arrays(&search->pool, search->pool_room))
            return PCELL_ERROR_MEMORY;
    }
    copy_list(search->pool, search->pool_count, answers.arrays, row * answers.width, count);
    search->pool.counts[query] = count;
    search->starts[query] = search->pool_count;
    search->pool_count += count;
    return PCELL_OK;
}

/* Those that stay pending are listed again from the start, behind the ones being read. */
static pcell_status try_queries(struct radius_search *search, const struct trial *trial,
                                const size_t *queries, size_t count)
{
    const size_t bytes = vectors_row_bytes(search->queries);
    for (size_t i = 0; i < count; i++)
        memcpy(trial->rows + i * bytes, vectors_part(search->queries, queries[i], 1).data, bytes);
    pcell_vectors gathered = search->queries;
    gathered.data = trial->rows;
    gathered.count = count;
    gathered.stride = bytes;
    TRY(search_within(search->lease, search->index, gathered, search->radius,
                      search->index->memory_bytes / 2, trial->answers));

    const size_t k = trial->answers.width;
    for (size_t i = 0; i < count; i++) {
        if (trial->answers.arrays.counts[i] == k && k < search_most_neighbors(search->index))
            search->pending[search->pending_count++] = queries[i];
        else
            TRY(keep_list(search, queries[i], trial->answers, i));
    }
    return PCELL_OK;
}

static pcell_status try_pending(struct radius_search *search, size_t k)
{
    const pcell_type index_type = search->pool.index_type;
    const pcell_type distance_type = search->pool.distance_type;
    const size_t bytes = vectors_row_bytes(search->queries);
    const size_t query_bytes =
        bytes + k * (pcell_type_bytes(index_type) + pcell_type_bytes(distance_type));
    const size_t count = search->pending_count;
    const size_t step = MIN(MAX(search->index->memory_bytes / 2 / MAX(query_bytes, 1), 1), count);

    uint32_t *counts = memory_zeroed(step, sizeof *counts);
    struct trial trial = {memory_aligned(step, bytes),
                          {{NULL, NULL, counts, index_type, distance_type}, k}};
    const bool has_room = counts && trial.rows && allocate_arrays(&trial.answers.arrays, step * k);
    pcell_status status = has_room ? PCELL_OK : PCELL_ERROR_MEMORY;
    search->pending_count = 0;
    const struct progress_span whole = progress_current();
    for (size_t first = 0; first < count && status == PCELL_OK; first += step) {
        progress_take_part(whole, first, step, count);
        status = try_queries(search, &trial, search->pending + first, MIN(step, count - first));
    }
    free_arrays(trial.answers.arrays);
    memory_free(trial.rows);
    return status;
}

static pcell_status gather_lists(const struct radius_search *search, pcell_neighbor_lists *lists)
{
    pcell_neighbors ordered = {NULL, NULL, NULL, search->pool.index_type,
                               search->pool.distance_type};
    int64_t *splits = memory_zeroed(search->queries.count + 1, sizeof *splits);
    const bool has_room = splits && allocate_arrays(&ordered, search->pool_count);
    *lists = (pcell_neighbor_lists){search->queries.count, splits,
                                    ordered.indices,       ordered.distances,
                                    ordered.index_type,    ordered.distance_type};
    if (!has_room)
        return PCELL_ERROR_MEMORY;
    for (size_t query = 0; query < lists->queries; query++) {
        const uint32_t count = search->pool.counts[query];
        copy_list(ordered, (size_t)splits[query], search->pool, search->starts[query], count);
        splits[query + 1] = splits[query] + count;
    }
    return PCELL_OK;
}

static pcell_status find_lists(struct radius_search *search, pcell_neighbor_lists *lists)
{
    TRY(search_check(search->lease, search->index, &search->queries, search->radius, search->pool));
    const size_t count = search->queries.count;
    search->pending = memory_zeroed(count, sizeof *search->pending);
    search->starts = memory_zeroed(count, sizeof *search->starts);
    search->pool.counts = memory_zeroed(count, sizeof *search->pool.counts);
    if (!search->pending || !search->starts || !search->pool.counts)
        return PCELL_ERROR_MEMORY;
    for (; search->pending_count < count; search->pending_count++)
        search->pending[search->pending_count] = search->pending_count;

    for (size_t k = FIRST_K; search->pending_count > 0; k *= GROWTH)
        TRY(try_pending(search, MIN(k, MAX(search_most_neighbors(search->index), 1))));
    return gather_lists(search, lists);
}

pcell_status pcell_index_radius(pcell_lease *lease, const pcell_index *index, pcell_vectors queries,
                                double radius, pcell_type index_type, pcell_type distance_type,
                                pcell_neighbor_lists **lists)
{
    if (!lists)
        return search_conclude(index,
                               FAIL(PCELL_ERROR_ARGUMENT, "the place for the lists is NULL"));
    *lists = memory_zeroed(1, sizeof **lists);
    if (!*lists)
        return search_conclude(index, PCELL_ERROR_MEMORY);
    struct radius_search search = {
        .lease = lease,
        .index = index,
        .queries = queries,
        .radius = radius,
        .pool = {.index_type = index_type, .distance_type = distance_type},
    };
    const struct operation operation = operation_begin("searching");
    const pcell_status status = search_conclude(index, find_lists(&search, *lists));
    operation_end(operation);
    free_arrays(search.pool);
    memory_free(search.pending);
    memory_free(search.starts);
    if (status != PCELL_OK) {
        pcell_neighbor_lists_free(*lists);
        *lists = NULL;
    }
    return status;
}

void pcell_neighbor_lists_free(pcell_neighbor_lists *lists)
{
    if (!lists)
        return;
    memory_free((void *)lists->splits);
    memory_free((void *)lists->indices);
    memory_free((void *)lists->distances);
    memory_free(lists);
}
