/* Reading LAS and LAZ: the header and records first, which say how to decode the points. */
#include "formats/formats.h"
#include "formats/las/coordinate_system.h"
#include "formats/las/extra_bytes.h"
#include "formats/las/fields.h"
#include "formats/las/laz.h"
#include "formats/records.h"
#include "support/progress.h"

#include <math.h>
#include <sys/param.h>

static pcell_status add_position(pcell_cloud *cloud)
{
    TRY(columns_add_triple(&cloud->columns, ROLE_POSITION, PCELL_FLOAT64));
    for (size_t axis = 0; axis < 3; axis++) {
        struct column *column = &cloud->columns.items[axis];
        const char *header = cloud->las->header + axis * sizeof(double);
        const double scale = las_double(header + LAS_AT_SCALES);
        const double offset = las_double(header + LAS_AT_OFFSETS);
        if (!isnormal(scale) || !isfinite(fabs(scale) * 0x1p32 + fabs(offset)))
            return FAIL_IN_SOURCE(&cloud->file.source,
                                  "the header's %s scale or offset is unusable", column->name);
        column->packing =
            (struct packing){PCELL_INT32, axis * sizeof(int32_t), .scale = scale, .shift = offset};
    }
    return PCELL_OK;
}

/* Roles are found among the standard fields first, since extra bytes may repeat their names. */
static pcell_status add_columns(pcell_cloud *cloud)
{
    struct columns *columns = &cloud->columns;
    TRY(add_position(cloud));
    const struct las_fields fields = las_fields_of(cloud->las->point_format);
    for (size_t i = 0; i < fields.count; i++) {
        TRY(columns_add(columns, span_of(fields.items[i].name), fields.items[i].packing.type));
        columns_last(columns)->packing = fields.items[i].packing;
    }
    columns_assign_remaining_roles(columns);
    TRY(las_add_extra_columns(&cloud->file.source, cloud->las, columns));
    columns_assign_remaining_roles(columns);
    return PCELL_OK;
}

static void describe(pcell_cloud *cloud)
{
    const struct las_file *file = cloud->las;
    cloud_name_format(cloud, "%s 1.%u, point format %u", file->is_compressed ? "LAZ" : "LAS",
                      file->minor_version, file->point_format);
    las_name_coordinate_system(cloud);
    if (las_claims_waveforms(file) && !las_find_record(file, LAS_RECORD_WAVEFORMS))
        cloud_note_left_out(cloud, "waveforms that the header claims but the file lacks");
}

static uint64_t bytes_after_records(const struct source *source, const struct las_file *file)
{
    uint64_t end = file->points_end;
    for (size_t i = 0; i < file->record_count; i++)
        end = MAX(end, file->records[i].position + file->records[i].length);
    return source->size - end;
}

/* A writer that is cut off leaves counts and lengths too low. Less than a point is padding. */
static pcell_status check_extent(pcell_cloud *cloud)
{
    const struct las_file *file = cloud->las;
    const struct source *source = &cloud->file.source;
    bool has_more_points = false;
    if (file->is_compressed)
        TRY(laz_check_chunks(source, file, &has_more_points));
    else
        has_more_points =
            (file->points_end - file->points_start) / file->row_bytes > file->point_count;
    if (has_more_points || bytes_after_records(source, file) >= file->row_bytes)
        cloud_note_left_out(cloud, "data that the header does not declare");
    return PCELL_OK;
}

static pcell_status append_batch(void *context, const struct file_batch *batch)
{
    pcell_cloud *cloud = context;
    TRY(records_append(cloud, batch));
    return progress_report("reading", cloud->count, cloud->file.count);
}

static pcell_status read_points(struct input *input, pcell_cloud *cloud)
{
    const struct las_file *file = cloud->las;
    struct file_rows *rows = &cloud->file;
    rows->start = file->points_start;
    rows->count = file->point_count;
    rows->row_bytes = file->row_bytes;
    if (!file->is_compressed) {
        const struct row_run run = input_take_part(input, file->point_count);
        rows->start += run.before * rows->row_bytes;
        rows->count = run.count;
    } else if (rows->count > 0) {
        rows->expand = laz_expand;
    }
    const bool is_streamed = records_stream_if_large(cloud);

    /* Only expanding them proves a claim of compressed points, so they take room as they come. */
    if (!file->is_compressed)
        TRY(cloud_reserve(cloud, rows->count));
    TRY(file_rows_visit(rows, append_batch, cloud));
    if (!is_streamed && !las_find_record(file, LAS_RECORD_WAVEFORMS))
        source_close(&rows->source);
    return PCELL_OK;
}

pcell_status las_read(struct input *input, pcell_cloud *cloud)
{
    TRY(source_open(&cloud->file.source, input));
    TRY(las_file_read(&cloud->file.source, &cloud->las));
    TRY(add_columns(cloud));
    cloud_lay_out(cloud, false);
    describe(cloud);
    TRY(check_extent(cloud));
    return read_points(input, cloud);
}
