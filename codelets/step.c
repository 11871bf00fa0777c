/* The ICP step, and the same pairs one by one. They differ only in their output. Each comes once
 * more for a compiled objective, with three more buffers. */
#include "codelets/gpu.h"
#include "codelets/trees.h"
#include "support/error.h"

#include <string.h>
#include <sys/param.h>

enum { OUTPUT = 6, SCRATCH, TARGET_COLORS, SOURCE_COLORS, OBJECTIVE };

static struct step_clouds clouds_of(const pcell_segment *segment)
{
    const struct step_params *params = segment->params;
    const enum step_metric metric = params->settings.metric;
    return (struct step_clouds){
        .target = segment_tree(segment, params->target_shape),
        .target_normals = metric != METRIC_POINT ? segment->buffers[2] : NULL,
        .target_shades = metric == METRIC_COLOR ? segment->buffers[3] : NULL,
        .source = segment->buffers[4],
        .source_normals = metric == METRIC_GICP ? segment->buffers[5] : NULL,
        .source_brightness = metric == METRIC_COLOR ? segment->buffers[5] : NULL,
        .count = batch_size(segment, params->source_points),
        .objective = segment->buffers[OBJECTIVE],
        .source_colors = segment->buffers[SOURCE_COLORS],
        .target_colors = segment->buffers[TARGET_COLORS],
    };
}

static int step_on_cpu(pcell_segment *segment)
{
    const struct step_params *params = segment->params;
    const struct step_clouds clouds = clouds_of(segment);
    const struct kernels *kernels = kernels_for(segment->isa);
    kernels->step(&params->settings, &clouds, segment->buffers[SCRATCH], segment->buffers[OUTPUT]);
    return 0;
}

static int pairs_on_cpu(pcell_segment *segment)
{
    const struct step_params *params = segment->params;
    const struct step_clouds clouds = clouds_of(segment);
    const struct kernels *kernels = kernels_for(segment->isa);
    kernels->pairs(&params->settings, &clouds, segment->buffers[SCRATCH], segment->buffers[OUTPUT]);
    return 0;
}

#define CLOUD_ROLES                                                                                \
    PCELL_WHOLE_INPUT, PCELL_WHOLE_INPUT, PCELL_WHOLE_INPUT, PCELL_WHOLE_INPUT, PCELL_SPLIT_INPUT, \
        PCELL_SPLIT_INPUT

static struct builtin step = {
    .codelet.name = "pcell_step",
    .codelet.param_bytes = sizeof(struct step_params),
    .codelet.roles = {CLOUD_ROLES, PCELL_PARTIAL_OUTPUT, PCELL_SCRATCH},
    .codelet.cpu = step_on_cpu,
    .codelet.gpu = step_gpu_text,
    .codelet.cuda_image = CUDA_IMAGE(step),
    .codelet.group_size = BATCH,
};

static struct builtin pairs = {
    .codelet.name = "pcell_pairs",
    .codelet.param_bytes = sizeof(struct step_params),
    .codelet.roles = {CLOUD_ROLES, PCELL_SPLIT_OUTPUT, PCELL_SCRATCH},
    .codelet.cpu = pairs_on_cpu,
    .codelet.gpu = pairs_gpu_text,
    .codelet.cuda_image = CUDA_IMAGE(pairs),
    .codelet.group_size = BATCH,
};

#define OBJECTIVE_ROLES PCELL_WHOLE_INPUT, PCELL_SPLIT_INPUT, PCELL_CPU_INPUT

static struct builtin objective_step = {
    .codelet.name = "pcell_objective_step",
    .codelet.param_bytes = sizeof(struct objective_params),
    .codelet.roles = {CLOUD_ROLES, PCELL_PARTIAL_OUTPUT, PCELL_SCRATCH, OBJECTIVE_ROLES},
    .codelet.cpu = step_on_cpu,
    .codelet.group_size = BATCH,
};

static struct builtin objective_pairs = {
    .codelet.name = "pcell_objective_pairs",
    .codelet.param_bytes = sizeof(struct objective_params),
    .codelet.roles = {CLOUD_ROLES, PCELL_SPLIT_OUTPUT, PCELL_SCRATCH, OBJECTIVE_ROLES},
    .codelet.cpu = pairs_on_cpu,
    .codelet.group_size = BATCH,
};

/* What the metric does not read may be absent. The leaves stand in for it. */
static pcell_binding source_extras(enum step_metric metric, const struct tree_buffers *source)
{
    if (metric == METRIC_COLOR)
        return (pcell_binding){source->brightness, BLOCK * sizeof(float)};
    if (metric == METRIC_GICP)
        return (pcell_binding){source->normals, sizeof(struct normal_block)};
    return (pcell_binding){source->leaves, sizeof(struct point_block)};
}

/* The part of a call that does not depend on the objective. */
struct job {
    struct step_params params;
    pcell_range range;
    pcell_binding bindings[OBJECTIVE + 1];
};

static struct job job_for(const struct step_settings *settings, const struct tree_buffers *source,
                          const struct tree_buffers *target, size_t leaves, pcell_binding output)
{
    const pcell_binding source_leaves = {source->leaves, sizeof(struct point_block)};
    const pcell_binding source_colors = {source->colors, sizeof(struct color_block)};
    return (struct job){
        .params = {*settings, target->shape, source->shape.points},
        .range = {blocks_for(source->shape.points), leaves, BLOCK * 50},
        .bindings =
            {
                {target->leaves, 0},
                {target->nodes, 0},
                {target->normals ? target->normals : target->leaves, 0},
                {target->shades ? target->shades : target->leaves, 0},
                source_leaves,
                source_extras(settings->metric, source),
                output,
                {NULL, NEAREST_SCRATCH_BYTES},
                {target->colors ? target->colors : target->leaves, 0},
                source->colors ? source_colors : source_leaves,
            },
    };
}

static pcell_status run_with_objective(pcell_lease *lease, struct builtin *plain,
                                       struct generated *kernel,
                                       const struct step_objective *objective, struct job *job)
{
    struct objective_params params = {.step = job->params};
    memcpy(params.uniforms, objective->uniforms, sizeof params.uniforms);
    job->bindings[SCRATCH].bytes = MAX(NEAREST_SCRATCH_BYTES, objective_scratch_bytes(objective));
    TRY(pcell_buffer_wrap(objective, sizeof *objective, &job->bindings[OBJECTIVE].buffer));
    const pcell_status status =
        generated_run(lease, plain, kernel, job->range, &params, job->bindings);
    pcell_buffer_free(job->bindings[OBJECTIVE].buffer);
    return status;
}

pcell_status run_step_by(pcell_lease *lease, const struct step_settings *settings,
                         const struct objective *objective, const struct tree_buffers *source,
                         const struct tree_buffers *target, size_t leaves, pcell_buffer *partials)
{
    const pcell_binding output = {partials, step_width(settings) * sizeof(float)};
    struct job job = job_for(settings, source, target, leaves, output);
    if (objective)
        return run_with_objective(lease, &objective_step, objective->step, &objective->on_cpu,
                                  &job);
    return builtin_run(lease, &step, job.range, &job.params, job.bindings, NULL);
}

pcell_status run_step(pcell_lease *lease, const struct step_settings *settings,
                      const struct objective *objective, const struct tree_buffers *source,
                      const struct tree_buffers *target, pcell_buffer *partials)
{
    return run_step_by(lease, settings, objective, source, target, BATCH_BLOCKS, partials);
}

pcell_status run_pairs(pcell_lease *lease, const struct step_settings *settings,
                       const struct objective *objective, const struct tree_buffers *source,
                       const struct tree_buffers *target, pcell_buffer *found)
{
    const pcell_binding output = {found, sizeof(struct pair_block)};
    struct job job = job_for(settings, source, target, BATCH_BLOCKS, output);
    if (objective)
        return run_with_objective(lease, &objective_pairs, objective->pairs, &objective->on_cpu,
                                  &job);
    return builtin_run(lease, &pairs, job.range, &job.params, job.bindings, NULL);
}
