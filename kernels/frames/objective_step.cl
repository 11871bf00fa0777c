
#include "kernels/frames/objective_pair.h"
#include "kernels/gpu/group_sums.h"

PCELL_KERNEL void LANE_FUNCTION_NAME(pcell_share share, struct objective_params params,
                                     CLOUD_ARGUMENTS, PCELL_GLOBAL float *partials, COLOR_ARGUMENTS)
{
    PCELL_SHARED float tile[BLOCK * TILE_ROW];
    const struct clouds clouds = CLOUDS(share, params.step.target_shape);
    const struct step_settings *settings = &params.step.settings;
    float terms[SUM_COUNT] = {0};
    struct pair pair;
    const struct match match = find_pair(share, &params.step, &clouds, &pair);
    if (match.id != NO_ID) {
        struct results results;
        const struct outputs outputs = run_objective(share, params.uniforms, &pair, &match,
                                                     target_colors, source_colors, &results);
        add_objective(terms, &pair, true, settings, &outputs);
    }
    add_up_terms(terms, step_width(settings), tile, PCELL_PART(float, share, 6, partials));
}
