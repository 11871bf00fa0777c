/* The pairs of an ICP step, written out instead of summed. */
#include "kernels/objective_planes.h"

/* A pair that does not count loses its id. */
static void use_objective(const struct step_settings *settings, const struct step_clouds *clouds,
                          const struct pairing *pairing, void *scratch, struct pair_block *pairs)
{
    const struct outputs all = run_objective(settings, clouds, pairing, scratch);
    for (size_t i = 0; i < blocks_for(clouds->count) * BLOCK; i += LANES) {
        const struct outputs own = outputs_from(all, i);
        const struct misfit misfit = misfit_of(&own, is_paired(pairing, i));
        int32_t *ids = pairs[i / BLOCK].id + i % BLOCK;
        vstore(pairs[i / BLOCK].residual2 + i % BLOCK, misfit.squared);
        vstore(ids, (vfloat)vint_select(misfit.counts, vint_load(ids), vint_splat(NO_ID)));
    }
}

void KERNEL(pairs)(const struct step_settings *settings, const struct step_clouds *clouds,
                   void *scratch, struct pair_block *pairs)
{
    struct pairing pairing;
    find_pairs(settings, clouds, scratch, &pairing);

    const size_t places = blocks_for(clouds->count) * BLOCK;
    for (size_t i = 0; i < places; i += LANES) {
        const struct pair pair = pairs_at(settings, clouds, &pairing, i, settings->metric);
        const struct residual residual = residual_of(settings->metric, &pair, settings);
        vstore(pairs[i / BLOCK].distance2 + i % BLOCK, squared_length(pair.error));
        vstore(pairs[i / BLOCK].residual2 + i % BLOCK, residual.squared);
    }
    for (size_t i = 0; i < places; i++)
        pairs[i / BLOCK].id[i % BLOCK] = batch_id(&pairing.batch, &clouds->target, i);
    if (clouds->objective)
        use_objective(settings, clouds, &pairing, scratch, pairs);
}
