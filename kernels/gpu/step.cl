/* One ICP step, with a thread for each of a batch's points. */
#include "kernels/gpu/group_sums.h"
#include "kernels/gpu/pairing.h"
#include "kernels/pair_sums.h"

PCELL_KERNEL void pcell_step(pcell_share share, struct step_params params, CLOUD_ARGUMENTS,
                             PCELL_GLOBAL float *partials)
{
    PCELL_SHARED float tile[BLOCK * TILE_ROW];
    const struct clouds clouds = CLOUDS(share, params.target_shape);
    const struct step_settings *settings = &params.settings;
    float terms[SUM_COUNT] = {0};
    struct pair pair;
    if (find_pair(share, &params, &clouds, &pair).id != NO_ID)
        add_pair(terms, &pair, true, settings, settings->metric);
    add_up_terms(terms, step_width(settings), tile, PCELL_PART(float, share, 6, partials));
}
