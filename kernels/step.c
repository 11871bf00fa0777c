/* One ICP step on a batch of source points: move, search and sum, while all is in the cache.
 *
 * Each sum has BLOCK running totals, a point going to the one of its place in its block. They are
 * folded by halves at the end, so the order of additions is the same for any vector width. */
#include "kernels/objective_planes.h"
#include "kernels/sixteen.h"

INLINE void add_pairs(const struct step_settings *settings, const struct step_clouds *clouds,
                      const struct pairing *pairing, vfloat totals[restrict PARTS][SUM_COUNT],
                      uint32_t kind)
{
    for (size_t i = 0; i < clouds->count; i += LANES) {
        const struct pair pair = pairs_at(settings, clouds, pairing, i, kind);
        add_pair(totals[i % BLOCK / LANES], &pair, is_paired(pairing, i), settings, kind);
    }
}

static void add_objectives(const struct step_settings *settings, const struct step_clouds *clouds,
                           const struct pairing *pairing, void *scratch,
                           vfloat totals[restrict PARTS][SUM_COUNT])
{
    const struct outputs all = run_objective(settings, clouds, pairing, scratch);
    for (size_t i = 0; i < clouds->count; i += LANES) {
        const struct pair pair = pairs_at(settings, clouds, pairing, i, settings->metric);
        const struct outputs own = outputs_from(all, i);
        add_objective(totals[i % BLOCK / LANES], &pair, is_paired(pairing, i), settings, &own);
    }
}

INLINE vfloat vadd(vfloat a, vfloat b)
{
    return a + b;
}

static void fold_totals(vfloat totals[PARTS][SUM_COUNT], size_t width, float *sums)
{
    for (size_t first = 0; first < width; first += LANES) {
        sixteen rows[LANES];
        UNROLL
        for (size_t i = 0; i < BLOCK; i++)
            rows[i / PARTS].part[i % PARTS] = totals[i % PARTS][first + i / PARTS];
        vstore(sums + first, sixteen_fold_each(rows, vadd));
    }
}

void KERNEL(step)(const struct step_settings *settings, const struct step_clouds *clouds,
                  void *scratch, float *sums)
{
    struct pairing pairing;
    find_pairs(settings, clouds, scratch, &pairing);

    /* Each metric gets its own copy of the loop. */
    vfloat totals[PARTS][SUM_COUNT] = {0};
    if (clouds->objective)
        add_objectives(settings, clouds, &pairing, scratch, totals);
    else if (settings->metric == METRIC_GICP)
        add_pairs(settings, clouds, &pairing, totals, METRIC_GICP);
    else if (settings->metric == METRIC_PLANE)
        add_pairs(settings, clouds, &pairing, totals, METRIC_PLANE);
    else if (settings->metric == METRIC_COLOR)
        add_pairs(settings, clouds, &pairing, totals, METRIC_COLOR);
    else
        add_pairs(settings, clouds, &pairing, totals, METRIC_POINT);

    fold_totals(totals, step_width(settings), sums);
}
