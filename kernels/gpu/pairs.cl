/* The pairs of an ICP step, written out instead of summed. */
#include "kernels/gpu/pairing.h"

PCELL_KERNEL void pcell_pairs(pcell_share share, struct step_params params, CLOUD_ARGUMENTS,
                              PCELL_GLOBAL struct pair_block *pairs)
{
    const struct clouds clouds = CLOUDS(share, params.target_shape);
    const struct step_settings *settings = &params.settings;
    struct pair pair;
    const int32_t id = find_pair(share, &params, &clouds, &pair).id;
    float distance2 = 0;
    float residual2 = 0;
    if (id != NO_ID) {
        distance2 = squared_length(pair.error);
        residual2 = residual_of(settings->metric, &pair, settings).squared;
    }
    write_pair(share, pairs, id, distance2, residual2);
}
