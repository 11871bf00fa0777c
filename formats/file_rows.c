#include "formats/file_rows.h"

#include "formats/values.h"
#include "support/float_mode.h"
#include "support/memory.h"

#include <sys/param.h>

/* A batch is decoded a column at a time, so it and its records should stay in the cache. */
enum { BATCH_BYTES = 64 << 10 };

size_t file_rows_per_batch(const struct file_rows *rows)
{
    return BATCH_BYTES / rows->row_bytes + 1;
}

static pcell_status read_batches(const struct file_rows *rows, char *buffer, file_visitor *visit,
                                 void *context)
{
    struct file_batch batch = {buffer, rows->row_bytes, rows->big_endian, 0, 0};
    for (; batch.first < rows->count; batch.first += batch.count) {
        batch.count = MIN(file_rows_per_batch(rows), rows->count - batch.first);
        TRY(source_read(&rows->source, rows->start + (uint64_t)batch.first * batch.stride, buffer,
                        batch.count * batch.stride));
        TRY(visit(context, &batch));
    }
    return PCELL_OK;
}

pcell_status file_rows_visit(const struct file_rows *rows, file_visitor *visit, void *context)
{
    if (rows->expand)
        return rows->expand(rows, visit, context);
    char *buffer = memory_aligned(file_rows_per_batch(rows), rows->row_bytes);
    if (!buffer)
        return PCELL_ERROR_MEMORY;
    const pcell_status status = read_batches(rows, buffer, visit, context);
    memory_free(buffer);
    return status;
}

static void decode_bits(char *to, size_t to_stride, const char *from, size_t from_stride,
                        size_t count, struct packing packing)
{
    const unsigned mask = (1U << packing.bit_count) - 1;
    for (size_t row = 0; row < count; row++)
        to[row * to_stride] = (char)((uint8_t)from[row * from_stride] >> packing.first_bit & mask);
}

static void decode_field(const struct file_batch *batch, const struct column *field, char *records,
                         size_t record_bytes)
{
    const struct packing packing = field->packing;
    const struct value_layout in_file = {packing.type, batch->stride, batch->big_endian};
    const struct value_layout in_record = {field->stored_type, record_bytes, HOST_IS_BIG_ENDIAN};
    for (size_t i = 0; i < field->count; i++) {
        const char *from = batch->rows + packing.position + i * pcell_type_bytes(packing.type);
        char *to = records + field->offset + i * pcell_type_bytes(field->stored_type);
        if (packing.bit_count > 0)
            decode_bits(to, record_bytes, from, batch->stride, batch->count, packing);
        else if (packing.scale != 0)
            values_scale(to, record_bytes, from, in_file, batch->count, packing.scale,
                         packing.shift);
        else
            values_copy(to, in_record, from, in_file, batch->count);
    }
}

static bool is_stored_as_in_file(const struct column *field, bool big_endian)
{
    return field->packing.type == field->stored_type && field->packing.bit_count == 0 &&
           field->packing.scale == 0 && big_endian == HOST_IS_BIG_ENDIAN;
}

/* Fields that lie side by side in both the row and the record, and are copied as one. */
struct run {
    size_t position;
    size_t offset;
    size_t bytes;
};

static void copy_run(const struct file_batch *batch, struct run run, char *records,
                     size_t record_bytes)
{
    bytes_copy(records + run.offset, record_bytes, batch->rows + run.position, batch->stride,
               run.bytes, batch->count);
}

void file_batch_decode(const struct file_batch *batch, const struct columns *columns, char *records,
                       size_t first_offset, size_t record_bytes)
{
    const float_mode saved = float_mode_enter();
    struct run run = {0, 0, 0};
    for (size_t i = 0; i < columns->count; i++) {
        const struct column *field = &columns->items[i];
        if (field->kind != COLUMN_FIELD || field->offset < first_offset ||
            field->offset >= record_bytes)
            continue;
        if (!is_stored_as_in_file(field, batch->big_endian)) {
            decode_field(batch, field, records, record_bytes);
            continue;
        }
        if (field->packing.position != run.position + run.bytes ||
            field->offset != run.offset + run.bytes) {
            copy_run(batch, run, records, record_bytes);
            run = (struct run){field->packing.position, field->offset, 0};
        }
        run.bytes += column_bytes(field);
    }
    copy_run(batch, run, records, record_bytes);
    float_mode_leave(saved);
}
