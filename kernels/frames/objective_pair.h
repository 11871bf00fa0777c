/* Runs the objective above on a thread's pair. */
#include "kernels/gpu/pairing.h"
#include "kernels/objective_sums.h"

#define COLOR_ARGUMENTS                                                                            \
    PCELL_GLOBAL const struct color_block *target_colors,                                          \
        PCELL_GLOBAL const struct color_block *source_colors

struct results {
    float residuals[LANE_RESIDUALS];
    float rows[LANE_JACOBIANS];
};

INLINE void put_vec3(float *to, vec3 a)
{
    to[0] = a.x;
    to[1] = a.y;
    to[2] = a.z;
}

/* Colours that the objective does not read have stand-ins, which are at least as large. */
INLINE struct outputs run_objective(pcell_share share, const float *uniforms,
                                    const struct pair *pair, const struct match *match,
                                    COLOR_ARGUMENTS, struct results *results)
{
    PCELL_GLOBAL const struct color_block *own =
        PCELL_PART(const struct color_block, share, 9, source_colors) + pcell_thread() / BLOCK;
    PCELL_GLOBAL const struct color_block *other = target_colors + match->slot / BLOCK;
    float parameters[LANE_PARAMETERS];
    float inputs[LANE_INPUTS];
    put_vec3(parameters + PARAMETER_POINT, match->moved);
    put_vec3(parameters + PARAMETER_NORMAL, pair->source_normal);
    put_vec3(inputs + INPUT_MATCH, match->at);
    put_vec3(inputs + INPUT_NORMAL, pair->target_normal);
    put_vec3(inputs + INPUT_SOURCE_COLOR, vec3_entry(own->channels, pcell_thread() % BLOCK));
    put_vec3(inputs + INPUT_TARGET_COLOR, vec3_entry(other->channels, match->slot % BLOCK));
    put_vec3(inputs + INPUT_LEVER, pair->lever);
    UNROLL
    for (int i = INPUT_UNIFORMS; i < LANE_INPUTS; i++)
        inputs[i] = uniforms[i - INPUT_UNIFORMS];

    lane_evaluate(inputs, parameters, results->residuals, results->rows);
    const struct outputs outputs = {results->residuals, results->rows, LANE_RESIDUALS, 1};
    return outputs;
}
