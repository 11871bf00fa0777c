#include "host/scan.h"

#include "support/error.h"
#include "support/progress.h"

#include <sys/param.h>

/* A tile's queries are read once for every strip of the base, so they must stay in the cache. */
enum { TILE_SCRATCH_BYTES = 256 << 10 };

/* With few queries the base is cut too, to give every worker a segment. Each slice has heaps of its
 * own to fill, so it must be long. */
enum { ENOUGH_SEGMENTS = 256, LEAST_SLICE_ROWS = 8192, LEAST_SLICE_ROWS_PER_K = 256 };

/* Some queries of one slab, and the shape of their rounds. */
struct pass {
    const struct slab *slab;
    struct scan_params params;
    struct lists lists;
};

static size_t clamp(size_t value, size_t least, size_t most)
{
    return MAX(MIN(value, most), least);
}

/* Takes as many of the `wanted` queries as the memory allows. */
static struct pass plan_pass(const pcell_lease *lease, const struct scan_job *job,
                             const struct slab *slab, size_t first, size_t wanted)
{
    const struct space space = job->base->space;
    const size_t k = job->query.k;
    const size_t heap_bytes = device_allowance(lease, job->query.memory_bytes);
    const size_t heaps = MAX(heap_bytes / (k * sizeof(struct candidate)), 1);
    const size_t in_cache = MAX(TILE_SCRATCH_BYTES / query_scratch_bytes(space), GROUP_QUERIES);
    const size_t tile = MIN(MIN(wanted, heaps), MIN(in_cache, MOST_TILE_QUERIES));
    const size_t tiles = MIN(howmany(wanted, tile), heaps / tile);
    const size_t count = MIN(wanted, tiles * tile);

    const size_t least_rows = MAX(LEAST_SLICE_ROWS, LEAST_SLICE_ROWS_PER_K * k);
    const size_t most_slices = MIN(job->base->slabs[0].count / least_rows, heaps / (tiles * tile));
    const size_t slices = clamp(ENOUGH_SEGMENTS / tiles, 1, most_slices);
    const struct scan_params params = {
        .space = space,
        .k = (uint32_t)k,
        .tile_queries = (uint32_t)tile,
        .tiles = (uint32_t)tiles,
        .first_query = (uint32_t)(first - slab->first),
        .end_query = (uint32_t)(first - slab->first + count),
        .query_id_offset = (uint32_t)slab->first,
        .is_mutual = job->reverse != NULL,
    };
    const struct lists lists = {
        .space = space,
        .k = k,
        .queries = count,
        .slices = slices,
        .slice_stride = tiles * tile,
    };
    return (struct pass){slab, params, lists};
}

static pcell_status scan_slab(pcell_lease *lease, const struct scan_job *job,
                              const struct pass *pass, const struct slab *base, pcell_buffer *heaps)
{
    struct scan_params params = pass->params;
    const size_t panels = howmany(panels_for(params.space, base->count), pass->lists.slices);
    params.slice_rows = (uint32_t)(panels * panel_rows(params.space));
    params.base_rows = (uint32_t)base->count;
    params.base_id_offset = (uint32_t)base->first;

    struct scan_buffers buffers = {pass->slab->rows, base, job->base->origin, heaps, NULL};
    if (job->reverse)
        TRY(pcell_buffer_wrap(job->reverse + base->first, base->count * sizeof *job->reverse,
                              &buffers.reverse));
    else
        TRY(pcell_buffer_wrap(NULL, 0, &buffers.reverse));
    progress_follow_round();
    const pcell_status status = run_scan(lease, &params, pass->lists.slices, &buffers);
    pcell_buffer_free(buffers.reverse);
    return status;
}

static pcell_status run_pass(pcell_lease *lease, const struct scan_job *job,
                             const struct pass *pass, struct answers answers)
{
    const struct lists *lists = &pass->lists;
    pcell_buffer *heaps = NULL;
    TRY(pcell_buffer_create(lists->slices * lists->slice_stride * list_bytes(lists), &heaps));
    pcell_status status = run_reset(lease, lists, job->query.limit, heaps);
    const struct progress_span whole = progress_current();
    for (size_t i = 0; i < job->base->slab_count && status == PCELL_OK; i++) {
        const struct slab *slab = &job->base->slabs[i];
        progress_take_part(whole, slab->first, slab->count, job->base->count);
        status = scan_slab(lease, job, pass, slab, heaps);
    }
    if (status == PCELL_OK)
        status = run_report(lease, lists, heaps, answers);
    pcell_buffer_free(heaps);
    return status;
}

pcell_status scan_queries(pcell_lease *lease, const struct scan_job *job, size_t first,
                          size_t count, struct answers answers)
{
    const struct progress_span whole = progress_current();
    for (size_t done = 0; done < count;) {
        const size_t next = first + done;
        const struct slab *slab = &job->queries->slabs[next / job->queries->slab_rows];
        const size_t wanted = MIN(count - done, slab->first + slab->count - next);
        const struct pass pass = plan_pass(lease, job, slab, next, wanted);
        progress_take_part(whole, done, pass.lists.queries, count);
        TRY(run_pass(lease, job, &pass, answers_from(answers, done)));
        done += pass.lists.queries;
    }
    return PCELL_OK;
}
