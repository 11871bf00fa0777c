#include "formats/records.h"

#include "formats/colors.h"
#include "support/memory.h"

#include <sys/param.h>

uint64_t records_streaming_bytes = 512 << 10;

/* To expand a file a second time takes far longer than to read one. */
enum { COST_OF_EXPANDING = 256 };

bool records_stream_if_large(pcell_cloud *cloud)
{
    const uint64_t least = records_streaming_bytes * (cloud->file.expand ? COST_OF_EXPANDING : 1);
    const size_t saved_bytes = cloud->record_bytes - cloud->viewed_bytes;
    if (saved_bytes == 0 || cloud->file.count <= least / saved_bytes)
        return false;
    cloud->streamed_bytes = saved_bytes;
    cloud->record_bytes = cloud->viewed_bytes;
    return true;
}

pcell_status records_append(pcell_cloud *cloud, const struct file_batch *batch)
{
    char *records = NULL;
    TRY(cloud_append(cloud, batch->count, &records));
    file_batch_decode(batch, &cloud->columns, records, 0, cloud->record_bytes);
    return PCELL_OK;
}

static pcell_status show_in_batches(struct record_batch all, record_visitor *visit, void *context)
{
    const size_t most = RECORD_BATCH_BYTES / all.stride + 1;
    for (size_t done = 0; done < all.count; done += most) {
        const struct record_batch batch = {all.records + done * all.stride, all.stride,
                                           all.first + done, MIN(most, all.count - done)};
        TRY(visit(context, &batch));
    }
    return PCELL_OK;
}

struct stream {
    const pcell_cloud *cloud;
    char *records;
    record_visitor *visit;
    void *context;
};

/* The positions come from memory, where a reader may have marked some as missing. */
static pcell_status show_file_batch(void *context, const struct file_batch *rows)
{
    const struct stream *stream = context;
    const pcell_cloud *cloud = stream->cloud;
    const size_t stride = records_whole_bytes(cloud);
    const size_t position_bytes = 3 * pcell_type_bytes(pcell_cloud_points(cloud).type);
    bytes_copy(stream->records, stride, cloud->records + rows->first * cloud->record_bytes,
               cloud->record_bytes, position_bytes, rows->count);
    file_batch_decode(rows, &cloud->columns, stream->records, position_bytes, stride);
    colors_unpack(&cloud->columns, stream->records, stride, rows->count);
    const struct record_batch whole = {stream->records, stride, rows->first, rows->count};
    return show_in_batches(whole, stream->visit, stream->context);
}

static pcell_status visit_in_file(const pcell_cloud *cloud, record_visitor *visit, void *context)
{
    char *records = memory_aligned(file_rows_per_batch(&cloud->file), records_whole_bytes(cloud));
    if (!records)
        return PCELL_ERROR_MEMORY;
    struct stream stream = {cloud, records, visit, context};
    const pcell_status status = file_rows_visit(&cloud->file, show_file_batch, &stream);
    memory_free(records);
    return status;
}

pcell_status records_visit(const pcell_cloud *cloud, record_visitor *visit, void *context)
{
    if (cloud->streamed_bytes > 0)
        return visit_in_file(cloud, visit, context);
    const struct record_batch all = {cloud->records, cloud->record_bytes, 0, cloud->count};
    return show_in_batches(all, visit, context);
}
