/* pcell_merge_sums()'s tree, with its leaves on several ranks. A run of n segments holds at most
 * 2 log n whole subtrees, so only their sums need be sent. */
#include "runtime/cluster/exchange.h"
#include "runtime/cluster/spread.h"
#include "support/error.h"
#include "support/float_mode.h"
#include "support/memory.h"

enum { MOST_SUBTREES = 64 }; /* A round has fewer than 2^31 segments. */

struct subtree {
    uint32_t first;
    uint32_t segments;
    double sums[];
};

/* The largest subtrees that make up a run of segments, in order. */
struct forest {
    size_t all_segments;
    size_t width;
    size_t count;
    char *subtrees;
    char *arrivals;
};

static size_t subtree_bytes(const struct forest *forest)
{
    return sizeof(struct subtree) + forest->width * sizeof(double);
}

static struct subtree *subtree_at(const struct forest *forest, size_t place)
{
    return (struct subtree *)(forest->subtrees + place * subtree_bytes(forest));
}

/* A left subtree is a whole power of two. Its sibling is as large, or ends with the segments. */
static bool are_siblings(const struct forest *forest, const struct subtree *left,
                         const struct subtree *right)
{
    const bool is_left_child = left->first / left->segments % 2 == 0;
    const bool ends_all = right->first + right->segments == forest->all_segments;
    return is_left_child && (right->segments == left->segments || ends_all);
}

/* Takes in the subtree that has been written after the last. */
static void grow(struct forest *forest)
{
    for (forest->count++; forest->count > 1; forest->count--) {
        struct subtree *left = subtree_at(forest, forest->count - 2);
        const struct subtree *right = subtree_at(forest, forest->count - 1);
        if (!are_siblings(forest, left, right))
            return;
        left->segments += right->segments;
        for (size_t i = 0; i < forest->width; i++)
            left->sums[i] += right->sums[i];
    }
}

static void plant(struct forest *forest, const float *partials, size_t first, size_t end)
{
    for (size_t segment = first; segment < end; segment++) {
        struct subtree *leaf = subtree_at(forest, forest->count);
        leaf->first = (uint32_t)segment;
        leaf->segments = 1;
        for (size_t i = 0; i < forest->width; i++)
            leaf->sums[i] = partials[segment * forest->width + i];
        grow(forest);
    }
}

static struct parcel room_for_arrivals(void *context, struct rank_run ranks)
{
    (void)ranks;
    const struct forest *forest = context;
    return (struct parcel){forest->arrivals, MOST_SUBTREES * subtree_bytes(forest)};
}

static void join_arrivals(void *context, size_t bytes)
{
    struct forest *forest = context;
    for (size_t place = 0; place < bytes; place += subtree_bytes(forest)) {
        memcpy(subtree_at(forest, forest->count), forest->arrivals + place, subtree_bytes(forest));
        grow(forest);
    }
}

static struct parcel held_subtrees(void *context, struct rank_run ranks)
{
    (void)ranks;
    const struct forest *forest = context;
    return (struct parcel){forest->subtrees, forest->count * subtree_bytes(forest)};
}

static pcell_status sum_over_ranks(pcell_cluster *cluster, struct forest *forest,
                                   const float *partials, double *totals)
{
    const size_t rank = pcell_cluster_rank(cluster);
    plant(forest, partials, spread_first_segment(cluster, forest->all_segments, rank),
          spread_first_segment(cluster, forest->all_segments, rank + 1));
    const struct exchange exchange = {
        .subject = subject_of("sums", &forest->all_segments, sizeof forest->all_segments),
        .context = forest,
        .room = room_for_arrivals,
        .join = join_arrivals,
        .held = held_subtrees,
        .result = {subtree_at(forest, 0)->sums, forest->width * sizeof(double)},
    };
    TRY(cluster_exchange(cluster, &exchange));
    memcpy(totals, exchange.result.data, exchange.result.bytes);
    return PCELL_OK;
}

pcell_status spread_merge_sums(const pcell_lease *lease, const float *partials, size_t segments,
                               size_t width, double *totals)
{
    if (!lease_spreads(lease, segments) || lease->spreading == SPREAD_AND_GATHER) {
        pcell_merge_sums(partials, segments, width, totals);
        return PCELL_OK;
    }
    struct forest forest = {.all_segments = segments, .width = width};
    forest.subtrees = memory_aligned(2 * MOST_SUBTREES, subtree_bytes(&forest));
    if (!forest.subtrees)
        return PCELL_ERROR_MEMORY;
    forest.arrivals = (char *)subtree_at(&forest, MOST_SUBTREES);
    const float_mode mode = float_mode_enter();
    const pcell_status status = sum_over_ranks(lease->cluster, &forest, partials, totals);
    float_mode_leave(mode);
    memory_free(forest.subtrees);
    return status;
}
