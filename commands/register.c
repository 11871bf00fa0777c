/* pointcell register: read two clouds, align them, write the outputs and report. */
#include "commands/cloud_input.h"
#include "commands/cloud_output.h"
#include "commands/option_values.h"
#include "commands/pair_list.h"
#include "commands/plot/plot.h"
#include "commands/register_options.h"
#include "commands/register_report.h"
#include "commands/residual_file.h"
#include "commands/shared_target.h"
#include "commands/units.h"
#include "commands/work.h"

#include <stdlib.h>

/* With fewer points, the CPU is done before an accelerator has started. */
enum { SMALL_JOB_POINTS = 1000000 };

enum { SOURCE, TARGET };

/* What a run holds until its end. */
struct job {
    const struct arguments *arguments;
    pcell_registration_options options;
    struct work work;
    pcell_graph *graph;
    pcell_objective *objective;
    pcell_cloud *clouds[MOST_FILES];
    pcell_points source;
    pcell_points target;
    struct register_report report;
};

static bool needs_colors(const struct job *job, size_t cloud)
{
    if (!job->objective)
        return method_uses_color(job->options.method);
    const pcell_pair_part part = cloud == SOURCE ? PCELL_SOURCE_COLOR : PCELL_TARGET_COLOR;
    return pcell_objective_describe(job->objective)->pair_parts & 1U << part;
}

static enum exit_status check_colors(const struct job *job)
{
    static const char *const flags[] = {"--source-color", "--target-color"};
    unsigned channels[2];
    for (size_t i = SOURCE; i <= TARGET; i++) {
        const pcell_points points = pcell_cloud_points(job->clouds[i]);
        channels[i] = points.colors.channels;
        if (points.colors.data || points.count == 0 || !needs_colors(job, i))
            continue;
        complain("%s has no colours or intensities, which %s %s needs; for a depth PNG, give them "
                 "with %s",
                 job->arguments->files[i], job->objective ? "the" : "--method",
                 method_word(&job->options), flags[i]);
        return STATUS_BAD_INPUT;
    }
    if (needs_colors(job, SOURCE) && needs_colors(job, TARGET) &&
        channels[SOURCE] != channels[TARGET])
        warn_user("one cloud has colours and the other intensities, which may not compare");
    return STATUS_SUCCESS;
}

static void settle_units(struct job *job)
{
    const struct arguments *arguments = job->arguments;
    for (size_t i = SOURCE; i <= TARGET; i++)
        warn_if_degrees(arguments->files[i], job->clouds[i]);
    warn_of_different_systems(arguments, job->clouds);

    /* Results are in the target's frame, whose unit is the source's unless there is a scale. */
    job->report.unit = length_unit(arguments, TARGET, job->clouds[TARGET]);
    if (!job->report.unit && !job->options.estimates_scale)
        job->report.unit = length_unit(arguments, SOURCE, job->clouds[SOURCE]);
}

static enum exit_status read_inputs(struct job *job)
{
    const struct arguments *arguments = job->arguments;
    RETURN_IF_FAILED(settle_register_options(arguments, &job->options));
    if (arguments->residual_path)
        RETURN_IF_FAILED(
            read_residual_file(arguments->residual_path, &arguments->settings, &job->graph));
    RETURN_IF_FAILED(read_clouds(&job->work, job->clouds));
    work_end_reading(&job->work);
    job->source = pcell_cloud_points(job->clouds[SOURCE]);
    job->target = pcell_cloud_points(job->clouds[TARGET]);
    job->report.source_points = job->source.count;
    job->report.target_points = job->target.count;
    settle_units(job);
    return check_replacement(arguments, job->clouds[SOURCE]);
}

static enum exit_status compile_objective(struct job *job)
{
    const struct arguments *arguments = job->arguments;
    const pcell_status status =
        pcell_objective_compile(job->work.lease, job->graph, &arguments->compile, &job->objective);
    job->options.objective = job->objective;
    work_count_as_startup(&job->work);
    return checked_for(arguments->residual_path, status);
}

static enum exit_status call_library(struct job *job)
{
    struct work *work = &job->work;
    const pcell_registration_options *options = &job->options;
    pcell_registration *result = &job->report.result;
    if (work->cluster)
        return checked(
            pcell_cluster_register(work->cluster, job->source, job->target, options, result));

    /* A prepared target must not outlive its objective, which is the job's own. */
    if (!work_shares_file(work, TARGET) || job->objective)
        return checked(pcell_register(work->lease, job->source, job->target, options, result));
    return register_to_shared(work, job->source, TARGET, job->clouds[TARGET], options, result);
}

static enum exit_status align(struct job *job)
{
    struct register_report *report = &job->report;
    const bool is_small = report->source_points + report->target_points < SMALL_JOB_POINTS;
    pcell_registration_init(&report->result);
    work_begin_computing(&job->work, is_small);
    if (job->graph)
        RETURN_IF_FAILED(compile_objective(job));
    RETURN_IF_FAILED(check_colors(job));
    RETURN_IF_FAILED(call_library(job));
    RETURN_IF_FAILED(work_end_computing(&job->work));
    report->usage = work_usage(&job->work);
    return STATUS_SUCCESS;
}

static void give_warnings(const struct job *job)
{
    const struct register_report *report = &job->report;
    if (report->result.coarse_resolution > 0)
        warn_user("float32 coordinates this far from the origin have a resolution of only %g, "
                  "which limits the result; export the clouds as doubles, or nearer the origin",
                  report->result.coarse_resolution);
    if (job->objective)
        warn_about_residual(report);
    warn_of_thin_support(report);
}

static enum exit_status write_from_pairs(const struct job *job, struct pair_list pairs)
{
    const struct arguments *arguments = job->arguments;
    enum exit_status status = STATUS_SUCCESS;
    if (arguments->correspondences_path)
        status = write_pairs(arguments->correspondences_path, pairs);
    if (!arguments->plot_path)
        return status;
    const struct plot plot = {
        .report = &job->report,
        .source = job->source,
        .target = job->target,
        .pairs = pairs,
        .has_first_guess = arguments->init_path && !job->options.is_global,
        .unit = job->report.unit,
    };
    return worse_of(status, write_plot(arguments->plot_path, &plot));
}

static enum exit_status write_residuals(const struct job *job)
{
    struct pair_list pairs;
    enum exit_status status =
        find_pairs(job->work.lease, job->source, job->target, &job->report.result, &pairs);
    if (status == STATUS_SUCCESS)
        status = write_from_pairs(job, pairs);
    free(pairs.items);
    return status;
}

static enum exit_status write_moved_source(const struct job *job)
{
    const struct chosen_rows all = {0};
    pcell_write_report report;
    return write_cloud(job->arguments, job->clouds[SOURCE], &job->report.result.transform, all,
                       &report);
}

/* One failure does not cost the other files. */
static enum exit_status write_outputs(const struct job *job)
{
    const struct arguments *arguments = job->arguments;
    const pcell_registration *result = &job->report.result;
    enum exit_status status = STATUS_SUCCESS;
    if (arguments->transform_path)
        status = checked(pcell_transform_write(arguments->transform_path, &result->transform));
    if (arguments->output_path)
        status = worse_of(status, write_moved_source(job));
    if (arguments->correspondences_path || arguments->plot_path)
        status = worse_of(status, write_residuals(job));
    return status;
}

static enum exit_status print_report(const struct job *job)
{
    const struct arguments *arguments = job->arguments;
    if (arguments->json)
        RETURN_IF_FAILED(work_report(&job->work, register_report_json(&job->report)));
    else
        register_report_print(report_stream(arguments), &job->report);
    return job->report.result.outcome == PCELL_CONVERGED ? STATUS_SUCCESS : STATUS_NOT_CONVERGED;
}

static enum exit_status run_job(struct job *job)
{
    if (work_leads(&job->work))
        RETURN_IF_FAILED(check_register_outputs(job->arguments));
    RETURN_IF_FAILED(work_begin(&job->work));
    RETURN_IF_FAILED(read_inputs(job));
    RETURN_IF_FAILED(align(job));
    if (!work_leads(&job->work))
        return STATUS_SUCCESS;

    /* The result is reported even if a file cannot be written. */
    const enum exit_status written = write_outputs(job);
    give_warnings(job);
    const enum exit_status finished = work_finish(&job->work);
    job->report.seconds = job->work.seconds;
    return worse_of(worse_of(written, finished), print_report(job));
}

static enum exit_status run_register(const struct arguments *arguments)
{
    struct job job = {
        .arguments = arguments,
        .work = work_for(arguments),
        .report = {.source_path = arguments->files[0],
                   .target_path = arguments->files[1],
                   .residual_path = arguments->residual_path,
                   .options = &job.options},
    };
    const enum exit_status status = run_job(&job);
    pcell_objective_free(job.objective);
    pcell_graph_free(job.graph);
    work_end(&job.work);
    return status;
}

const struct command register_command = {
    .name = "register",
    .operands = "SOURCE TARGET",
    .file_count = 2,
    .summary = "find the motion that lays SOURCE on TARGET",
    .options = register_options,
    .uses_ranks = true,
    .run = run_register,
};
