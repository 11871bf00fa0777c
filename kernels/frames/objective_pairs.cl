
#include "kernels/frames/objective_pair.h"

PCELL_KERNEL void LANE_FUNCTION_NAME(pcell_share share, struct objective_params params,
                                     CLOUD_ARGUMENTS, PCELL_GLOBAL struct pair_block *pairs,
                                     COLOR_ARGUMENTS)
{
    const struct clouds clouds = CLOUDS(share, params.step.target_shape);
    struct pair pair;
    const struct match match = find_pair(share, &params.step, &clouds, &pair);
    if (match.id == NO_ID) {
        write_pair(share, pairs, NO_ID, 0, 0);
        return;
    }
    struct results results;
    const struct outputs outputs = run_objective(share, params.uniforms, &pair, &match,
                                                 target_colors, source_colors, &results);
    const struct misfit misfit = misfit_of(&outputs, true);
    write_pair(share, pairs, misfit.counts ? match.id : NO_ID, squared_length(pair.error),
               misfit.squared);
}
