#include "commands/work.h"

#include "commands/device_use.h"
#include "commands/output_paths.h"
#include "commands/trace.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

enum exit_status work_begin(struct work *work, const struct arguments *arguments)
{
    *work = (struct work){.arguments = arguments, .began = seconds_now()};
    RETURN_IF_FAILED(checked(pcell_lease_allocate(&arguments->lease, &work->lease)));
    work->step_began = seconds_now();
    work->seconds.startup = work->step_began - work->began;
    return STATUS_SUCCESS;
}

void work_end_reading(struct work *work)
{
    work->seconds.read = seconds_now() - work->step_began;
}

static void start_computing_clock(struct work *work)
{
    work->startup_before_step = usage_of(work->lease).startup_seconds;
    work->step_began = seconds_now();
}

void work_begin_computing(struct work *work, bool is_small_job)
{
    hide_unused_drivers(work->arguments->lease.devices, is_small_job);
    start_computing_clock(work);
}

void work_count_as_startup(struct work *work)
{
    work->seconds.startup += seconds_now() - work->step_began;
    start_computing_clock(work);
}

void work_end_computing(struct work *work)
{
    const double elapsed = seconds_now() - work->step_began;
    const double startup = usage_of(work->lease).startup_seconds - work->startup_before_step;
    work->seconds.startup += startup;
    work->seconds.compute = elapsed - startup;
}

void *allocate_answers(size_t rows, size_t row_bytes)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(rows, row_bytes, &bytes) || bytes > PTRDIFF_MAX)
        return NULL;
    void *memory = malloc(bytes > 0 ? bytes : 1);
    /* Filling with zeros would be compiled to calloc(), which maps nothing. */
    return memory ? memset(memory, 0xFF, bytes) : NULL;
}

enum exit_status work_finish(struct work *work)
{
    const enum exit_status status = write_trace(work->lease, work->arguments->trace_path);
    warn_about_devices(work->lease, work->arguments->lease.devices);
    work->seconds.total = seconds_now() - work->began;
    return status;
}

FILE *report_stream(const struct arguments *arguments)
{
    const char *const outputs[] = {
        arguments->output_path,    arguments->transform_path,       arguments->indices_path,
        arguments->distances_path, arguments->correspondences_path, arguments->plot_path,
        arguments->trace_path};
    for (size_t i = 0; i < sizeof outputs / sizeof outputs[0]; i++) {
        if (is_standard_output(outputs[i]))
            return stderr;
    }
    return stdout;
}

void print_segments_and_seconds(FILE *stream, const pcell_usage *usage,
                                const struct seconds *seconds)
{
    fprintf(stream, "Segments:  %" PRIu64 " on the CPU (%" PRIu64 " of them by StarPU's workers)",
            usage->cpu_segments, usage->cpu_worker_segments);
    if (usage->opencl_segments > 0)
        fprintf(stream, ", %" PRIu64 " on OpenCL", usage->opencl_segments);
    if (usage->cuda_segments > 0)
        fprintf(stream, ", %" PRIu64 " on CUDA", usage->cuda_segments);
    fprintf(stream, "\nSeconds:   %.3f in all: %.3f reading, %.3f starting, %.3f computing\n",
            seconds->total, seconds->read, seconds->startup, seconds->compute);
}

json_t *json_of_seconds(const struct seconds *seconds)
{
    const struct json_member members[] = {
        {"read", json_of_number(seconds->read)},
        {"startup", json_of_number(seconds->startup)},
        {"compute", json_of_number(seconds->compute)},
        {"total", json_of_number(seconds->total)},
        {0},
    };
    return json_of_members(members);
}
