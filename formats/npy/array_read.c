/* Reading NumPy's .npy as an array. */
#include "formats/formats.h"
#include "formats/npy/data.h"
#include "formats/text/names.h"
#include "support/memory.h"

#include <math.h>

static pcell_status allocate_rows(pcell_array *array)
{
    char *first = NULL;
    return array_append(array, array->rows * array->dimensions, &first);
}

/* For data in Fortran's order, or in float16. */
static pcell_status rearrange(const struct npy_header *header, const char *data, pcell_array *array)
{
    TRY(allocate_rows(array));
    const struct value_layout packed = packed_layout(array->type, HOST_IS_BIG_ENDIAN);
    const size_t bytes = header->dtype.bytes;
    const size_t row_step = header->fortran_order ? bytes : header->columns * bytes;
    const size_t column_step = header->fortran_order ? array->rows * bytes : bytes;
    for (size_t row = 0; row < array->rows && array->dimensions > 0; row++) {
        const struct npy_series values = {header->dtype.fields, data + row * row_step, column_step};
        npy_series_copy(array->data + row * array->dimensions * packed.stride, packed, values,
                        array->dimensions);
    }
    return PCELL_OK;
}

static pcell_status read_plain(struct input *input, const struct npy_header *header,
                               pcell_array *array)
{
    const struct npy_field *field = header->dtype.fields;
    array->type = npy_field_type(field);
    array->dimensions = header->columns;
    if (!header->fortran_order && !field->is_float16)
        return npy_load(input, header, array, field->big_endian);

    pcell_array bytes;
    pcell_status status = npy_load_bytes(input, header, &bytes);
    if (status == PCELL_OK)
        status = rearrange(header, bytes.data, array);
    memory_free(bytes.data);
    return status;
}

/* The fields of a record that give the dimensions. */
struct choice {
    const struct npy_field **fields;
    size_t count;
};

static bool choose_position(const struct npy_dtype *dtype, struct choice *choice)
{
    for (size_t axis = 0; axis < 3; axis++) {
        const struct npy_field *part = npy_dtype_find(dtype, role_name(ROLE_POSITION, axis));
        if (!part || part->count != 1)
            return false;
        choice->fields[axis] = part;
    }
    choice->count = 3;
    return true;
}

static bool is_dimension(const struct npy_field *field)
{
    return field->is_number && (field->count > 1 || !name_labels_rows(span_of(field->name)));
}

/* Beside a sub-array, other numbers are more likely to describe the vector than to extend it. */
static pcell_status choose_numbers(const struct input *input, const struct npy_dtype *dtype,
                                   struct choice *choice)
{
    for (size_t i = 0; i < dtype->field_count; i++) {
        if (is_dimension(&dtype->fields[i]))
            choice->fields[choice->count++] = &dtype->fields[i];
    }
    if (choice->count == 0)
        return FAIL_IN_FILE(input, "its records hold no numbers to compare");
    for (size_t i = 0; i < choice->count && choice->count > 1; i++) {
        if (choice->fields[i]->count > 1)
            return FAIL_IN_FILE(input,
                                "its records have other numbers beside the sub-array '%s', so it "
                                "is not clear what a vector is; save that field alone",
                                span_excerpt(span_of(choice->fields[i]->name)).text);
    }
    return PCELL_OK;
}

static void shape_array(const struct choice *choice, pcell_array *array)
{
    array->type = npy_field_type(choice->fields[0]);
    for (size_t i = 0; i < choice->count; i++) {
        array->dimensions += choice->fields[i]->count;
        if (npy_field_type(choice->fields[i]) != array->type)
            array->type = PCELL_FLOAT64;
    }
}

static bool was_rounded(const struct npy_field *field, const char *values,
                        struct value_layout layout, size_t rows)
{
    const bool is_long = field->type == PCELL_INT64 || field->type == PCELL_UINT64;
    for (size_t row = 0; row < rows && is_long && layout.type != field->type; row++) {
        if (fabs(value_load(values + row * layout.stride, layout.type, layout.big_endian)) >=
            0x1p53)
            return true;
    }
    return false;
}

static pcell_status gather(const struct input *input, const struct npy_header *header,
                           const char *data, const struct choice *choice, pcell_array *array)
{
    shape_array(choice, array);
    TRY(allocate_rows(array));
    const size_t bytes = pcell_type_bytes(array->type);
    const struct value_layout layout = {array->type, array->dimensions * bytes, HOST_IS_BIG_ENDIAN};
    char *to = array->data;
    for (size_t i = 0; i < choice->count && array->rows > 0; i++) {
        const struct npy_field *field = choice->fields[i];
        for (size_t index = 0; index < field->count; index++, to += bytes) {
            npy_series_copy(to, layout, npy_series_of_field(header, data, field, index),
                            array->rows);
            if (was_rounded(field, to, layout, array->rows))
                return FAIL_IN_FILE(input, "the integers in '%s' are too large to join floats",
                                    span_excerpt(span_of(field->name)).text);
        }
    }
    return PCELL_OK;
}

static pcell_status read_records(struct input *input, const struct npy_header *header,
                                 pcell_array *array)
{
    const struct npy_dtype *dtype = &header->dtype;
    struct choice choice = {memory_zeroed(dtype->field_count, sizeof(struct npy_field *)), 0};
    pcell_array bytes = {0};
    pcell_status status = choice.fields ? PCELL_OK : PCELL_ERROR_MEMORY;
    if (status == PCELL_OK && !choose_position(dtype, &choice))
        status = choose_numbers(input, dtype, &choice);
    if (status == PCELL_OK)
        status = npy_load_bytes(input, header, &bytes);
    if (status == PCELL_OK)
        status = gather(input, header, bytes.data, &choice, array);
    memory_free(bytes.data);
    memory_free((void *)choice.fields);
    return status;
}

pcell_status npy_read(struct input *input, pcell_array *array)
{
    struct npy_header header;
    pcell_status status = npy_header_read(input, false, &header);
    array->rows = (size_t)header.wanted.count;
    if (status == PCELL_OK && header.dtype.is_structured)
        status = read_records(input, &header, array);
    else if (status == PCELL_OK)
        status = read_plain(input, &header, array);
    npy_header_free(&header);
    return status;
}
