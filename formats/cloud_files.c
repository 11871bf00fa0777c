/* Reading and writing a cloud, in whichever format. */
#include "formats/choice.h"
#include "support/float_mode.h"
#include "support/memory.h"
#include "support/sized.h"

#define WRITTEN_CLOUDS ".ply, .pcd, .las, .laz, .csv, .tsv, .txt, .xyz, .pts or .npy"

static pcell_status read_any_cloud(struct input *input, pcell_cloud *cloud)
{
    const struct format *format = NULL;
    TRY(format_of_input(input, CLOUD_FORMATS, &format));
    if (!format->read)
        return FAIL_IN_FILE(input,
                            "%s files are not supported as clouds; pointcell reads " CLOUD_FORMATS,
                            format->name);
    TRY(format->read(input, cloud));
    return cloud_settle_colors(cloud);
}

pcell_status pcell_cloud_read(const char *path, pcell_cloud **cloud)
{
    if (cloud)
        *cloud = NULL;
    if (!path || !cloud)
        return FAIL(PCELL_ERROR_ARGUMENT, "pcell_cloud_read: the path or the cloud is NULL");
    *cloud = memory_zeroed(1, sizeof **cloud);
    if (!*cloud)
        return PCELL_ERROR_MEMORY;

    struct input input;
    pcell_status status = input_open(&input, path);
    if (status == PCELL_OK)
        status = read_any_cloud(&input, *cloud);
    input_close(&input);
    return cloud_hand_over(status, cloud);
}

/* `name` is the format that the caller asks for, with or without its dot, or NULL. */
static pcell_status find_writer(const char *path, const char *name, const struct format **found)
{
    if (name) {
        char extension[16];
        snprintf(extension, sizeof extension, ".%s", name);
        *found = format_by_extension(extension);
    } else {
        *found = format_by_extension(path);
        if (!*found && output_is_stream(path))
            *found = format_by_extension(".ply");
    }
    if (*found && (*found)->write)
        return PCELL_OK;
    if (name)
        return FAIL(PCELL_ERROR_ARGUMENT, "a cloud is written only as " WRITTEN_CLOUDS);
    return FAIL(PCELL_ERROR_ARGUMENT, "%s: a cloud is written only as " WRITTEN_CLOUDS, path);
}

typedef pcell_status job_runner(const char *path, const struct format *format,
                                const struct export_job *job);

static pcell_status write_job(const char *path, const struct format *format,
                              const struct export_job *job)
{
    struct output output;
    pcell_status status = output_open(&output, path);
    if (status == PCELL_OK)
        status = format->write(&output, job);
    return output_close(&output, status);
}

/* The writer itself runs, so that the check cannot drift from what it does. */
static pcell_status rehearse_job(const char *path, const struct format *format,
                                 const struct export_job *job)
{
    struct output output = output_rehearsal(path);
    return format->write(&output, job);
}

static pcell_status export_cloud(const char *path, const pcell_cloud *cloud,
                                 const pcell_write_options *options, pcell_write_report *report,
                                 job_runner *run)
{
    pcell_write_report own_report = {0};
    struct export_job job = {.cloud = cloud, .report = &own_report};
    TRY(sized_read(options, &job.options, sizeof job.options, "pcell_write_options"));
    if (report)
        TRY(sized_check(report, sizeof own_report, "pcell_write_report"));
    const struct format *format = NULL;
    TRY(find_writer(path, job.options.format, &format));

    const float_mode saved = float_mode_enter();
    pcell_status status = export_prepare(&job);
    if (status == PCELL_OK)
        status = run(path, format, &job);
    float_mode_leave(saved);
    if (report && status == PCELL_OK)
        sized_write(report, &own_report, sizeof own_report);
    return status;
}

pcell_status pcell_cloud_write(const char *path, const pcell_cloud *cloud,
                               const pcell_write_options *options, pcell_write_report *report)
{
    if (!path || !cloud)
        return FAIL(PCELL_ERROR_ARGUMENT, "pcell_cloud_write: the path or the cloud is NULL");
    return export_cloud(path, cloud, options, report, write_job);
}

pcell_status pcell_cloud_write_check(const char *path, const pcell_cloud *cloud,
                                     const pcell_write_options *options, pcell_write_report *report)
{
    if (!path || !cloud)
        return FAIL(PCELL_ERROR_ARGUMENT, "pcell_cloud_write_check: the path or the cloud is NULL");
    return export_cloud(path, cloud, options, report, rehearse_job);
}
