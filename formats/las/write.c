#include "formats/formats.h"

pcell_status las_write(struct output *output, const struct export_job *job)
{
    (void)job;
    return FAIL(PCELL_ERROR_ARGUMENT, "%s: LAS is not supported", output->path);
}

pcell_status laz_write(struct output *output, const struct export_job *job)
{
    return las_write(output, job);
}
