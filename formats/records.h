/* A cloud's whole records, a batch at a time, whether they lie in memory or still in its file. */
#ifndef FORMATS_RECORDS_H
#define FORMATS_RECORDS_H

#include "formats/cloud.h"

enum { RECORD_BATCH_BYTES = 256 << 10 };

/* Every field lies at its column's offset, in its stored type. */
struct record_batch {
    const char *records;
    size_t stride;
    size_t first; /* The row that it starts with. */
    size_t count;
};

typedef pcell_status record_visitor(void *context, const struct record_batch *batch);

/* Shows all the rows in order, until the visitor fails. Threads may do this side by side. */
pcell_status records_visit(const pcell_cloud *cloud, record_visitor *visit, void *context);

/* The stride of a batch. */
static inline size_t records_whole_bytes(const pcell_cloud *cloud)
{
    return cloud->record_bytes + cloud->streamed_bytes;
}

/* The memory that streaming must save to be worth it. Only tests change it. */
extern uint64_t records_streaming_bytes;

/* For an empty cloud that has been laid out, and whose `file` is described: decides whether to keep
 * only what the views show. If so, the file's source must stay open. */
bool records_stream_if_large(pcell_cloud *cloud);

/* Decodes as much of each row as the cloud keeps. */
pcell_status records_append(pcell_cloud *cloud, const struct file_batch *batch);

#endif
