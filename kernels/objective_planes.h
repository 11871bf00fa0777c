/* Runs a compiled objective on a batch of pairs. Its planes take over the search's scratch. */
#ifndef KERNELS_OBJECTIVE_PLANES_H
#define KERNELS_OBJECTIVE_PLANES_H

#include "kernels/pairing.h"

#include "kernels/objective_sums.h"

typedef float plane[BATCH];

INLINE void store_in_planes(plane *planes, size_t first, vec3 a)
{
    vstore(planes[0] + first, a.x);
    vstore(planes[1] + first, a.y);
    vstore(planes[2] + first, a.z);
}

static inline void lay_out_geometry(const struct step_settings *settings,
                                    const struct step_clouds *clouds, const struct pairing *pairing,
                                    size_t places, plane *parameters, plane *inputs)
{
    memcpy(parameters + PARAMETER_POINT, pairing->batch.at, sizeof pairing->batch.at);
    for (size_t i = 0; i < places; i += LANES) {
        const struct pair pair = pairs_at(settings, clouds, pairing, i, settings->metric);
        const vec3 match = vec3_load(pairing->matches[i / BLOCK].at, i % BLOCK);
        store_in_planes(parameters + PARAMETER_NORMAL, i, pair.source_normal);
        store_in_planes(inputs + INPUT_MATCH, i, match);
        store_in_planes(inputs + INPUT_NORMAL, i, pair.target_normal);
        store_in_planes(inputs + INPUT_LEVER, i, pair.lever);
    }
}

static inline void lay_out_colors(const struct step_clouds *clouds, const struct pairing *pairing,
                                  size_t places, plane *inputs)
{
    for (size_t i = 0; i < places; i++) {
        const size_t slot = pairing->batch.slot[i] == NO_SLOT ? 0 : (size_t)pairing->batch.slot[i];
        const struct color_block *own = &clouds->source_colors[i / BLOCK];
        const struct color_block *other = &clouds->target_colors[slot / BLOCK];
        UNROLL
        for (int channel = 0; channel < 3; channel++) {
            inputs[INPUT_SOURCE_COLOR + channel][i] = own->channels[channel][i % BLOCK];
            inputs[INPUT_TARGET_COLOR + channel][i] = other->channels[channel][slot % BLOCK];
        }
    }
}

static inline void lay_out_uniforms(const struct step_objective *objective, size_t places,
                                    plane *inputs)
{
    for (size_t uniform = 0; uniform < objective->uniform_count; uniform++)
        for (size_t i = 0; i < places; i += LANES)
            vstore(inputs[INPUT_UNIFORMS + uniform] + i, vsplat(objective->uniforms[uniform]));
}

static inline struct outputs run_objective(const struct step_settings *settings,
                                           const struct step_clouds *clouds,
                                           const struct pairing *pairing, void *scratch)
{
    const struct step_objective *objective = clouds->objective;
    const size_t places = blocks_for(clouds->count) * BLOCK;
    plane *parameters = scratch;
    plane *inputs = parameters + OBJECTIVE_PARAMETERS;
    plane *residuals = inputs + INPUT_UNIFORMS + objective->uniform_count;
    plane *rows = residuals + objective->residuals;
    void *registers = parameters + objective_plane_count(objective);

    lay_out_geometry(settings, clouds, pairing, places, parameters, inputs);
    lay_out_uniforms(objective, places, inputs);
    if (objective->reads_colors)
        lay_out_colors(clouds, pairing, places, inputs);
    const struct planes planes = {places, BATCH, inputs, parameters, residuals, rows};
    KERNEL(routine_floats)(objective->routine, &planes, registers);
    return (struct outputs){planes.residuals, planes.jacobians, objective->residuals, BATCH};
}

INLINE struct outputs outputs_from(struct outputs outputs, size_t first)
{
    outputs.residuals += first;
    outputs.rows += first;
    return outputs;
}

#endif
