#include "host/tree_search.h"

#include "host/vectors.h"
#include "host/wide_tree.h"
#include "support/error.h"
#include "support/memory.h"
#include "support/progress.h"
#include "support/view.h"

#include <sys/param.h>

/* What putting one query in a tree's order takes, at worst. */
enum { ORDERING_BYTES = 32, WIDE_ORDERING_BYTES = 80 };

/* Lists that stay in the cache, yet are enough to fill a GPU. */
enum { LIST_BYTES_AT_ONCE = 16 << 20 };

static pcell_status tree_of_points(pcell_lease *lease, pcell_points points, size_t grain,
                                   struct tree_buffers *tree)
{
    static const double uncentred[3];
    struct cloud cloud;
    pcell_status status = cloud_survey_finite(lease, points, "vectors", &cloud);
    if (status == PCELL_OK && cloud.count > 0 && points.type == PCELL_FLOAT64)
        status = wide_tree_build(lease, &cloud, tree);
    else if (status == PCELL_OK && cloud.count > 0)
        status = index_build_coarsely(lease, &cloud, uncentred, grain, tree);
    cloud_free(&cloud);
    return status;
}

pcell_status tree_of_vectors(pcell_lease *lease, pcell_vectors vectors, size_t grain,
                             struct tree_buffers *tree)
{
    *tree = (struct tree_buffers){0};
    pcell_points points = pcell_points_of(vectors.data, vectors.count, vectors.type);
    points.stride = vectors.stride;
    points.memory = vectors.memory;
    if (vectors.dimensions == 3)
        return tree_of_points(lease, points, grain, tree);

    points.stride = view_row_bytes(points.type);
    char *padded = memory_aligned(points.count, points.stride);
    if (!padded)
        return PCELL_ERROR_MEMORY;
    vectors_copy(vectors, padded, points.stride);
    points.data = padded;
    const pcell_status status = tree_of_points(lease, points, grain, tree);
    memory_free(padded);
    return status;
}

struct search {
    const struct tree_buffers *tree;
    const struct tree_buffers *ordered; /* The queries, as a tree of their own. */
    struct query query;
    struct answers answers;
    struct lists lists;
    pcell_buffer *list_buffer;
};

static pcell_status search_leaves(pcell_lease *lease, const struct search *search,
                                  size_t first_leaf, size_t leaves)
{
    const size_t bytes = leaf_bytes(search->ordered);
    const char *start =
        (const char *)pcell_buffer_read(search->ordered->leaves) + first_leaf * bytes;
    struct lists lists = search->lists;
    lists.queries = MIN(leaves * BLOCK, search->ordered->shape.points - first_leaf * BLOCK);
    lists.slice_stride = lists.queries;
    lists.ids = (const int32_t *)(start + bytes) - BLOCK; /* They end a leaf of either width. */
    lists.id_block_bytes = bytes;
    TRY(run_reset(lease, &lists, search->query.limit, search->list_buffer));

    pcell_buffer *queries = NULL;
    TRY(pcell_buffer_wrap(start, leaves * bytes, &queries));
    progress_follow_round();
    const pcell_status status = (lists.are_sorted ? run_search : run_walk)(
        lease, search->tree, queries, lists.queries, lists.k, search->list_buffer);
    pcell_buffer_free(queries);
    TRY(status);
    return run_report(lease, &lists, search->list_buffer, search->answers);
}

static pcell_status search_ordered(pcell_lease *lease, struct search *search)
{
    const size_t leaves = blocks_for(search->ordered->shape.points);
    const size_t leaf_list_bytes = BLOCK * list_bytes(&search->lists);
    const size_t room = MIN(search->query.memory_bytes / 4, LIST_BYTES_AT_ONCE);
    const size_t step = MIN(MAX(room / leaf_list_bytes, 1), leaves);
    pcell_status status = pcell_buffer_create(step * leaf_list_bytes, &search->list_buffer);
    const struct progress_span whole = progress_current();
    for (size_t first = 0; first < leaves && status == PCELL_OK; first += step) {
        progress_take_part(whole, first, step, leaves);
        status = search_leaves(lease, search, first, MIN(step, leaves - first));
    }
    pcell_buffer_free(search->list_buffer);
    return status;
}

static pcell_status search_part(pcell_lease *lease, struct search search, pcell_vectors queries)
{
    /* Only packets need leaves that are compact. The nearest search takes a batch at a time. */
    const size_t grain = search.query.k == 1 ? BATCH : BLOCK;
    struct tree_buffers ordered;
    pcell_status status = tree_of_vectors(lease, queries, grain, &ordered);
    search.ordered = &ordered;
    /* Those that are not finite are in no leaf. */
    for (size_t row = 0; row < queries.count && ordered.shape.points < queries.count; row++)
        answers_pad(&search.answers, row, 0);
    if (status == PCELL_OK && ordered.shape.points > 0)
        status = search_ordered(lease, &search);
    index_free(&ordered);
    return status;
}

pcell_status tree_search(pcell_lease *lease, const struct tree_buffers *tree, pcell_vectors queries,
                         struct query query, struct answers answers)
{
    struct search search = {.tree = tree, .query = query};
    search.lists = (struct lists){
        .space = vectors_space(queries, MEASURE_L2),
        .k = query.k,
        .are_sorted = !tree->is_wide && query.k <= MOST_NEIGHBORS,
        .slices = 1,
    };
    const size_t query_bytes = tree->is_wide ? WIDE_ORDERING_BYTES : ORDERING_BYTES;
    const size_t step = MAX(query.memory_bytes / 4 * 3 / query_bytes, BATCH);
    const struct progress_span whole = progress_current();
    for (size_t first = 0; first < queries.count; first += step) {
        progress_take_part(whole, first, step, queries.count);
        search.answers = answers_from(answers, first);
        TRY(search_part(lease, search, vectors_part(queries, first, step)));
    }
    return PCELL_OK;
}
