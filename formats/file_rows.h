/* Binary rows of a fixed size, as a file holds them, and their decoding into a cloud's records. */
#ifndef FORMATS_FILE_ROWS_H
#define FORMATS_FILE_ROWS_H

#include "formats/columns.h"
#include "formats/source.h"

struct file_batch {
    const char *rows;
    size_t stride;
    bool big_endian;
    size_t first; /* The row that it starts with. */
    size_t count;
};

typedef pcell_status file_visitor(void *context, const struct file_batch *batch);

struct file_rows {
    struct source source;
    uint64_t start;
    uint64_t count;
    size_t row_bytes;
    bool big_endian;

    /* NULL unless the rows are compressed. It does what file_rows_visit() says. */
    pcell_status (*expand)(const struct file_rows *rows, file_visitor *visit, void *context);
};

/* The most rows in a batch. */
size_t file_rows_per_batch(const struct file_rows *rows);

/* Shows all the rows in order, until the visitor fails. Threads may do this side by side. */
pcell_status file_rows_visit(const struct file_rows *rows, file_visitor *visit, void *context);

/* Decodes the fields that lie from `first_offset` on in records of `record_bytes`. */
void file_batch_decode(const struct file_batch *batch, const struct columns *columns, char *records,
                       size_t first_offset, size_t record_bytes);

#endif
