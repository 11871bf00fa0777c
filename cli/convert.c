/* pointcell convert: write a cloud in another format, moved or thinned. */
#include "cli/program.h"
#include "commands/cloud_input.h"
#include "commands/cloud_output.h"
#include "commands/option_values.h"
#include "commands/output_paths.h"
#include "commands/units.h"
#include "commands/work.h"

#include <pointcell/geometry.h>

#include <stdlib.h>

/* What a run holds until its end. */
struct job {
    struct arguments arguments; /* With OUT as the output path, and no longer among the files. */
    struct work work;
    pcell_transform transform;
    pcell_cloud *cloud;
    struct chosen_rows rows;
    pcell_write_report report;
};

static enum exit_status check_outputs(const struct arguments *arguments)
{
    const struct named_path output = {arguments->output_path, "the cloud", NULL};
    RETURN_IF_FAILED(CHECK_OUTPUT(output, {arguments->apply_path, "the transform", NULL},
                                  {arguments->intrinsics_path, "the intrinsics", NULL},
                                  {arguments->color_paths[0], "the colours", NULL}));
    return check_cloud_format(arguments);
}

static enum exit_status read_inputs(struct job *job)
{
    const struct arguments *arguments = &job->arguments;
    if (arguments->apply_path)
        RETURN_IF_FAILED(checked(pcell_transform_read(arguments->apply_path, &job->transform)));
    RETURN_IF_FAILED(read_clouds(&job->work, &job->cloud));
    work_end_reading(&job->work);
    if (arguments->apply_path || arguments->voxel > 0)
        warn_if_degrees(arguments->files[0], job->cloud);
    return check_replacement(arguments, job->cloud);
}

static enum exit_status choose_rows(struct job *job)
{
    const pcell_points points = pcell_cloud_points(job->cloud);
    struct chosen_rows *rows = &job->rows;
    rows->items = calloc(points.count + 1, sizeof *rows->items); /* NULL would mean all. */
    if (!rows->items)
        return fail_out_of_memory();
    work_begin_computing(&job->work, true);
    RETURN_IF_FAILED(checked(pcell_downsample_rows(job->work.lease, points, job->arguments.voxel,
                                                   rows->items, &rows->count)));
    return work_end_computing(&job->work);
}

static json_t *describe(const struct job *job)
{
    const struct json_member members[] = {
        {"input", json_of_text(job->arguments.files[0])},
        {"output", json_of_text(job->arguments.output_path)},
        {"input_points", json_of_count(pcell_cloud_points(job->cloud).count)},
        {"points", json_of_count(job->report.points)},
        {"left_out", json_of_text(job->report.left_out)},
        {0},
    };
    return json_of_members(members);
}

static enum exit_status print_report(const struct job *job)
{
    FILE *stream = report_stream(&job->arguments);
    if (job->arguments.json)
        return work_report(&job->work, describe(job));
    fprintf(stream, "Wrote %zu of %zu points to %s\n", job->report.points,
            pcell_cloud_points(job->cloud).count, job->arguments.output_path);
    return STATUS_SUCCESS;
}

static enum exit_status run_job(struct job *job)
{
    const struct arguments *arguments = &job->arguments;
    RETURN_IF_FAILED(check_outputs(arguments));
    RETURN_IF_FAILED(work_begin(&job->work));
    RETURN_IF_FAILED(read_inputs(job));
    if (arguments->voxel > 0)
        RETURN_IF_FAILED(choose_rows(job));
    const pcell_transform *transform = arguments->apply_path ? &job->transform : NULL;
    RETURN_IF_FAILED(write_cloud(arguments, job->cloud, transform, job->rows, &job->report));
    RETURN_IF_FAILED(work_finish(&job->work));
    return print_report(job);
}

static enum exit_status run_convert(const struct arguments *arguments)
{
    struct job job = {.arguments = *arguments};
    job.arguments.output_path = arguments->files[1];
    job.arguments.file_count = 1;
    job.work = work_for(&job.arguments);
    const enum exit_status status = run_job(&job);
    free(job.rows.items);
    work_end(&job.work);
    return status;
}

static const struct option options[] = {
    {"--apply", "FILE", &path_value, ARGUMENT(apply_path), "move the cloud by this 4x4 transform"},
    {"--voxel", "SIZE", &length_value, ARGUMENT(voxel), "keep one point in each cell of this size"},
    {"--ascii", NULL, NULL, ARGUMENT(as_text), "write PLY or PCD as text"},
    {"--format", "NAME", &format_value, ARGUMENT(format), "go by this extension, and not by OUT's"},
    INTRINSICS_OPTION,
    {"--color", "PNG", &path_value, ARGUMENT(color_paths[0]), "the colours of a depth PNG"},
    {0},
};

const struct command convert_command = {
    .name = "convert",
    .operands = "IN OUT",
    .file_count = 2,
    .summary = "write a cloud in another format, moved or thinned",
    .options = options,
    .run = run_convert,
};
