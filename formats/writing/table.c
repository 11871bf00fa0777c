#include "formats/writing/table.h"

#include "formats/npy/strings.h"
#include "formats/text_pool.h"
#include "formats/writing/cells.h"
#include "formats/writing/digits.h"
#include "support/memory.h"
#include "support/view.h"

#include <math.h>

enum { TEXT_BYTES = 64 << 10 };

struct table {
    struct output *output;
    struct fields fields;
    char separator;
    char *rows; /* One batch, packed. */
    size_t row_capacity;
};

static uint8_t color_byte(pcell_colors colors, size_t row, size_t channel)
{
    const float level = view_channel(colors, row, channel);
    return level < 1 ? (uint8_t)lrintf(level * UINT8_MAX) : UINT8_MAX;
}

/* For the fields that are computed from a colour. */
static uint32_t color_value(const struct field *field, pcell_colors colors,
                            const struct export_batch *batch, size_t index)
{
    if (field->source == FROM_COLOR_VIEW)
        return color_byte(colors, batch->rows[index], field->axis);
    uint8_t rgba[4] = {0};
    if (field->source == FROM_PACKED_RECORD) {
        memcpy(rgba, batch->records + index * batch->stride + field->offset, sizeof rgba);
    } else {
        for (size_t channel = 0; channel < 3; channel++)
            rgba[channel] = color_byte(colors, batch->rows[index], channel);
    }
    return (uint32_t)rgba[3] << 24 | (uint32_t)rgba[0] << 16 | (uint32_t)rgba[1] << 8 | rgba[2];
}

static void pack_colors(char *to, struct value_layout layout, const struct field *field,
                        pcell_colors colors, const struct export_batch *batch)
{
    const struct value_layout alone = {PCELL_UINT32, 0, HOST_IS_BIG_ENDIAN};
    for (size_t i = 0; i < batch->count; i++) {
        const uint32_t value = color_value(field, colors, batch, i);
        values_copy(to + i * layout.stride, layout, (const char *)&value, alone, 1);
    }
}

static void pack_records(char *to, struct value_layout layout, const struct field *field,
                         const struct export_batch *batch)
{
    const struct value_layout stored = {field->stored_type, batch->stride, HOST_IS_BIG_ENDIAN};
    for (size_t i = 0; i < field->count; i++)
        values_copy(to + i * pcell_type_bytes(field->type), layout,
                    batch->records + field->offset + i * pcell_type_bytes(field->stored_type),
                    stored, batch->count);
}

static void pack_letters(char *to, size_t stride, const struct field *field,
                         const struct export_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        const char *place = batch->records + i * batch->stride + field->offset;
        npy_string_store(to + i * stride, field->count, text_pool_at(field->texts, place));
    }
}

static void pack_field(const struct table *table, char *to, const struct field *field,
                       const struct export_batch *batch)
{
    const bool big_endian = table->separator != BINARY_ROWS && HOST_IS_BIG_ENDIAN;
    const struct value_layout layout = {field->type, table->fields.row_bytes, big_endian};
    const struct value_layout triples = {PCELL_FLOAT64, sizeof(double[3]), HOST_IS_BIG_ENDIAN};
    if (field->source == FROM_POSITION)
        values_copy(to, layout, (const char *)&batch->positions[0][field->axis], triples,
                    batch->count);
    else if (field->source == FROM_NORMAL)
        values_copy(to, layout, (const char *)&batch->normals[0][field->axis], triples,
                    batch->count);
    else if (field->source == FROM_RECORD)
        pack_records(to, layout, field, batch);
    else if (field->source == FROM_TEXT_AS_LETTERS)
        pack_letters(to, layout.stride, field, batch);
    else
        pack_colors(to, layout, field, pcell_cloud_points(table->fields.job->cloud).colors, batch);
}

static pcell_status pack_rows(struct table *table, const struct export_batch *batch)
{
    if (batch->count > table->row_capacity) {
        char *rows = memory_resize(table->rows, batch->count, table->fields.row_bytes);
        if (!rows)
            return PCELL_ERROR_MEMORY;
        table->rows = rows;
        table->row_capacity = batch->count;
    }
    char *to = table->rows;
    for (size_t i = 0; i < table->fields.count; i++) {
        pack_field(table, to, &table->fields.items[i], batch);
        to += field_bytes(&table->fields.items[i]);
    }
    return PCELL_OK;
}

/* Prints a packed row as a line, and returns the line's end. */
static char *print_row(const struct table *table, char *text, const char *row)
{
    for (size_t i = 0; i < table->fields.count; i++) {
        const struct field *field = &table->fields.items[i];
        for (size_t value = 0; value < field->count; value++) {
            if (field->texts)
                text = cell_print(text, text_pool_at(field->texts, row), table->separator);
            else
                text = digits_print(text, row, field->type);
            *text++ = table->separator;
            row += pcell_type_bytes(field->type);
        }
    }
    text[-1] = '\n';
    return text;
}

static size_t longest_line(const struct fields *fields)
{
    size_t bytes = fields->row_values * (MOST_DIGITS + 1);
    for (size_t i = 0; i < fields->count; i++) {
        if (fields->items[i].texts)
            bytes += CELL_BYTES(fields->items[i].texts->longest);
    }
    return bytes;
}

static pcell_status write_as_text(const struct table *table, size_t rows)
{
    char *text = memory_resize(NULL, TEXT_BYTES + longest_line(&table->fields), 1);
    pcell_status status = text ? PCELL_OK : PCELL_ERROR_MEMORY;
    for (size_t row = 0; row < rows && status == PCELL_OK;) {
        char *end = text;
        for (; row < rows && end < text + TEXT_BYTES; row++)
            end = print_row(table, end, table->rows + row * table->fields.row_bytes);
        status = output_write(table->output, text, (size_t)(end - text));
    }
    memory_free(text);
    return status;
}

static pcell_status write_batch(void *context, const struct export_batch *batch)
{
    struct table *table = context;
    TRY(pack_rows(table, batch));
    if (table->separator != BINARY_ROWS)
        return write_as_text(table, batch->count);
    return output_write(table->output, table->rows, batch->count * table->fields.row_bytes);
}

pcell_status table_write(struct output *output, const struct export_job *job,
                         const struct dialect *dialect, header_writer *write_header, char separator)
{
    struct table table = {.output = output, .separator = separator};
    pcell_status status = fields_describe(&table.fields, job, dialect);
    if (status == PCELL_OK)
        status = write_header(output, &table.fields);
    if (status == PCELL_OK && !output_is_rehearsal(output))
        status = export_visit(job, write_batch, &table);
    fields_free(&table.fields);
    memory_free(table.rows);
    return status;
}
