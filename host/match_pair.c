#include "host/match_pair.h"

#include "host/scan.h"
#include "support/error.h"
#include "support/memory.h"
#include "support/progress.h"

#include <sys/param.h>

struct matching {
    pcell_lease *lease;
    const pcell_match_options *options;
    struct shard shard;
    double farthest; /* The distance limit, squared for L2. */
    pcell_match *matches;
    size_t count;
    uint64_t *reverse; /* For a cross-check. Each key ends with the row's nearest in set 1. */
};

/* One query's neighbours, of which the last may be missing. */
struct nearest {
    size_t query;
    const int32_t *indices;
    const double *distances;
};

typedef void nearest_visitor(struct matching *matching, struct nearest nearest);

bool match_needs_both_bases(struct space space, const pcell_match_options *options)
{
    return options->cross_check && !scan_can_be_mutual(space);
}

/* `shard` tells of the job's base, of which a rank may have no rows. */
static pcell_status find_nearest(pcell_lease *lease, const struct scan_job *job, struct shard shard,
                                 size_t first, size_t count, struct answers answers)
{
    if (job->base->count > 0)
        TRY(scan_queries(lease, job, first, count, answers));
    else
        for (size_t row = 0; row < count; row++)
            answers_pad(&answers, row, 0);
    if (!shard.cluster)
        return PCELL_OK;
    return shard_merge_nearest(&shard, answers.arrays.indices, answers.arrays.distances, count,
                               answers.width);
}

/* Half of the memory is for the heaps, and half for the answers that are read from them. */
static pcell_status visit_nearest(struct matching *matching, struct scan_job job,
                                  struct shard shard, size_t width, nearest_visitor *visit)
{
    job.query = (struct query){
        .k = MIN(width, job.base->count),
        .limit = rank_of_radius(job.base->space, INFINITY),
        .memory_bytes = matching->options->memory_bytes / 2,
    };
    const size_t count = job.queries->count;
    const size_t fitting = job.query.memory_bytes / (width * (sizeof(int32_t) + sizeof(double)));
    const size_t step = MIN(MAX(fitting, MOST_TILE_QUERIES), count);
    int32_t *indices = memory_aligned(step * width, sizeof *indices);
    double *distances = memory_aligned(step * width, sizeof *distances);
    const struct answers answers = {{indices, distances, NULL, PCELL_INT32, PCELL_FLOAT64}, width};

    pcell_status status = indices && distances ? PCELL_OK : PCELL_ERROR_MEMORY;
    const struct progress_span whole = progress_current();
    for (size_t first = 0; first < count && status == PCELL_OK; first += step) {
        const size_t part = MIN(step, count - first);
        progress_take_part(whole, first, part, count);
        status = find_nearest(matching->lease, &job, shard, first, part, answers);
        for (size_t i = 0; i < part && status == PCELL_OK; i++)
            visit(matching,
                  (struct nearest){first + i, indices + i * width, distances + i * width});
    }
    memory_free(indices);
    memory_free(distances);
    return status;
}

static double reported(const pcell_match_options *options, double distance)
{
    return options->norm == PCELL_NORM_L2 ? sqrt(distance) : distance;
}

static void keep_passing(struct matching *matching, struct nearest nearest)
{
    const pcell_match_options *options = matching->options;
    const bool has_ratio = options->ratio > 0;
    for (size_t i = 0; i < (has_ratio ? 1 : options->k) && nearest.indices[i] >= 0; i++) {
        const double distance = reported(options, nearest.distances[i]);
        const bool is_distinct =
            !has_ratio || distance < options->ratio * reported(options, nearest.distances[1]);
        if (is_distinct && nearest.distances[i] <= matching->farthest)
            matching->matches[matching->count++] =
                (pcell_match){(int32_t)nearest.query, nearest.indices[i], distance};
    }
}

static void note_reverse(struct matching *matching, struct nearest nearest)
{
    matching->reverse[nearest.query] = (uint32_t)nearest.indices[0];
}

/* Only the rank that has a match's row of set 2 can tell. */
static pcell_status keep_mutual(struct matching *matching, size_t own_rows)
{
    bool *is_mutual = memory_aligned(matching->count, sizeof *is_mutual);
    if (!is_mutual)
        return PCELL_ERROR_MEMORY;
    for (size_t i = 0; i < matching->count; i++) {
        const pcell_match match = matching->matches[i];
        const size_t row = (size_t)match.index2 - matching->shard.first;
        is_mutual[i] = row < own_rows && (uint32_t)matching->reverse[row] == (uint32_t)match.index1;
    }
    pcell_status status = PCELL_OK;
    if (matching->shard.cluster)
        status = shard_merge_flags(&matching->shard, is_mutual, matching->count);

    size_t kept = 0;
    for (size_t i = 0; i < matching->count; i++)
        if (is_mutual[i])
            matching->matches[kept++] = matching->matches[i];
    matching->count = kept;
    memory_free(is_mutual);
    return status;
}

static pcell_status find_matches(struct matching *matching, const struct set *set1,
                                 const struct set *set2)
{
    const pcell_match_options *options = matching->options;
    const bool takes_two_passes = match_needs_both_bases(set1->space, options);
    struct scan_job forward = {.queries = set1, .base = set2};
    if (options->cross_check && !takes_two_passes) {
        forward.reverse = matching->reverse;
        for (size_t row = 0; row < set2->count; row++)
            forward.reverse[row] = reverse_key(rank_of_radius(set2->space, INFINITY), NO_ID);
    }
    const size_t width = options->ratio > 0 ? 2 : options->k;
    const struct progress_span whole = progress_current();
    progress_take_part(whole, 0, 1, takes_two_passes ? 2 : 1);
    TRY(visit_nearest(matching, forward, matching->shard, width, keep_passing));
    const struct scan_job backward = {.queries = set2, .base = set1};
    if (takes_two_passes) {
        progress_take_part(whole, 1, 1, 2);
        TRY(visit_nearest(matching, backward, (struct shard){0}, 1, note_reverse));
    }
    return options->cross_check ? keep_mutual(matching, set2->count) : PCELL_OK;
}

pcell_status match_pair(pcell_lease *lease, const struct set *set1, const struct set *set2,
                        struct shard shard, const pcell_match_options *options,
                        pcell_match *matches, size_t *count)
{
    *count = 0;
    if (set1->count == 0 || (set2->count == 0 && shard.all_rows == 0))
        return PCELL_OK;
    const double farthest =
        distance_of_rank(set1->space, rank_of_radius(set1->space, options->max_distance));
    struct matching matching = {lease, options, shard, farthest, matches, 0, NULL};
    matching.reverse = memory_aligned(options->cross_check ? set2->count : 0, sizeof(uint64_t));
    if (!matching.reverse)
        return PCELL_ERROR_MEMORY;
    const pcell_status status = find_matches(&matching, set1, set2);
    memory_free(matching.reverse);
    if (status == PCELL_OK)
        *count = matching.count;
    return status;
}
