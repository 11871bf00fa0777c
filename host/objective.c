#include "host/objective.h"

#include "compiler/graph.h"
#include "host/compiled.h"
#include "runtime/hash.h"
#include "support/error.h"
#include "support/memory.h"

struct pcell_objective {
    struct compiled compiled;
    struct settings settings;
    struct generated step;
    struct generated pairs;
};

static pcell_status prepare(pcell_lease *lease, const pcell_graph *graph,
                            const struct program *program, const pcell_compile_options *options,
                            pcell_objective *objective)
{
    objective->settings = graph->settings;
    TRY(compiled_prepare(lease, graph, program, options, &objective->compiled));
    TRY(source_make(program, FRAME_OBJECTIVE_STEP, GENERATED_KERNEL, &objective->step.text));
    return source_make(program, FRAME_OBJECTIVE_PAIRS, GENERATED_KERNEL, &objective->pairs.text);
}

pcell_status pcell_objective_compile(pcell_lease *lease, const pcell_graph *graph,
                                     const pcell_compile_options *options,
                                     pcell_objective **objective)
{
    if (!objective)
        return FAIL(PCELL_ERROR_ARGUMENT, "the place for the objective is NULL");
    *objective = NULL;
    struct program program;
    TRY(program_build(graph, PROGRAM_OBJECTIVE, &program));
    pcell_objective *made = memory_zeroed(1, sizeof *made);
    const pcell_status status =
        made ? prepare(lease, graph, &program, options, made) : PCELL_ERROR_MEMORY;
    program_free(&program);
    if (status == PCELL_OK)
        *objective = made;
    else
        pcell_objective_free(made);
    return status;
}

void pcell_objective_free(pcell_objective *objective)
{
    if (!objective)
        return;
    compiled_free(&objective->compiled);
    memory_free(objective->step.text);
    memory_free(objective->pairs.text);
    memory_free(objective);
}

const pcell_compiled *pcell_objective_describe(const pcell_objective *objective)
{
    return objective ? &objective->compiled.description : NULL;
}

pcell_status pcell_objective_set(pcell_objective *objective, const char *name, double value)
{
    if (!objective)
        return FAIL(PCELL_ERROR_ARGUMENT, "the objective is NULL");
    return settings_change(&objective->settings, name, value);
}

bool objective_reads(const pcell_objective *objective, pcell_pair_part part)
{
    return objective && (objective->compiled.description.pair_parts & 1U << part) != 0;
}

pcell_method objective_method(const pcell_objective *objective)
{
    if (objective_reads(objective, PCELL_SOURCE_NORMAL))
        return PCELL_METHOD_GICP;
    return objective_reads(objective, PCELL_TARGET_NORMAL) ? PCELL_METHOD_PLANE
                                                           : PCELL_METHOD_POINT;
}

struct objective objective_at(const pcell_objective *objective, const double origin[3])
{
    struct step_objective on_cpu = {
        .routine = &objective->compiled.routine,
        .residuals = objective->compiled.description.residuals,
        .reads_source_colors = objective_reads(objective, PCELL_SOURCE_COLOR),
        .reads_target_colors = objective_reads(objective, PCELL_TARGET_COLOR),
        .uniform_count = UNIFORM_SETTINGS + objective->settings.count,
    };
    for (unsigned axis = 0; axis < 3; axis++)
        on_cpu.uniforms[UNIFORM_ORIGIN + axis] = (float)origin[axis];
    for (unsigned i = 0; i < objective->settings.count; i++)
        on_cpu.uniforms[UNIFORM_SETTINGS + i] = (float)objective->settings.values[i];

    /* Only the kernels' function codes are written, atomically. */
    pcell_objective *shared = (pcell_objective *)objective;
    return (struct objective){on_cpu, &shared->step, &shared->pairs};
}

uint64_t objective_hash(uint64_t hash, const pcell_objective *objective)
{
    const struct settings *settings = &objective->settings;
    hash = hash_text(hash, objective->step.text);
    return hash_bytes(hash, settings->values, settings->count * sizeof *settings->values);
}
