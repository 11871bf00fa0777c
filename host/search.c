/* The public index, and its queries for k neighbours. */
#include "host/search.h"

#include "host/operation.h"
#include "host/scan.h"
#include "host/sharded_search.h"
#include "host/tree_search.h"
#include "runtime/cluster/exchange.h"
#include "support/error.h"
#include "support/memory.h"
#include "support/sized.h"

#include <sys/param.h>

static const pcell_index_options default_options = {.memory_bytes = DEFAULT_MEMORY_BYTES};

const char *pcell_search_path_name(pcell_search_path path)
{
    static const char *const names[] = {"auto", "tree", "direct", "dot"};
    return path <= PCELL_PATH_DOT ? names[path] : "unknown";
}

void(pcell_index_options_init)(pcell_index_options *options, size_t size)
{
    sized_init(options, size, &default_options, sizeof default_options);
}

/* ---- Building ---- */

static pcell_status choose_path(pcell_vectors base, pcell_search_path *path)
{
    const struct space space = vectors_space(base, MEASURE_L2);
    const bool suits_tree =
        base.dimensions <= 3 && (base.type == PCELL_FLOAT32 || base.type == PCELL_FLOAT64);
    if (*path > PCELL_PATH_DOT)
        return FAIL(PCELL_ERROR_ARGUMENT, "%d is not a search path", (int)*path);
    if (*path == PCELL_PATH_TREE && !suits_tree)
        return FAIL(PCELL_ERROR_ARGUMENT,
                    "the tree takes only float32 or float64 vectors of up to 3 dimensions");
    if (*path == PCELL_PATH_AUTO && suits_tree)
        *path = PCELL_PATH_TREE;
    else if (*path == PCELL_PATH_AUTO)
        *path = space.filter == FILTER_DOT ? PCELL_PATH_DOT : PCELL_PATH_DIRECT;
    return PCELL_OK;
}

static pcell_status fill(pcell_lease *lease, pcell_vectors base, pcell_index *index)
{
    TRY(vectors_check_part_range(lease, base, index->shard.first, "the base"));
    if (index->path == PCELL_PATH_TREE) {
        TRY(tree_of_vectors(lease, base, BLOCK, &index->tree));
        index->count = index->tree.shape.points;
        return PCELL_OK;
    }
    struct space space = vectors_space(base, MEASURE_L2);
    space.filter = index->path == PCELL_PATH_DOT ? FILTER_DOT : FILTER_DIRECT;
    index->count = base.count;
    return set_open(lease, base, space, SET_AS_BASE | SET_LASTING, &index->set);
}

pcell_status search_build(pcell_lease *lease, pcell_vectors base, struct shard shard,
                          const pcell_index_options *options, pcell_index **index)
{
    if (!index)
        return FAIL(PCELL_ERROR_ARGUMENT, "the place for the index is NULL");
    *index = NULL;
    pcell_index_options own = default_options;
    TRY(sized_read(options, &own, sizeof own, "pcell_index_options"));
    TRY(vectors_check(&base, "the base"));
    TRY(choose_path(base, &own.path));
    pcell_index *built = memory_zeroed(1, sizeof *built);
    if (!built)
        return PCELL_ERROR_MEMORY;
    built->shape = pcell_vectors_of(NULL, 0, base.dimensions, base.type);
    built->path = own.path;
    built->memory_bytes = own.memory_bytes;
    built->shard = shard;

    const struct operation operation = operation_begin("indexing");
    const pcell_status status = fill(lease, base, built);
    operation_end(operation);
    if (status == PCELL_OK)
        *index = built;
    else
        pcell_index_free(built);
    return status;
}

pcell_status pcell_index_build(pcell_lease *lease, pcell_vectors base,
                               const pcell_index_options *options, pcell_index **index)
{
    return search_build(lease, base, (struct shard){0}, options, index);
}

void pcell_index_free(pcell_index *index)
{
    if (!index)
        return;
    index_free(&index->tree);
    set_free(&index->set);
    memory_free(index);
}

pcell_search_path pcell_index_path(const pcell_index *index)
{
    return index ? index->path : PCELL_PATH_AUTO;
}

/* ---- Querying ---- */

pcell_status search_check(pcell_lease *lease, const pcell_index *index, pcell_vectors *queries,
                          double radius, pcell_neighbors answers)
{
    if (!index)
        return FAIL(PCELL_ERROR_ARGUMENT, "the index is NULL");
    if (!(radius >= 0))
        return FAIL(PCELL_ERROR_ARGUMENT, "the radius must be 0 or more, not %g", radius);
    if (answers.index_type != PCELL_INT32 && answers.index_type != PCELL_INT64)
        return FAIL(PCELL_ERROR_ARGUMENT, "indices must be int32 or int64");
    if (answers.distance_type != PCELL_FLOAT32 && answers.distance_type != PCELL_FLOAT64)
        return FAIL(PCELL_ERROR_ARGUMENT, "distances must be float32 or float64");
    TRY(vectors_check(queries, "the queries"));
    TRY(vectors_check_alike(index->shape, "the base", *queries, "the queries"));
    return vectors_check_range(lease, *queries, "the queries");
}

/* Half of the memory is for the heaps, and half for a copy of queries that are not packed. */
static pcell_status scan_search(pcell_lease *lease, const struct set *base, pcell_vectors queries,
                                struct query query, struct answers answers)
{
    query.memory_bytes /= 2;
    const size_t step = MAX(query.memory_bytes / row_bytes(base->space), MOST_TILE_QUERIES);
    pcell_status status = PCELL_OK;
    const struct progress_span whole = progress_current();
    for (size_t first = 0; first < queries.count && status == PCELL_OK; first += step) {
        progress_take_part(whole, first, step, queries.count);
        struct set part;
        const struct scan_job job = {&part, base, query, NULL};
        status =
            set_open(lease, vectors_part(queries, first, step), base->space, SET_AS_QUERIES, &part);
        if (status == PCELL_OK)
            status = scan_queries(lease, &job, 0, part.count, answers_from(answers, first));
        set_free(&part);
    }
    return status;
}

pcell_status search_own_rows(pcell_lease *lease, const pcell_index *index, pcell_vectors queries,
                             double radius, size_t memory_bytes, struct answers answers)
{
    if (index->count == 0) {
        for (size_t row = 0; row < queries.count; row++)
            answers_pad(&answers, row, 0);
        return PCELL_OK;
    }
    const struct query query = {
        .k = MIN(answers.width, index->count),
        .limit = rank_of_radius(vectors_space(queries, MEASURE_L2), radius),
        .memory_bytes = memory_bytes,
    };
    if (index->path == PCELL_PATH_TREE)
        return tree_search(lease, &index->tree, queries, query, answers);
    return scan_search(lease, &index->set, queries, query, answers);
}

pcell_status search_within(pcell_lease *lease, const pcell_index *index, pcell_vectors queries,
                           double radius, size_t memory_bytes, struct answers answers)
{
    if (index->shard.cluster)
        return sharded_search(lease, index, queries, radius, memory_bytes, answers);
    return search_own_rows(lease, index, queries, radius, memory_bytes, answers);
}

pcell_status search_conclude(const pcell_index *index, pcell_status status)
{
    return cluster_conclude(index ? index->shard.cluster : NULL, status);
}

pcell_status pcell_index_hybrid(pcell_lease *lease, const pcell_index *index, pcell_vectors queries,
                                size_t k, double radius, pcell_neighbors answers)
{
    if (k == 0 || k > INT32_MAX)
        return search_conclude(
            index, FAIL(PCELL_ERROR_ARGUMENT, "k must be from 1 to %d, not %zu", INT32_MAX, k));
    const struct operation operation = operation_begin("searching");
    pcell_status status = search_check(lease, index, &queries, radius, answers);
    if (status == PCELL_OK)
        status = search_within(lease, index, queries, radius, index->memory_bytes,
                               (struct answers){answers, k});
    operation_end(operation);
    return search_conclude(index, status);
}

pcell_status pcell_index_knn(pcell_lease *lease, const pcell_index *index, pcell_vectors queries,
                             size_t k, pcell_neighbors answers)
{
    return pcell_index_hybrid(lease, index, queries, k, INFINITY, answers);
}
