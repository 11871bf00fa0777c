#include "formats/array.h"

#include "support/float_mode.h"
#include "support/memory.h"

#include <string.h>

static pcell_status set_capacity(pcell_array *array, size_t capacity)
{
    char *data = memory_resize(array->data, capacity, pcell_type_bytes(array->type));
    if (!data)
        return PCELL_ERROR_MEMORY;
    array->data = data;
    array->capacity = capacity;
    return PCELL_OK;
}

pcell_status array_reserve(pcell_array *array, size_t capacity)
{
    if (array->data && capacity <= array->capacity)
        return PCELL_OK;
    return set_capacity(array, capacity);
}

pcell_status array_append(pcell_array *array, size_t count, char **first)
{
    if (!array->data || count > array->capacity - array->values)
        TRY(array_reserve(array, array->values + array->values / 2 + count));
    *first = array->data + array->values * pcell_type_bytes(array->type);
    array->values += count;
    return PCELL_OK;
}

pcell_status array_append_from(pcell_array *array, struct input *input, size_t count,
                               bool big_endian)
{
    const struct value_layout in_file = packed_layout(array->type, big_endian);
    while (count > 0) {
        struct span bytes;
        TRY(input_require(input, in_file.stride, &bytes));
        /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the type is a valid one. */
        const size_t held = bytes.length / in_file.stride;
        const size_t batch = held < count ? held : count;
        char *to = NULL;
        TRY(array_append(array, batch, &to));
        values_copy(to, packed_layout(array->type, HOST_IS_BIG_ENDIAN), bytes.start, in_file,
                    batch);
        input_consume(input, batch * in_file.stride);
        count -= batch;
    }
    return PCELL_OK;
}

static pcell_status copy_row(char *to, pcell_type type, pcell_vectors vectors, size_t row)
{
    const char *from = array_view_row(vectors, row);
    if (type == vectors.type) {
        memcpy(to, from, vectors.dimensions * pcell_type_bytes(type));
        return PCELL_OK;
    }
    for (size_t column = 0; column < vectors.dimensions; column++) {
        if (!value_convert(to, type, from, vectors.type))
            return FAIL(PCELL_ERROR_ARGUMENT, "the number at [%zu, %zu], %s, would change as %s",
                        row, column, value_text(from, vectors.type).text, type_name(type));
        to += pcell_type_bytes(type);
        from += pcell_type_bytes(vectors.type);
    }
    return PCELL_OK;
}

pcell_status array_copy(pcell_array *array, pcell_vectors vectors, pcell_type type)
{
    *array = (pcell_array){.type = type, .rows = vectors.count, .dimensions = vectors.dimensions};
    array->file_rows = vectors.count;
    char *data = NULL;
    TRY(array_append(array, vectors.count * vectors.dimensions, &data));

    /* The caller's mode might flush small numbers to zero. */
    const float_mode saved = float_mode_enter();
    const size_t row_bytes = vectors.dimensions * pcell_type_bytes(type);
    pcell_status status = PCELL_OK;
    for (size_t row = 0; row < vectors.count && row_bytes > 0 && status == PCELL_OK; row++)
        status = copy_row(data + row * row_bytes, type, vectors, row);
    float_mode_leave(saved);
    return status;
}

pcell_status array_keep_run(pcell_array *array, struct row_run run)
{
    if (run.count == array->rows)
        return PCELL_OK;
    const size_t row_bytes = array->dimensions * pcell_type_bytes(array->type);
    array->rows = (size_t)run.count;
    array->values = array->rows * array->dimensions;
    memmove(array->data, array->data + run.before * row_bytes, array->rows * row_bytes);
    return set_capacity(array, array->values);
}

pcell_status array_hand_over(pcell_status status, pcell_array **array)
{
    if (status != PCELL_OK) {
        pcell_array_free(*array);
        *array = NULL;
    }
    return status;
}

static pcell_status check_type(pcell_type type)
{
    if (pcell_type_bytes(type) == 0)
        return FAIL(PCELL_ERROR_ARGUMENT, "%d is not a pcell_type", (int)type);
    return PCELL_OK;
}

pcell_status array_check_view(pcell_vectors *vectors)
{
    TRY(check_type(vectors->type));
    if (vectors->memory != PCELL_MEMORY_HOST)
        return FAIL(PCELL_ERROR_ARGUMENT, "the vectors must be in host memory");
    if (!vectors->data && vectors->count > 0 && vectors->dimensions > 0)
        return FAIL(PCELL_ERROR_ARGUMENT, "%zu vectors, but the data pointer is NULL",
                    vectors->count);

    size_t row_bytes = 0;
    if (__builtin_mul_overflow(vectors->dimensions, pcell_type_bytes(vectors->type), &row_bytes))
        return FAIL(PCELL_ERROR_ARGUMENT, "%zu dimensions cannot fit in memory",
                    vectors->dimensions);
    if (vectors->stride == 0)
        vectors->stride = row_bytes;
    if (vectors->stride < row_bytes)
        return FAIL(PCELL_ERROR_ARGUMENT,
                    "a stride of %zu bytes is less than the %zu that a row takes", vectors->stride,
                    row_bytes);
    if (vectors->stride > 0 && vectors->count > PTRDIFF_MAX / vectors->stride)
        return FAIL(PCELL_ERROR_ARGUMENT, "%zu rows of %zu bytes cannot fit in memory",
                    vectors->count, vectors->stride);
    return PCELL_OK;
}

pcell_status pcell_array_convert(pcell_vectors vectors, pcell_type type, pcell_array **array)
{
    if (!array)
        return FAIL(PCELL_ERROR_ARGUMENT, "pcell_array_convert: the array pointer is NULL");
    *array = NULL;
    TRY(array_check_view(&vectors));
    TRY(check_type(type));
    *array = memory_zeroed(1, sizeof **array);
    if (!*array)
        return PCELL_ERROR_MEMORY;
    return array_hand_over(array_copy(*array, vectors, type), array);
}

void pcell_array_free(pcell_array *array)
{
    if (!array)
        return;
    memory_free(array->data);
    memory_free(array);
}

size_t pcell_array_file_rows(const pcell_array *array)
{
    return array->file_rows;
}

pcell_vectors pcell_array_vectors(const pcell_array *array)
{
    pcell_vectors vectors =
        pcell_vectors_of(array->data, array->rows, array->dimensions, array->type);
    vectors.stride = array->dimensions * pcell_type_bytes(array->type);
    return vectors;
}
