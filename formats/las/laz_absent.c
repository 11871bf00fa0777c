/* What stands in for laz.c in a build without LASzip. */
#include "formats/las/laz.h"

static pcell_status refuse(const struct source *source)
{
    return FAIL_IN_SOURCE(source, "LAZ needs LASzip, and this pointcell was built without it. "
                                  "Install liblaszip-dev, or conda's laszip, and build again after "
                                  "./configure --with-laszip[=PREFIX]; or use LAS");
}

pcell_status laz_expand(const struct file_rows *rows, file_visitor *visit, void *context)
{
    (void)visit;
    (void)context;
    return refuse(&rows->source);
}

pcell_status laz_compress(struct source *scratch, unsigned point_format, size_t row_bytes,
                          laz_producer *produce, void *producer)
{
    (void)point_format;
    (void)row_bytes;
    (void)produce;
    (void)producer;
    return refuse(scratch);
}
