/* TEXMEX's .fvecs, .bvecs and .ivecs: each row is its length as an int32 and then its values, all
 * little-endian. Only the name tells their type. */
#include "formats/formats.h"
#include "support/memory.h"

#include <inttypes.h>

enum { LENGTH_BYTES = sizeof(int32_t) };

static pcell_status peek_length(struct input *input, int32_t *length)
{
    struct span bytes;
    TRY(input_require(input, LENGTH_BYTES, &bytes));
    *length = (int32_t)value_load(bytes.start, PCELL_INT32, false);
    return PCELL_OK;
}

static pcell_status read_row(struct input *input, pcell_array *array, uint64_t row)
{
    int32_t length = 0;
    TRY(peek_length(input, &length));
    if (length != (int32_t)array->dimensions)
        return FAIL_IN_FILE(input,
                            "row %" PRIu64 " claims %" PRId32 " dimensions, but row 0 has %zu", row,
                            length, array->dimensions);
    input_consume(input, LENGTH_BYTES);
    array->rows++;
    return array_append_from(array, input, array->dimensions, false);
}

static pcell_status read_part_of_file(struct input *input, pcell_array *array)
{
    const uint64_t row_bytes =
        LENGTH_BYTES + (uint64_t)array->dimensions * pcell_type_bytes(array->type);
    const uint64_t bytes = input_bytes_left(input);
    if (bytes % row_bytes != 0)
        return FAIL_IN_FILE(input,
                            "it is truncated, or its rows are not all %zu %s values: its %" PRIu64
                            " bytes are not a multiple of %" PRIu64,
                            array->dimensions, type_name(array->type), bytes, row_bytes);
    const struct row_run run = input_take_part(input, bytes / row_bytes);
    TRY(array_reserve(array, (size_t)run.count * array->dimensions));
    TRY(input_enter_run(input, run, row_bytes));
    while (array->rows < run.count)
        TRY(read_row(input, array, run.before + array->rows));
    return PCELL_OK;
}

static pcell_status read_rows(struct input *input, pcell_array *array, pcell_type type)
{
    int32_t length = 0;
    TRY(peek_length(input, &length));
    if (length <= 0)
        return FAIL_IN_FILE(input, "row 0 claims %" PRId32 " dimensions", length);
    array->type = type;
    array->dimensions = (size_t)length;
    if (input->size_known)
        return read_part_of_file(input, array);

    struct span rest;
    do {
        TRY(read_row(input, array, array->rows));
        TRY(input_peek(input, 1, &rest));
    } while (rest.length > 0);
    return PCELL_OK;
}

/* `bytes` has room for one row of the file. */
static pcell_status write_through(char *bytes, struct output *output, pcell_vectors vectors)
{
    const int32_t length = (int32_t)vectors.dimensions;
    const size_t row_bytes = LENGTH_BYTES + vectors.dimensions * pcell_type_bytes(vectors.type);
    values_copy(bytes, packed_layout(PCELL_INT32, false), (const char *)&length,
                packed_layout(PCELL_INT32, HOST_IS_BIG_ENDIAN), 1);
    for (size_t row = 0; row < vectors.count; row++) {
        values_copy(bytes + LENGTH_BYTES, packed_layout(vectors.type, false),
                    array_view_row(vectors, row), packed_layout(vectors.type, HOST_IS_BIG_ENDIAN),
                    vectors.dimensions);
        TRY(output_write(output, bytes, row_bytes));
    }
    return PCELL_OK;
}

static pcell_status write_rows(struct output *output, pcell_vectors vectors)
{
    if (vectors.dimensions == 0 || vectors.dimensions > INT32_MAX)
        return FAIL(PCELL_ERROR_ARGUMENT, "%s: rows of %zu values can be written only as .npy",
                    output->path, vectors.dimensions);
    char *bytes = memory_zeroed(LENGTH_BYTES + vectors.dimensions, pcell_type_bytes(vectors.type));
    if (!bytes)
        return PCELL_ERROR_MEMORY;
    const pcell_status status = write_through(bytes, output, vectors);
    memory_free(bytes);
    return status;
}

static pcell_status write_as(struct output *output, pcell_vectors vectors, pcell_type type)
{
    if (vectors.type == type)
        return write_rows(output, vectors);
    pcell_array *converted = NULL;
    pcell_status status = pcell_array_convert(vectors, type, &converted);
    if (status != PCELL_OK)
        return FAIL(status, "%s: %s; write .npy or .csv instead", output->path, pcell_last_error());
    status = write_rows(output, pcell_array_vectors(converted));
    pcell_array_free(converted);
    return status;
}

pcell_status fvecs_read(struct input *input, pcell_array *array)
{
    return read_rows(input, array, PCELL_FLOAT32);
}

pcell_status fvecs_write(struct output *output, pcell_vectors vectors)
{
    return write_as(output, vectors, PCELL_FLOAT32);
}

pcell_status bvecs_read(struct input *input, pcell_array *array)
{
    return read_rows(input, array, PCELL_UINT8);
}

pcell_status bvecs_write(struct output *output, pcell_vectors vectors)
{
    return write_as(output, vectors, PCELL_UINT8);
}

pcell_status ivecs_read(struct input *input, pcell_array *array)
{
    return read_rows(input, array, PCELL_INT32);
}

pcell_status ivecs_write(struct output *output, pcell_vectors vectors)
{
    return write_as(output, vectors, PCELL_INT32);
}
