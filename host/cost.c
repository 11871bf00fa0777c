/* Cost functions: one evaluation on the calling thread, or a batch on the workers. */
#include "codelets/generated.h"
#include "host/compiled.h"
#include "kernels/kernels.h"
#include "support/error.h"
#include "support/float_mode.h"
#include "support/memory.h"
#include "support/sized.h"

#include <string.h>

struct pcell_cost {
    struct compiled compiled;
    struct cost_shape shape;
    struct generated kernel;
};

typedef void compiled_single(const double *inputs, const double *const *parameters,
                             double *residuals, double **jacobians);

static pcell_status prepare(pcell_lease *lease, const pcell_graph *graph,
                            const struct program *program, const pcell_compile_options *options,
                            pcell_cost *cost)
{
    TRY(compiled_prepare(lease, graph, program, options, &cost->compiled));
    const struct signature *signature = &program->signature;
    cost->shape =
        (struct cost_shape){signature->inputs, signature->parameters, signature->residuals,
                            program->jacobians, compiled_nanoseconds(&cost->compiled)};
    return source_make(program, FRAME_SEGMENT_ROWS, GENERATED_KERNEL, &cost->kernel.text);
}

pcell_status pcell_cost_compile(pcell_lease *lease, const pcell_graph *graph,
                                const pcell_compile_options *options, pcell_cost **cost)
{
    if (!cost)
        return FAIL(PCELL_ERROR_ARGUMENT, "the place for the cost function is NULL");
    *cost = NULL;
    struct program program;
    TRY(program_build(graph, PROGRAM_COST, &program));
    pcell_cost *made = memory_zeroed(1, sizeof *made);
    const pcell_status status =
        made ? prepare(lease, graph, &program, options, made) : PCELL_ERROR_MEMORY;
    program_free(&program);
    if (status == PCELL_OK)
        *cost = made;
    else
        pcell_cost_free(made);
    return status;
}

void pcell_cost_free(pcell_cost *cost)
{
    if (!cost)
        return;
    compiled_free(&cost->compiled);
    memory_free(cost->kernel.text);
    memory_free(cost);
}

const pcell_compiled *pcell_cost_describe(const pcell_cost *cost)
{
    return cost ? &cost->compiled.description : NULL;
}

static pcell_status check_arrays(const pcell_cost *cost, const void *inputs, const void *parameters,
                                 const void *residuals)
{
    if (!inputs && cost->shape.inputs > 0)
        return FAIL(PCELL_ERROR_ARGUMENT, "the inputs are NULL");
    if (!parameters && cost->shape.parameters > 0)
        return FAIL(PCELL_ERROR_ARGUMENT, "the parameters are NULL");
    return residuals ? PCELL_OK : FAIL(PCELL_ERROR_ARGUMENT, "the residuals are NULL");
}

static void join_blocks(const struct signature *signature, const double *const *blocks, double *all)
{
    for (unsigned i = 0; i < signature->blocks; i++) {
        memcpy(all, blocks[i], signature->block_sizes[i] * sizeof *all);
        all += signature->block_sizes[i];
    }
}

static void split_jacobians(const struct signature *signature, const double *all, double **blocks)
{
    for (unsigned i = 0; i < signature->blocks; i++) {
        const size_t count = signature->residuals * signature->block_sizes[i];
        if (blocks[i])
            memcpy(blocks[i], all, count * sizeof *all);
        all += count;
    }
}

/* As a batch of one. */
static pcell_status interpret(const pcell_cost *cost, const double *inputs,
                              const double *const *parameters, double *residuals,
                              double **jacobians)
{
    const struct compiled *compiled = &cost->compiled;
    const size_t register_count = routine_scratch_bytes(&compiled->routine) / sizeof(double);
    double *registers = memory_aligned(register_count + cost->shape.jacobians, sizeof(double));
    if (!registers)
        return PCELL_ERROR_MEMORY;
    double joined[PCELL_MAX_PARAMETERS];
    join_blocks(&compiled->signature, parameters, joined);

    struct planes one = {.count = 1, .stride = 1, .inputs = inputs, .parameters = joined};
    one.residuals = residuals;
    one.jacobians = jacobians ? registers + register_count : NULL;
    kernels_for(compiled->isa)->routine_doubles(&compiled->routine, &one, registers);
    if (jacobians)
        split_jacobians(&compiled->signature, one.jacobians, jacobians);
    memory_free(registers);
    return PCELL_OK;
}

pcell_status pcell_cost_evaluate(const pcell_cost *cost, const double *inputs,
                                 const double *const *parameters, double *residuals,
                                 double **jacobians)
{
    if (!cost)
        return FAIL(PCELL_ERROR_ARGUMENT, "the cost function is NULL");
    TRY(check_arrays(cost, inputs, parameters, residuals));
    const struct compiled *compiled = &cost->compiled;
    for (unsigned i = 0; i < compiled->signature.blocks; i++)
        if (!parameters || !parameters[i])
            return FAIL(PCELL_ERROR_ARGUMENT, "parameter block %u is NULL", i);

    pcell_status status = PCELL_OK;
    const float_mode mode = float_mode_enter();
    if (compiled->single.function)
        ((compiled_single *)compiled->single.function)(inputs, parameters, residuals, jacobians);
    else
        status = interpret(cost, inputs, parameters, residuals, jacobians);
    float_mode_leave(mode);
    return status;
}

static const pcell_cost_batch default_batch = {.layout = PCELL_COST_ROWS};

void(pcell_cost_batch_init)(pcell_cost_batch *batch, size_t size)
{
    sized_init(batch, size, &default_batch, sizeof default_batch);
}

pcell_status pcell_cost_evaluate_batch(pcell_lease *lease, const pcell_cost *cost,
                                       const pcell_cost_batch *batch)
{
    if (!cost || !batch)
        return FAIL(PCELL_ERROR_ARGUMENT, "the cost function or the batch is NULL");
    pcell_cost_batch asked = default_batch;
    TRY(sized_read(batch, &asked, sizeof asked, "pcell_cost_batch"));
    if (asked.layout != PCELL_COST_ROWS && asked.layout != PCELL_COST_PLANES)
        return FAIL(PCELL_ERROR_ARGUMENT, "%d is not a layout", asked.layout);
    if (asked.count == 0)
        return PCELL_OK;
    TRY(check_arrays(cost, asked.inputs, asked.parameters, asked.residuals));
    if (asked.count > PTRDIFF_MAX / (PCELL_MAX_RESIDUALS * PCELL_MAX_PARAMETERS * sizeof(double)))
        return FAIL(PCELL_ERROR_ARGUMENT, "no memory holds %zu evaluations", asked.count);

    const struct planes arrays = {asked.count,      asked.count,     asked.inputs,
                                  asked.parameters, asked.residuals, asked.jacobians};
    const struct routine *routine = &cost->compiled.routine;
    if (asked.layout == PCELL_COST_PLANES)
        return run_cost_planes(lease, routine, &cost->shape, &arrays);
    /* Only its function code is written, atomically. */
    struct generated *kernel = (struct generated *)&cost->kernel;
    return run_cost_rows(lease, routine, kernel, &cost->shape, &arrays);
}
