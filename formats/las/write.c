/* Writing LAS and LAZ to a plan: the header, the records, the points, and the extended records. */
#include "formats/formats.h"
#include "formats/las/encode.h"
#include "formats/las/fields.h"
#include "formats/las/laz.h"
#include "support/memory.h"

#include <errno.h>
#include <sys/param.h>

enum { COPY_BYTES = 256 << 10 };

struct writer {
    struct output *output;
    const struct export_job *job;
    struct las_plan plan;
    uint64_t returns[LAS_RETURNS];
};

static void put_grid_and_bounds(char *header, const struct writer *writer)
{
    for (size_t axis = 0; axis < 3; axis++) {
        const struct packing grid = writer->plan.axes[axis];
        las_put_double(header + LAS_AT_SCALES + axis * sizeof(double), grid.scale);
        las_put_double(header + LAS_AT_OFFSETS + axis * sizeof(double), grid.shift);

        const double bounds[] = {writer->job->highest[axis], writer->job->lowest[axis]};
        for (size_t i = 0; i < 2; i++)
            las_put_double(header + LAS_AT_BOUNDS + (2 * axis + i) * sizeof(double),
                           writer->job->finite_count ? las_round_coordinate(grid, bounds[i]) : 0);
    }
}

/* LAS 1.4 fills in the legacy counts only if an older reader could use the file. */
static void put_counts(char *header, const struct writer *writer)
{
    const struct las_file *file = &writer->plan.file;
    const uint64_t count = writer->job->finite_count;
    const bool is_legacy = file->minor_version < 4 ||
                           (file->point_format < LAS_FIRST_EXTENDED_FORMAT && count <= UINT32_MAX);
    las_put_integer(header + LAS_AT_LEGACY_COUNT, is_legacy ? count : 0, 4);
    for (size_t i = 0; i < LAS_LEGACY_RETURNS; i++)
        las_put_integer(header + LAS_AT_LEGACY_RETURNS + 4 * i, is_legacy ? writer->returns[i] : 0,
                        4);
    if (file->minor_version < 4)
        return;
    las_put_integer(header + LAS_AT_COUNT, count, 8);
    for (size_t i = 0; i < LAS_RETURNS; i++)
        las_put_integer(header + LAS_AT_RETURNS + 8 * i, writer->returns[i], 8);
}

/* Sets where the points start and end, and all that the header says of places in the file. */
static void put_places(struct las_file *file, uint64_t point_bytes)
{
    uint64_t bytes[2] = {0, 0}; /* These two are of the ordinary records, then the extended. */
    uint64_t counts[2] = {0, 0};
    const struct las_record *waveforms = las_find_record(file, LAS_RECORD_WAVEFORMS);
    uint64_t before_waveforms = 0;
    for (const struct las_record *record = file->records;
         record < file->records + file->record_count; record++) {
        if (record == waveforms)
            before_waveforms = bytes[true];
        bytes[record->is_extended] += las_heading_bytes(record) + record->length;
        counts[record->is_extended]++;
    }
    file->points_start = file->header_bytes + bytes[false] + file->gap_bytes;
    file->points_end = file->points_start + point_bytes;

    las_put_integer(file->header + LAS_AT_POINTS_START, file->points_start, 4);
    las_put_integer(file->header + LAS_AT_RECORD_COUNT, counts[false], 4);
    if (file->minor_version >= 3 && file->header_bytes >= LAS_1_3_HEADER_BYTES)
        las_put_integer(file->header + LAS_AT_WAVEFORMS_START,
                        waveforms ? file->points_end + before_waveforms : 0, 8);
    if (file->minor_version == 4) {
        las_put_integer(file->header + LAS_AT_EXTENDED_START, counts[true] ? file->points_end : 0,
                        8);
        las_put_integer(file->header + LAS_AT_EXTENDED_COUNT, counts[true], 4);
    }
}

static pcell_status write_header(struct writer *writer)
{
    const struct las_file *file = &writer->plan.file;
    las_put_text(file->header + LAS_AT_SOFTWARE, PACKAGE_STRING, LAS_TEXT_BYTES);
    las_put_integer(file->header + LAS_AT_POINT_FORMAT,
                    file->point_format | (file->is_compressed ? LAS_COMPRESSED : 0), 1);
    las_put_integer(file->header + LAS_AT_ROW_BYTES, file->row_bytes, 2);
    put_grid_and_bounds(file->header, writer);
    put_counts(file->header, writer);
    return output_write(writer->output, file->header, file->header_bytes);
}

static pcell_status copy_from(const struct source *source, uint64_t position, uint64_t bytes,
                              struct output *output)
{
    char *buffer = memory_aligned(COPY_BYTES, 1);
    pcell_status status = buffer ? PCELL_OK : PCELL_ERROR_MEMORY;
    for (uint64_t done = 0; done < bytes && status == PCELL_OK; done += COPY_BYTES) {
        const size_t step = (size_t)MIN(COPY_BYTES, bytes - done);
        status = source_read(source, position + done, buffer, step);
        if (status == PCELL_OK)
            status = output_write(output, buffer, step);
    }
    memory_free(buffer);
    return status;
}

static pcell_status write_records(const struct writer *writer, bool extended)
{
    const struct las_file *file = &writer->plan.file;
    for (size_t i = 0; i < file->record_count; i++) {
        const struct las_record *record = &file->records[i];
        if (record->is_extended != extended)
            continue;
        TRY(output_write(writer->output, record->heading, las_heading_bytes(record)));
        if (record->data)
            TRY(output_write(writer->output, record->data, (size_t)record->length));
        else
            TRY(copy_from(&writer->job->cloud->file.source, record->position, record->length,
                          writer->output));
    }
    return PCELL_OK;
}

/* Writes all that comes before the points. */
static pcell_status write_front(struct writer *writer, uint64_t point_bytes)
{
    struct las_file *file = &writer->plan.file;
    put_places(file, point_bytes);
    if (file->points_start > UINT32_MAX)
        return FAIL(PCELL_ERROR_ARGUMENT, "%s: its records take more than LAS has room for",
                    writer->output->path);
    TRY(write_header(writer));
    TRY(write_records(writer, false));
    return file->gap_bytes > 0 ? output_write(writer->output, file->gap, file->gap_bytes)
                               : PCELL_OK;
}

static pcell_status produce_points(void *producer, file_visitor *visit, void *context)
{
    struct writer *writer = producer;
    return las_encode(&writer->plan, writer->job, visit, context, writer->returns);
}

static pcell_status write_points(void *output, const struct file_batch *points)
{
    return output_write(output, points->rows, points->count * points->stride);
}

static pcell_status ignore_points(void *context, const struct file_batch *points)
{
    (void)context;
    (void)points;
    return PCELL_OK;
}

/* The header counts the returns. In a file it is written again once they are known; for a pipe they
 * take a pass of their own. */
static pcell_status write_plain(struct writer *writer)
{
    const bool can_go_back = writer->output->temporary[0];
    if (!can_go_back)
        TRY(produce_points(writer, ignore_points, NULL));
    TRY(write_front(writer, (uint64_t)writer->job->finite_count * writer->plan.file.row_bytes));
    TRY(produce_points(writer, write_points, writer->output));
    TRY(write_records(writer, true));
    if (!can_go_back)
        return PCELL_OK;
    if (fseek(writer->output->stream, 0, SEEK_SET) != 0)
        return FAIL(PCELL_ERROR_SYSTEM, "%s: cannot write it: %s", writer->output->path,
                    strerror(errno));
    return write_header(writer);
}

/* `compressed` describes `scratch`. Its points move, and their table's pointer with them. */
static pcell_status write_around(struct writer *writer, const struct source *scratch,
                                 const struct las_file *compressed)
{
    struct las_file *file = &writer->plan.file;
    const struct las_record *laszip = las_find_record(compressed, LAS_RECORD_LASZIP);
    if (!laszip)
        return FAIL(PCELL_ERROR_SYSTEM, "%s: LASzip did not compress it", scratch->path);
    file->records[file->record_count++] = *laszip;
    const uint64_t point_bytes = scratch->size - compressed->points_start;
    TRY(write_front(writer, point_bytes));

    char pointer[LAZ_POINTER_BYTES];
    TRY(source_read(scratch, compressed->points_start, pointer, sizeof pointer));
    const uint64_t table = las_integer(pointer, sizeof pointer) - compressed->points_start;
    las_put_integer(pointer, file->points_start + table, sizeof pointer);
    TRY(output_write(writer->output, pointer, sizeof pointer));
    TRY(copy_from(scratch, compressed->points_start + sizeof pointer, point_bytes - sizeof pointer,
                  writer->output));
    return write_records(writer, true);
}

/* LASzip writes only to a file of its own, keeps no extended records, and takes no notice of a full
 * disk. So it gets a file in memory. */
static pcell_status write_compressed(struct writer *writer)
{
    const struct las_file *file = &writer->plan.file;
    struct source scratch;
    struct las_file *compressed = NULL;
    pcell_status status = source_open_scratch(&scratch, writer->output->path);
    if (status == PCELL_OK)
        status =
            laz_compress(&scratch, file->point_format, file->row_bytes, produce_points, writer);
    if (status == PCELL_OK)
        status = las_file_read(&scratch, &compressed);
    if (status == PCELL_OK)
        status = write_around(writer, &scratch, compressed);
    las_file_free(compressed);
    source_close(&scratch);
    return status;
}

static pcell_status write_file(struct output *output, const struct export_job *job, bool compress)
{
    const size_t lost = job->count - job->finite_count;
    if (lost > 0)
        export_note_left_out(job, "%zu row%s without a finite position", lost,
                             lost == 1 ? "" : "s");
    job->report->points = job->finite_count;

    struct writer writer = {.output = output, .job = job};
    pcell_status status = las_plan_make(&writer.plan, job);
    writer.plan.file.is_compressed = compress;
    if (status == PCELL_OK)
        status = compress ? write_compressed(&writer) : write_plain(&writer);
    las_plan_free(&writer.plan);
    return status;
}

pcell_status las_write(struct output *output, const struct export_job *job)
{
    return write_file(output, job, false);
}

pcell_status laz_write(struct output *output, const struct export_job *job)
{
    return write_file(output, job, true);
}
