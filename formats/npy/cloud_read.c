/* Reading NumPy's .npy as a cloud. */
#include "formats/formats.h"
#include "formats/npy/data.h"
#include "formats/npy/strings.h"
#include "formats/rows.h"
#include "formats/text/xyz_columns.h"
#include "formats/text_pool.h"
#include "support/memory.h"

#include <string.h>
#include <sys/param.h>

enum {
    SAMPLE_VALUES = 1 << 15, /* Those that decide what unnamed columns are. */
    MOST_COLUMNS_OF_THREE_POINTS = 16
};

static pcell_status add_field(pcell_cloud *cloud, const struct npy_field *field)
{
    const struct span name = span_of(field->name);
    TRY(columns_add(&cloud->columns, name, npy_field_type(field)));
    struct column *column = columns_last(&cloud->columns);
    column->count = field->count;
    if (field->text != NPY_NO_TEXT)
        return column_hold_text(column);
    if (!field->is_number) {
        column->kind = COLUMN_SKIPPED;
        if (name.length > 0)
            cloud_note_left_out(cloud, "the field '%s'", span_excerpt(name).text);
    } else if (!field->is_float16 && column_may_be_packed_color(column)) {
        column->role = ROLE_PACKED_COLOR;
    }
    return PCELL_OK;
}

static pcell_status add_named_columns(const struct input *input, const struct npy_dtype *dtype,
                                      pcell_cloud *cloud)
{
    for (size_t i = 0; i < dtype->field_count; i++)
        TRY(add_field(cloud, &dtype->fields[i]));
    return columns_assign_roles(&cloud->columns, input);
}

static pcell_status check_plain_shape(const struct input *input, const struct npy_header *header)
{
    const bool may_be_transposed =
        header->rows == 3 && header->columns > MOST_COLUMNS_OF_THREE_POINTS;
    if (header->columns >= 3 && header->columns <= MOST_VALUES_PER_ROW && !may_be_transposed)
        return PCELL_OK;
    return FAIL_IN_FILE(input,
                        "its shape is (%s), but a cloud's is (points, 3) or a little wider%s",
                        header->shape.text.text, may_be_transposed ? "; transpose it" : "");
}

static pcell_status add_unnamed_columns(struct columns *columns, size_t count, pcell_type type)
{
    TRY(columns_add_triple(columns, ROLE_POSITION, type));
    while (columns->count < count)
        TRY(columns_add(columns, span_of(""), type));
    return PCELL_OK;
}

static pcell_status decode_text(struct npy_series series, size_t rows, struct text_pool *texts,
                                char *to, size_t to_stride)
{
    const struct npy_field *field = series.field;
    for (size_t row = 0; row < rows; row++) {
        char letters[MOST_VALUES_PER_ROW];
        const struct span stored = {series.first + row * series.stride, field->count};
        const struct span text = field->text == NPY_UNICODE_STRING
                                     ? npy_string_load(letters, stored, field->big_endian)
                                     : npy_string_trim(stored);
        TRY(text_pool_add(texts, text, to + row * to_stride));
    }
    return PCELL_OK;
}

/* Adds records for the first `rows` of `data`, and fills the columns from `first_column` on. */
static pcell_status decode(const struct npy_header *header, const char *data, size_t rows,
                           size_t first_column, pcell_cloud *cloud)
{
    char *records = NULL;
    if (rows == 0)
        return PCELL_OK;
    TRY(cloud_append(cloud, rows, &records));
    memset(records, 0, rows * cloud->record_bytes);
    for (size_t i = first_column; i < cloud->columns.count; i++) {
        const struct column *column = &cloud->columns.items[i];
        for (size_t index = 0; index < column->count && column_is_kept(column); index++) {
            const struct npy_series series =
                header->dtype.is_structured
                    ? npy_series_of_field(header, data, &header->dtype.fields[i], index)
                    : npy_series_of_column(header, data, i);
            char *to = records + column->offset + index * pcell_type_bytes(column->stored_type);
            if (column->kind == COLUMN_TEXT)
                TRY(decode_text(series, rows, column->texts, to, cloud->record_bytes));
            else
                npy_series_copy(to, cloud_layout(cloud, column), series, rows);
        }
    }
    return PCELL_OK;
}

static size_t sample_rows(const struct npy_header *header)
{
    return MIN(header->rows, SAMPLE_VALUES / header->columns);
}

/* The first rows' values name the columns after z, as they do in text. */
static pcell_status name_sample(const struct input *input, const struct npy_header *header,
                                const char *data, pcell_cloud *sample)
{
    TRY(add_unnamed_columns(&sample->columns, header->columns, PCELL_FLOAT64));
    if (header->rows == 0)
        return PCELL_OK;
    cloud_lay_out(sample, false);
    TRY(decode(header, data, sample_rows(header), 3, sample));
    return xyz_name_columns(input, sample);
}

/* `data` holds at least the rows of the sample. */
static pcell_status add_plain_columns(const struct input *input, const struct npy_header *header,
                                      const char *data, pcell_cloud *cloud)
{
    pcell_cloud sample = {0};
    const pcell_status status = name_sample(input, header, data, &sample);
    memory_free(sample.records);
    cloud->columns = sample.columns;
    for (size_t i = 0; i < cloud->columns.count; i++)
        cloud->columns.items[i].type = npy_field_type(header->dtype.fields);
    return status;
}

static pcell_status lay_out(const struct input *input, const struct npy_header *header,
                            const char *data, pcell_cloud *cloud)
{
    if (header->dtype.is_structured)
        TRY(add_named_columns(input, &header->dtype, cloud));
    else
        TRY(add_plain_columns(input, header, data, cloud));
    cloud_lay_out(cloud, false);
    return PCELL_OK;
}

/* Whether the rows are like those of a binary PLY, and in which byte order. */
static bool has_ordinary_rows(const struct npy_header *header, enum encoding *encoding)
{
    bool has_order[2] = {false, false};
    for (size_t i = 0; i < header->dtype.field_count; i++) {
        const struct npy_field *field = &header->dtype.fields[i];
        if (field->is_float16 || field->text != NPY_NO_TEXT)
            return false;
        if (pcell_type_bytes(field->type) > 1)
            has_order[field->big_endian] = true;
    }
    *encoding = has_order[true] ? ENCODING_BIG_ENDIAN : ENCODING_LITTLE_ENDIAN;
    return !header->fortran_order && !(has_order[false] && has_order[true]);
}

static pcell_status read_row_by_row(struct input *input, const struct npy_header *header,
                                    enum encoding encoding, pcell_cloud *cloud)
{
    struct span sample = {0};
    if (!header->dtype.is_structured)
        TRY(input_require(input, sample_rows(header) * header->columns * header->dtype.bytes,
                          &sample));
    TRY(lay_out(input, header, sample.start, cloud));
    TRY(rows_read(input, cloud, header->rows, encoding));
    return npy_expect_end(input);
}

static pcell_status read_at_once(struct input *input, const struct npy_header *header,
                                 pcell_cloud *cloud)
{
    pcell_array bytes;
    pcell_status status = npy_load_bytes(input, header, &bytes);
    if (status == PCELL_OK)
        status = lay_out(input, header, bytes.data, cloud);
    if (status == PCELL_OK)
        status = decode(header, bytes.data, header->rows, 0, cloud);
    memory_free(bytes.data);
    return status;
}

static pcell_status read_points(struct input *input, const struct npy_header *header,
                                pcell_cloud *cloud)
{
    if (!header->dtype.is_structured)
        TRY(check_plain_shape(input, header));
    cloud_name_format(cloud, "%sNumPy .npy", header->dtype.is_structured ? "structured " : "");
    if (header->is_image && header->shape.extents[0] > 1 && header->shape.extents[1] > 1)
        cloud->width = (size_t)header->shape.extents[1];

    enum encoding encoding = ENCODING_LITTLE_ENDIAN;
    if (has_ordinary_rows(header, &encoding))
        return read_row_by_row(input, header, encoding, cloud);
    return read_at_once(input, header, cloud);
}

pcell_status npy_cloud_read(struct input *input, pcell_cloud *cloud)
{
    struct npy_header header;
    pcell_status status = npy_header_read(input, true, &header);
    if (status == PCELL_OK)
        status = read_points(input, &header, cloud);
    npy_header_free(&header);
    return status;
}
