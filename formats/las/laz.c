#include "formats/las/laz.h"

#include "formats/las/laz_point.h"
#include "support/memory.h"

#include <sys/param.h>
#include <unistd.h>

/* LASzip's calls return 0 for success. */
struct codec {
    const struct source *source;
    laszip_POINTER laszip;
    laszip_header_struct *header;
    laszip_point_struct *point;
    struct las_layout layout;
};

static const char *cause_of_failure(const struct codec *codec)
{
    char *cause = NULL;
    laszip_get_error(codec->laszip, &cause);
    return cause ? cause : "";
}

static pcell_status start_codec(struct codec *codec, const struct source *source)
{
    *codec = (struct codec){.source = source};
    if (laszip_create(&codec->laszip) != 0)
        return FAIL(PCELL_ERROR_MEMORY, "%s: LASzip is out of memory", source->path);
    laszip_get_header_pointer(codec->laszip, &codec->header);
    laszip_get_point_pointer(codec->laszip, &codec->point);
    return PCELL_OK;
}

static pcell_status fail_to_expand(const struct codec *codec)
{
    TRY(source_check_unchanged(codec->source));
    return FAIL_IN_SOURCE(codec->source, "LASzip cannot expand its points: %s",
                          cause_of_failure(codec));
}

static pcell_status open_reader(struct codec *codec, size_t row_bytes)
{
    laszip_BOOL is_compressed = 0;
    TRY(source_check_unchanged(codec->source));
    if (laszip_open_reader(codec->laszip, source_alias(codec->source).path, &is_compressed) != 0)
        return fail_to_expand(codec);
    const unsigned format = codec->header->point_data_format & LAS_POINT_FORMAT_MASK;
    codec->layout = las_layout_of(MIN(format, LAS_POINT_FORMATS - 1));
    if (codec->layout.bytes + (size_t)codec->point->num_extra_bytes != row_bytes)
        return FAIL_IN_SOURCE(codec->source, "its compressed points are not of its point format");
    return PCELL_OK;
}

static pcell_status expand_batches(struct codec *codec, const struct file_rows *rows, char *buffer,
                                   file_visitor *visit, void *context)
{
    TRY(open_reader(codec, rows->row_bytes));
    struct file_batch batch = {buffer, rows->row_bytes, false, 0, 0};
    for (; batch.first < rows->count; batch.first += batch.count) {
        batch.count = MIN(file_rows_per_batch(rows), rows->count - batch.first);
        for (size_t row = 0; row < batch.count; row++) {
            if (laszip_read_point(codec->laszip) != 0)
                return fail_to_expand(codec);
            laz_point_to_row(codec->point, codec->layout, buffer + row * batch.stride);
        }
        TRY(source_check_unchanged(codec->source));
        TRY(visit(context, &batch));
    }
    return PCELL_OK;
}

pcell_status laz_expand(const struct file_rows *rows, file_visitor *visit, void *context)
{
    struct codec codec;
    TRY(start_codec(&codec, &rows->source));
    char *buffer = memory_aligned(file_rows_per_batch(rows), rows->row_bytes);
    const pcell_status status =
        buffer ? expand_batches(&codec, rows, buffer, visit, context) : PCELL_ERROR_MEMORY;
    memory_free(buffer);
    laszip_close_reader(codec.laszip);
    laszip_destroy(codec.laszip);
    return status;
}

static pcell_status fail_to_compress(const struct codec *codec)
{
    return FAIL(PCELL_ERROR_SYSTEM, "%s: cannot compress it (LASzip: %s)", codec->source->path,
                cause_of_failure(codec));
}

static pcell_status open_writer(struct codec *codec, unsigned point_format, size_t row_bytes)
{
    laszip_header_struct *header = codec->header;
    header->version_minor = 4;
    header->header_size = LAS_1_4_HEADER_BYTES;
    header->offset_to_point_data = LAS_1_4_HEADER_BYTES;
    header->point_data_format = (uint8_t)point_format;
    header->point_data_record_length = (uint16_t)row_bytes;
    codec->layout = las_layout_of(point_format);
    if (laszip_request_native_extension(codec->laszip, true) != 0 ||
        laszip_open_writer(codec->laszip, source_alias(codec->source).path, true) != 0)
        return fail_to_compress(codec);
    return PCELL_OK;
}

static pcell_status compress_batch(void *context, const struct file_batch *batch)
{
    const struct codec *codec = context;
    for (size_t row = 0; row < batch->count; row++) {
        laz_point_from_row(codec->point, codec->layout, batch->rows + row * batch->stride);
        if (laszip_write_point(codec->laszip) != 0)
            return fail_to_compress(codec);
    }
    return PCELL_OK;
}

/* LASzip does not tell if it ran into a limit, but one more byte does. */
static pcell_status check_whole(struct source *scratch)
{
    TRY(source_measure(scratch));
    TRY(source_append(scratch, "", 1));
    if (ftruncate(scratch->descriptor, (off_t)scratch->size - 1) != 0)
        return FAIL(PCELL_ERROR_SYSTEM, "%s: cannot hold it in memory", scratch->path);
    return source_measure(scratch);
}

pcell_status laz_compress(struct source *scratch, unsigned point_format, size_t row_bytes,
                          laz_producer *produce, void *producer)
{
    struct codec codec;
    TRY(start_codec(&codec, scratch));
    pcell_status status = open_writer(&codec, point_format, row_bytes);
    if (status == PCELL_OK)
        status = produce(producer, compress_batch, &codec);
    if (laszip_close_writer(codec.laszip) != 0 && status == PCELL_OK)
        status = fail_to_compress(&codec);
    laszip_destroy(codec.laszip);
    return status == PCELL_OK ? check_whole(scratch) : status;
}
