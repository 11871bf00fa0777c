#include "commands/cloud_output.h"

#include "commands/output_paths.h"

static pcell_write_options format_options(const struct arguments *arguments)
{
    pcell_write_options options;
    pcell_write_options_init(&options);
    options.format = arguments->format;
    options.as_text = arguments->as_text;
    return options;
}

static pcell_status check_writing(const struct arguments *arguments, const pcell_cloud *cloud,
                                  pcell_write_report *report)
{
    const pcell_write_options options = format_options(arguments);
    return pcell_cloud_write_check(arguments->output_path, cloud, &options, report);
}

static pcell_status try_format(const struct arguments *arguments)
{
    pcell_cloud *empty = NULL;
    pcell_status status = pcell_cloud_create(pcell_points_f32(NULL, 0), &empty);
    if (status == PCELL_OK)
        status = check_writing(arguments, empty, NULL);
    pcell_cloud_free(empty);
    return status;
}

enum exit_status check_cloud_format(const struct arguments *arguments)
{
    if (!arguments->output_path || try_format(arguments) == PCELL_OK)
        return STATUS_SUCCESS;
    if (arguments->format)
        complain("--format %s: %s", arguments->format, pcell_last_error());
    else
        complain("%s", pcell_last_error());
    return STATUS_BAD_INPUT;
}

enum exit_status check_replacement(const struct arguments *arguments, const pcell_cloud *cloud)
{
    const char *path = arguments->output_path;
    if (!path || is_stream(path) || !are_same_file(path, arguments->files[0]))
        return STATUS_SUCCESS;
    pcell_write_report report;
    pcell_write_report_init(&report);
    RETURN_IF_FAILED(checked(check_writing(arguments, cloud, &report)));
    if (!report.left_out[0])
        return STATUS_SUCCESS;
    complain("%s: writing over it would lose %s; choose another name", path, report.left_out);
    return STATUS_BAD_INPUT;
}

enum exit_status write_cloud(const struct arguments *arguments, const pcell_cloud *cloud,
                             const pcell_transform *transform, struct chosen_rows rows,
                             pcell_write_report *report)
{
    pcell_write_options options = format_options(arguments);
    options.transform = transform;
    options.rows = rows.items;
    options.row_count = rows.count;
    pcell_write_report_init(report);
    RETURN_IF_FAILED(checked(pcell_cloud_write(arguments->output_path, cloud, &options, report)));
    if (report->left_out[0])
        warn_user("%s leaves out %s", arguments->output_path, report->left_out);
    return STATUS_SUCCESS;
}
