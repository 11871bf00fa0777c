/* pointcell batch: run a list of jobs, or all pairs of a folder, and report how they went. */
#include "cli/program.h"
#include "commands/device_use.h"
#include "commands/match_options.h"
#include "commands/work.h"

#include <pointcell/batch.h>

#include <malloc.h>
#include <math.h>

static bool has_match_options(const struct arguments *arguments)
{
    const pcell_match_options *match = &arguments->match;
    return match->k != 1 || match->cross_check || match->ratio > 0 || isfinite(match->max_distance);
}

static enum exit_status check_options(const struct arguments *arguments)
{
    if (!arguments->output_path) {
        complain("batch needs -o FOLDER, for its results");
        return STATUS_BAD_INPUT;
    }
    if (arguments->norm.is_given || has_match_options(arguments))
        return check_match_options(arguments);
    return STATUS_SUCCESS;
}

static pcell_status run_jobs(const struct work *work, pcell_batch_report *report)
{
    const struct arguments *arguments = work->arguments;
    pcell_match_options for_pairs = arguments->match;
    for_pairs.norm = arguments->norm.norm;
    pcell_batch_options options;
    pcell_batch_options_init(&options);
    options.pairs = arguments->norm.is_given ? &for_pairs : NULL;
    options.colmap_path = arguments->colmap_path;
    if (arguments->memory_mebibytes > 0)
        options.memory_bytes = (size_t)arguments->memory_mebibytes << 20;

    const char *jobs = arguments->files[0];
    pcell_batch_report_init(report);
    if (work->cluster)
        return pcell_cluster_batch_run(work->cluster, jobs, arguments->output_path, &options,
                                       report);
    return pcell_batch_run(work->lease, jobs, arguments->output_path, &options, report);
}

static pcell_usage usage_in(const pcell_batch_report *report)
{
    return (pcell_usage){.cpu_segments = report->cpu_segments,
                         .cpu_worker_segments = report->cpu_worker_segments,
                         .opencl_segments = report->opencl_segments,
                         .cuda_segments = report->cuda_segments};
}

static enum exit_status print_report(const struct work *work, const pcell_batch_report *report)
{
    FILE *stream = report_stream(work->arguments);
    const pcell_usage usage = usage_in(report);
    if (!work->arguments->json) {
        fprintf(stream, "Jobs:      %zu, of which %zu were done before\n", report->jobs,
                report->reused);
        fprintf(stream, "Trouble:   %zu failed, %zu did not converge, and %zu gave warnings\n",
                report->failed, report->not_converged, report->warned);
        fprintf(stream, "Results:   %s/" PCELL_BATCH_RESULTS "\n", work->arguments->output_path);
        print_segments_and_seconds(stream, &usage, &work->seconds);
        return STATUS_SUCCESS;
    }
    const struct json_member members[] = {
        {"jobs", json_of_count(report->jobs)},
        {"reused", json_of_count(report->reused)},
        {"failed", json_of_count(report->failed)},
        {"not_converged", json_of_count(report->not_converged)},
        {"warned", json_of_count(report->warned)},
        {"folder", json_of_text(work->arguments->output_path)},
        {"seconds", json_of_seconds(&work->seconds)},
        {"segments", json_of_segments(usage)},
        {0},
    };
    return json_print(stream, json_of_members(members));
}

static enum exit_status verdict_on(const pcell_batch_report *report)
{
    if (report->failed == 0)
        return report->not_converged > 0 ? STATUS_NOT_CONVERGED : STATUS_SUCCESS;
    complain("%zu of %zu jobs failed; the first is job %zu: %s", report->failed, report->jobs,
             report->first_failed_job, report->first_error);
    return report->system_failures > 0 ? STATUS_SYSTEM_FAILED : STATUS_BAD_INPUT;
}

static enum exit_status run_work(struct work *work)
{
    RETURN_IF_FAILED(check_options(work->arguments));
    RETURN_IF_FAILED(work_begin(work));
    pcell_batch_report report;
    work_begin_computing(work, false);
    RETURN_IF_FAILED(checked(run_jobs(work, &report)));
    RETURN_IF_FAILED(work_end_computing(work));
    if (!work_leads(work))
        return STATUS_SUCCESS;
    work->seconds.total = seconds_now() - work->began;
    return worse_of(print_report(work, &report), verdict_on(&report));
}

/* glibc would hand a small job's memory back to the kernel, for the next job to fault in again.
 * That takes a tenth of such a batch's time, and holds up the other lanes. */
static void keep_memory_between_jobs(void)
{
#ifdef M_TRIM_THRESHOLD
    enum { LARGEST_KEPT_BLOCK = 4 << 20 };
    mallopt(M_MMAP_THRESHOLD, LARGEST_KEPT_BLOCK);
    mallopt(M_TRIM_THRESHOLD, 2 * LARGEST_KEPT_BLOCK);
    mallopt(M_TOP_PAD, LARGEST_KEPT_BLOCK);
#endif
}

static enum exit_status run_batch(const struct arguments *arguments)
{
    keep_memory_between_jobs();
    struct work work = work_for(arguments);
    const enum exit_status status = run_work(&work);
    work_end(&work);
    pcell_shutdown(); /* It saves the speeds that the jobs have measured. */
    return status;
}

static const struct option options[] = {
    {"-o", "FOLDER", &output_value, ARGUMENT(output_path),
     "for the results; run again to resume (required)"},
    {"--colmap", "FILE", &output_value, ARGUMENT(colmap_path),
     "write all matches as COLMAP's raw match list"},
    {"--memory", "MIB", &positive_count_value, ARGUMENT(memory_mebibytes),
     "about the most to hold at once (default: 2048)"},
    MATCH_OPTIONS,
    {0},
};

const struct command batch_command = {
    .name = "batch",
    .operands = "JOBS",
    .file_count = 1,
    .summary = "run a list of jobs, or match all pairs in a folder",
    .options = options,
    .uses_ranks = true,
    .run = run_batch,
};
