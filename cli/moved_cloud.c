#include "cli/moved_cloud.h"

enum exit_status write_moved_cloud(const char *path, const pcell_cloud *cloud,
                                   const pcell_transform *transform)
{
    pcell_write_options options;
    pcell_write_options_init(&options);
    options.transform = transform;
    pcell_write_report report;
    pcell_write_report_init(&report);
    RETURN_IF_FAILED(checked(pcell_cloud_write(path, cloud, &options, &report)));
    if (report.left_out[0])
        warn_user("%s leaves out %s", path, report.left_out);
    return STATUS_SUCCESS;
}
