/* A batch of a cost function's evaluations. The routine works on planes, so rows are turned into
 * planes and back, a tile at a time. */
#include "codelets/generated.h"
#include "kernels/kernels.h"
#include "support/error.h"

#include <sys/param.h>

enum { SEGMENT = 1024, TILE = REGISTER_BYTES / sizeof(double) };
enum { INPUTS, PARAMETERS, RESIDUALS, JACOBIANS, ARRAYS, JOB = ARRAYS, SCRATCH };

struct job {
    const struct routine *routine;
    struct planes planes;
    size_t widths[ARRAYS]; /* 0 for an array that is not there. */
};

static double *from_item(const void *plane, size_t item)
{
    return plane ? (double *)plane + item : NULL;
}

static int planes_on_cpu(pcell_segment *segment)
{
    const struct job *job = segment->params;
    const struct planes part = {
        .count = segment->count,
        .stride = job->planes.stride,
        .inputs = from_item(job->planes.inputs, segment->first),
        .parameters = from_item(job->planes.parameters, segment->first),
        .residuals = from_item(job->planes.residuals, segment->first),
        .jacobians = from_item(job->planes.jacobians, segment->first),
    };
    kernels_for(segment->isa)->routine_doubles(job->routine, &part, segment->buffers[0]);
    return 0;
}

static int rows_on_cpu(pcell_segment *segment)
{
    const struct job *job = segment->buffers[JOB];
    const struct kernels *kernels = kernels_for(segment->isa);
    const size_t *widths = job->widths;
    double *tiles[ARRAYS + 1] = {segment->buffers[SCRATCH]};
    for (size_t i = 0; i < ARRAYS; i++)
        tiles[i + 1] = tiles[i] + widths[i] * TILE;

    for (size_t first = 0; first < segment->count; first += TILE) {
        const size_t count = MIN(segment->count - first, TILE);
        double *jacobians = widths[JACOBIANS] > 0 ? tiles[JACOBIANS] : NULL;
        const struct planes tile = {
            count, TILE, tiles[INPUTS], tiles[PARAMETERS], tiles[RESIDUALS], jacobians};
        for (size_t i = INPUTS; i <= PARAMETERS; i++) {
            const double *rows = from_item(segment->buffers[i], first * widths[i]);
            kernels->transpose(rows, widths[i], count, widths[i], tiles[i], TILE);
        }
        kernels->routine_doubles(job->routine, &tile, tiles[ARRAYS]);
        for (size_t i = RESIDUALS; i <= JACOBIANS; i++) {
            double *rows = from_item(segment->buffers[i], first * widths[i]);
            kernels->transpose(tiles[i], TILE, widths[i], count, rows, widths[i]);
        }
    }
    return 0;
}

static struct builtin cost_planes = {
    .codelet.name = "pcell_cost_planes",
    .codelet.param_bytes = sizeof(struct job),
    .codelet.roles = {PCELL_SCRATCH},
    .codelet.cpu = planes_on_cpu,
};

static struct builtin cost_rows = {
    .codelet.name = "pcell_cost_rows",
    .codelet.param_bytes = sizeof(uint32_t),
    .codelet.roles = {PCELL_SPLIT_INPUT, PCELL_SPLIT_INPUT, PCELL_SPLIT_OUTPUT, PCELL_SPLIT_OUTPUT,
                      PCELL_CPU_INPUT, PCELL_SCRATCH},
    .codelet.cpu = rows_on_cpu,
    .codelet.group_size = 128,
};

pcell_status run_cost_planes(pcell_lease *lease, const struct routine *routine,
                             const struct cost_shape *shape, const struct planes *planes)
{
    const struct job job = {routine, .planes = *planes};
    const pcell_binding scratch = {NULL, MAX(routine_scratch_bytes(routine), 1)};
    const pcell_range range = {planes->count, SEGMENT, shape->nanoseconds};
    return builtin_run(lease, &cost_planes, range, &job, &scratch, NULL);
}

/* Every role needs a buffer, so an array that is not there gets a byte for each row. */
static pcell_status bind_rows(const void *rows, size_t count, size_t width, pcell_binding *binding)
{
    binding->bytes = MAX(width * sizeof(double), 1);
    if (width == 0)
        return pcell_buffer_create(count, &binding->buffer);
    return pcell_buffer_wrap(rows, count * binding->bytes, &binding->buffer);
}

static pcell_status bind_job(const struct job *job, pcell_binding *bindings)
{
    const struct planes *rows = &job->planes;
    const void *arrays[] = {rows->inputs, rows->parameters, rows->residuals, rows->jacobians};
    bindings[SCRATCH].bytes = routine_scratch_bytes(job->routine);
    for (size_t i = 0; i < ARRAYS; i++) {
        TRY(bind_rows(arrays[i], rows->count, job->widths[i], &bindings[i]));
        bindings[SCRATCH].bytes += job->widths[i] * TILE * sizeof(double);
    }
    return pcell_buffer_wrap(job, sizeof *job, &bindings[JOB].buffer);
}

pcell_status run_cost_rows(pcell_lease *lease, const struct routine *routine,
                           struct generated *kernel, const struct cost_shape *shape,
                           const struct planes *rows)
{
    const size_t jacobians = rows->jacobians ? shape->jacobians : 0;
    const struct job job = {
        routine, *rows, {shape->inputs, shape->parameters, shape->residuals, jacobians}};
    const uint32_t wants_jacobians = jacobians > 0;
    const pcell_range range = {rows->count, SEGMENT, shape->nanoseconds};

    pcell_binding bindings[SCRATCH + 1] = {0};
    pcell_status status = bind_job(&job, bindings);
    if (status == PCELL_OK)
        status = generated_run(lease, &cost_rows, kernel, range, &wants_jacobians, bindings);
    for (size_t i = 0; i < SCRATCH; i++)
        pcell_buffer_free(bindings[i].buffer);
    return status;
}
