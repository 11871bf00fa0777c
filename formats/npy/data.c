#include "formats/npy/data.h"

#include <math.h>

pcell_status npy_expect_end(struct input *input)
{
    struct span rest;
    TRY(input_peek(input, 1, &rest));
    if (rest.length > 0)
        return FAIL_IN_FILE(input,
                            "it holds more data than its shape says; save one array in a file");
    return PCELL_OK;
}

static pcell_status append_run(struct input *input, struct row_run run, size_t row_values,
                               pcell_array *array, bool big_endian)
{
    const size_t row_bytes = row_values * pcell_type_bytes(array->type);
    TRY(input_enter_run(input, run, row_bytes));
    TRY(array_append_from(array, input, (size_t)run.count * row_values, big_endian));
    return input_leave_run(input, run, row_bytes);
}

pcell_status npy_load(struct input *input, const struct npy_header *header, pcell_array *array,
                      bool big_endian)
{
    const struct row_run run = header->wanted;
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the type is a valid one. */
    const size_t row_values = header->columns * header->dtype.bytes / pcell_type_bytes(array->type);
    /* A pipe's claim cannot be checked, so its array grows as the values arrive. */
    if (input->size_known)
        TRY(array_reserve(array, (size_t)run.count * row_values));

    /* In Fortran's order, a part has a piece of every column. */
    const size_t pieces = header->fortran_order && run.count < header->rows ? header->columns : 1;
    for (size_t piece = 0; piece < pieces; piece++)
        TRY(append_run(input, run, row_values / pieces, array, big_endian));
    return npy_expect_end(input);
}

pcell_status npy_load_bytes(struct input *input, const struct npy_header *header,
                            pcell_array *bytes)
{
    *bytes = (pcell_array){.type = PCELL_UINT8};
    return npy_load(input, header, bytes, false);
}

struct npy_series npy_series_of_column(const struct npy_header *header, const char *data,
                                       size_t column)
{
    const size_t bytes = header->dtype.bytes;
    const struct npy_field *field = header->dtype.fields;
    if (header->fortran_order)
        return (struct npy_series){field, data + column * header->wanted.count * bytes, bytes};
    return (struct npy_series){field, data + column * bytes, header->columns * bytes};
}

struct npy_series npy_series_of_field(const struct npy_header *header, const char *data,
                                      const struct npy_field *field, size_t index)
{
    const char *first = data + field->offset + index * pcell_type_bytes(field->type);
    return (struct npy_series){field, first, header->dtype.bytes};
}

static float float_of_half(uint16_t bits)
{
    enum { FRACTION_BITS = 10, NOT_FINITE = 31, BIAS = 15 };
    const int exponent = bits >> FRACTION_BITS & NOT_FINITE;
    const int leading_one = 1 << FRACTION_BITS;
    const int fraction = bits & (leading_one - 1);
    float size = 0;
    if (exponent == NOT_FINITE)
        size = fraction == 0 ? INFINITY : NAN;
    else if (exponent == 0)
        size = ldexpf((float)fraction, 1 - BIAS - FRACTION_BITS);
    else
        size = ldexpf((float)(leading_one + fraction), exponent - BIAS - FRACTION_BITS);
    return bits >> 15 ? -size : size;
}

void npy_series_copy(char *to, struct value_layout layout, struct npy_series series, size_t count)
{
    const struct npy_field *field = series.field;
    if (!field->is_float16) {
        const struct value_layout in_file = {field->type, series.stride, field->big_endian};
        values_copy(to, layout, series.first, in_file, count);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const double bits =
            value_load(series.first + i * series.stride, PCELL_UINT16, field->big_endian);
        const float value = float_of_half((uint16_t)bits);
        values_copy(to + i * layout.stride, layout, (const char *)&value,
                    packed_layout(PCELL_FLOAT32, HOST_IS_BIG_ENDIAN), 1);
    }
}
