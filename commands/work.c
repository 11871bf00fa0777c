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

struct work work_for(const struct arguments *arguments)
{
    return (struct work){.arguments = arguments,
                         .cluster = arguments->venue.cluster,
                         .own_shelves = {EMPTY_SHELF, EMPTY_SHELF}};
}

static void end_turn(struct work *work)
{
    const struct venue *venue = &work->arguments->venue;
    if (work->has_turn)
        venue->end_turn(venue->context);
    work->has_turn = false;
}

void work_end(struct work *work)
{
    end_turn(work);
    for (size_t file = 0; file < MOST_FILES; file++)
        shelf_clear(&work->own_shelves[file]);
    free(work->ranks.parts);
    if (work->cluster)
        return;

    /* Stopping keeps what the work has shown of the devices' speeds for later runs. */
    const bool used_accelerators = pcell_lease_device_count(work->lease) > 1;
    pcell_lease_free(work->lease);
    if (used_accelerators && work->arguments->venue.is_whole_process)
        pcell_shutdown();
}

struct shelf *work_shelf(struct work *work, size_t file)
{
    return work_shares_file(work, file) ? work->arguments->venue.shelves[file]
                                        : &work->own_shelves[file];
}

enum exit_status work_begin(struct work *work)
{
    work->began = seconds_now();
    work->lease = pcell_cluster_lease(work->cluster);
    if (!work->cluster)
        RETURN_IF_FAILED(checked(pcell_lease_allocate(&work->arguments->lease, &work->lease)));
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
    work->startup_before_step = lease_usage(work->lease).startup_seconds;
    work->step_began = seconds_now();
}

void work_begin_computing(struct work *work, bool is_small_job)
{
    const struct venue *venue = &work->arguments->venue;
    if (venue->is_whole_process)
        hide_unused_drivers(work->arguments->lease.devices, is_small_job);
    work->has_turn = venue->await_turn != NULL;
    if (work->has_turn)
        venue->await_turn(venue->context);
    start_computing_clock(work);
}

void work_count_as_startup(struct work *work)
{
    work->seconds.startup += seconds_now() - work->step_began;
    start_computing_clock(work);
}

enum exit_status work_end_computing(struct work *work)
{
    const double elapsed = seconds_now() - work->step_began;
    const double startup = lease_usage(work->lease).startup_seconds - work->startup_before_step;
    work->seconds.startup += startup;
    work->seconds.compute = elapsed - startup;
    end_turn(work);
    return work->cluster ? gather_ranks(work->cluster, &work->ranks) : STATUS_SUCCESS;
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
    warn_about_ranks(&work->ranks);
    work->seconds.total = seconds_now() - work->began;
    return status;
}

pcell_usage work_usage(const struct work *work)
{
    pcell_usage usage = lease_usage(work->lease);
    add_segments_of_ranks(&work->ranks, &usage);
    return usage;
}

enum exit_status work_report(const struct work *work, json_t *report)
{
    const struct json_member members[] = {
        {"seconds", json_of_seconds(&work->seconds)},
        {"segments", json_of_segments(work_usage(work))},
        {"devices", json_of_devices(work->lease)},
        {work->cluster ? "ranks" : NULL, work->cluster ? json_of_ranks(&work->ranks) : NULL},
        {0},
    };
    report = json_extended(report, members);
    json_t **place = work->arguments->venue.report;
    if (!place)
        return json_print(report_stream(work->arguments), report);
    *place = report;
    return report ? STATUS_SUCCESS : fail_out_of_memory();
}

FILE *report_stream(const struct arguments *arguments)
{
    const char *const outputs[] = {arguments->output_path,          arguments->transform_path,
                                   arguments->indices_path,         arguments->distances_path,
                                   arguments->correspondences_path, arguments->plot_path,
                                   arguments->trace_path,           arguments->colmap_path};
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
