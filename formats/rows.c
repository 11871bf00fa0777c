#include "formats/rows.h"

#include "formats/records.h"
#include "formats/text/plain_rows.h"
#include "formats/text/text_row.h"

#include <inttypes.h>
#include <sys/param.h>

static pcell_status check_claim(const struct input *input, const struct columns *columns,
                                uint64_t rows, enum encoding encoding)
{
    /* Text takes a digit for each value, and a blank between two. */
    const uint64_t least_row_bytes = encoding == ENCODING_TEXT
                                         ? 2 * (uint64_t)columns_row_values(columns) - 1
                                         : columns_row_bytes(columns);
    uint64_t least_bytes = 0;
    if (__builtin_mul_overflow(rows, least_row_bytes, &least_bytes))
        return FAIL_IN_FILE(input, "the header claims %" PRIu64 " rows, more than any file holds",
                            rows);
    if (least_bytes > input_bytes_left(input))
        return FAIL_IN_FILE(input,
                            "it is truncated: the header claims %" PRIu64 " rows, which take at "
                            "least %" PRIu64 " bytes, but only %" PRIu64 " are left",
                            rows, least_bytes, input_bytes_left(input));
    return PCELL_OK;
}

static pcell_status require_line(struct input *input, uint64_t row, uint64_t rows,
                                 struct span *line)
{
    TRY(input_line(input, line));
    if (line->length == 0)
        return FAIL_IN_FILE(input,
                            "it is truncated: the header claims %" PRIu64 " rows, but it ends "
                            "after %" PRIu64,
                            rows, row);
    return PCELL_OK;
}

static bool has_list(const struct columns *columns)
{
    for (size_t i = 0; i < columns->count; i++) {
        if (columns->items[i].kind == COLUMN_LIST)
            return true;
    }
    return false;
}

void rows_decode_column(const pcell_cloud *cloud, char *records, const struct column *column,
                        const char *from, size_t stride, bool big_endian, size_t rows)
{
    if (column->kind != COLUMN_FIELD)
        return;
    const struct value_layout in_file = {column->type, stride, big_endian};
    for (size_t i = 0; i < column->count; i++)
        values_copy(records + column->offset + i * pcell_type_bytes(column->stored_type),
                    cloud_layout(cloud, column), from + i * pcell_type_bytes(column->type), in_file,
                    rows);
}

static void pack_side_by_side(struct columns *columns)
{
    size_t position = 0;
    for (size_t i = 0; i < columns->count; i++) {
        struct column *column = &columns->items[i];
        column->packing = (struct packing){.type = column->type, .position = position};
        position += column_bytes(column);
    }
}

/* The rows start where the input now stands. */
static pcell_status stream_if_large(struct input *input, pcell_cloud *cloud)
{
    if (!input->size_known || !records_stream_if_large(cloud))
        return PCELL_OK;
    TRY(source_open(&cloud->file.source, input));
    cloud->file.start = cloud->file.source.size - input_bytes_left(input);
    return PCELL_OK;
}

/* A pipe's claim cannot be checked, so its cloud grows as the rows arrive. */
static pcell_status reserve_if_checked(const struct input *input, pcell_cloud *cloud, uint64_t rows)
{
    return input->size_known ? cloud_reserve(cloud, cloud->count + rows) : PCELL_OK;
}

static pcell_status read_fixed_rows(struct input *input, pcell_cloud *cloud, struct row_run run,
                                    bool big_endian)
{
    const size_t row_bytes = columns_row_bytes(&cloud->columns);
    pack_side_by_side(&cloud->columns);
    cloud->file =
        (struct file_rows){.count = run.count, .row_bytes = row_bytes, .big_endian = big_endian};
    TRY(input_enter_run(input, run, row_bytes));
    TRY(stream_if_large(input, cloud));
    TRY(reserve_if_checked(input, cloud, run.count));
    while (cloud->count < run.count) {
        struct span bytes;
        TRY(input_require(input, row_bytes, &bytes));
        const size_t count = MIN(bytes.length / row_bytes, run.count - cloud->count);
        const struct file_batch batch = {bytes.start, row_bytes, big_endian, cloud->count, count};
        TRY(records_append(cloud, &batch));
        input_consume(input, count * row_bytes);
    }
    return input_leave_run(input, run, row_bytes);
}

static pcell_status skip_binary_value(struct input *input, const struct column *column,
                                      bool big_endian)
{
    if (column->kind != COLUMN_LIST)
        return input_skip(input, column_bytes(column));
    struct span bytes;
    TRY(input_require(input, column_bytes(column), &bytes));
    const double length = value_load(bytes.start, column->length_type, big_endian);
    if (length < 0 || length > UINT32_MAX)
        return FAIL_IN_FILE(input, "a list '%s' has the length %.0f",
                            span_excerpt(span_of(column->name)).text, length);
    return input_skip(input,
                      column_bytes(column) + (uint64_t)length * pcell_type_bytes(column->type));
}

static pcell_status read_row_with_lists(struct input *input, pcell_cloud *cloud, bool big_endian)
{
    char *record = NULL;
    TRY(cloud_append(cloud, 1, &record));
    for (size_t i = 0; i < cloud->columns.count; i++) {
        const struct column *column = &cloud->columns.items[i];
        struct span bytes;
        TRY(input_require(input, column_bytes(column), &bytes));
        rows_decode_column(cloud, record, column, bytes.start, 0, big_endian, 1);
        TRY(skip_binary_value(input, column, big_endian));
    }
    return PCELL_OK;
}

static pcell_status read_text_rows(struct input *input, pcell_cloud *cloud, uint64_t rows)
{
    const struct punctuation punctuation = {SEPARATOR_BLANKS, '.'};
    const size_t first = cloud->count;
    while (cloud->count - first < rows) {
        struct span line;
        TRY(require_line(input, cloud->count - first, rows, &line));
        TRY(text_row_append(input, cloud, line));
        TRY(plain_rows_to_cloud(input, punctuation, cloud, rows - (cloud->count - first)));
    }
    return PCELL_OK;
}

pcell_status rows_read(struct input *input, pcell_cloud *cloud, uint64_t rows,
                       enum encoding encoding)
{
    TRY(check_claim(input, &cloud->columns, rows, encoding));
    const bool big_endian = encoding == ENCODING_BIG_ENDIAN;
    if (encoding != ENCODING_TEXT && !has_list(&cloud->columns))
        return read_fixed_rows(input, cloud, input_take_part(input, rows), big_endian);
    TRY(reserve_if_checked(input, cloud, rows));
    if (encoding == ENCODING_TEXT)
        return read_text_rows(input, cloud, rows);
    for (uint64_t row = 0; row < rows; row++)
        TRY(read_row_with_lists(input, cloud, big_endian));
    return PCELL_OK;
}

pcell_status rows_skip(struct input *input, const struct columns *columns, uint64_t rows,
                       enum encoding encoding)
{
    if (columns->count == 0)
        return PCELL_OK;
    TRY(check_claim(input, columns, rows, encoding));
    if (encoding != ENCODING_TEXT && !has_list(columns))
        return input_skip(input, rows * columns_row_bytes(columns));
    for (uint64_t row = 0; row < rows; row++) {
        if (encoding == ENCODING_TEXT) {
            struct span line;
            TRY(require_line(input, row, rows, &line));
            continue;
        }
        for (size_t i = 0; i < columns->count; i++)
            TRY(skip_binary_value(input, &columns->items[i], encoding == ENCODING_BIG_ENDIAN));
    }
    return PCELL_OK;
}

pcell_status rows_expect_end(struct input *input)
{
    struct span line;
    TRY(input_line(input, &line));
    if (line.length > 0)
        return FAIL_AT_LINE(input, "there are more rows than the header says");
    return PCELL_OK;
}
