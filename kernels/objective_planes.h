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

static inline void lay_out_colors(const struct color_block *colors, size_t places, plane *channels)
{
    for (size_t i = 0; i < places; i += LANES)
        store_in_planes(channels, i, vec3_load(colors[i / BLOCK].channels, i % BLOCK));
}

static inline void gather_colors(const struct color_block *colors, const int32_t *slots,
                                 size_t places, plane *channels)
{
    for (size_t i = 0; i < places; i++) {
        const size_t slot = slots[i] == NO_SLOT ? 0 : (size_t)slots[i];
        UNROLL
        for (int channel = 0; channel < 3; channel++)
            channels[channel][i] = colors[slot / BLOCK].channels[channel][slot % BLOCK];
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
    if (objective->reads_source_colors)
        lay_out_colors(clouds->source_colors, places, inputs + INPUT_SOURCE_COLOR);
    if (objective->reads_target_colors)
        gather_colors(clouds->target_colors, pairing->batch.slot, places,
                      inputs + INPUT_TARGET_COLOR);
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
