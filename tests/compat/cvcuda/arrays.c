#include "tests/compat/cvcuda/arrays.h"

#include "tests/common/harness.h"

#include <stdlib.h>

enum { MARK = 0xa5, PADDING_ELEMENTS = 3 };

static char *marked_buffer(size_t bytes)
{
    char *buffer = malloc(bytes);
    ck_assert_ptr_nonnull(buffer);
    return memset(buffer, MARK, bytes);
}

/* Gives the size of the buffer. */
static size_t choose_strides(NVCVTensorData *data, enum arrangement arrangement)
{
    int32_t element_bytes = 0;
    ck_assert_int_eq(nvcvDataTypeGetStrideBytes(data->dtype, &element_bytes), NVCV_SUCCESS);
    int64_t stride = arrangement == SPREAD_ELEMENTS ? 2 * element_bytes : element_bytes;
    for (int i = 0; i < data->rank; i++) {
        const int axis = arrangement == TRANSPOSED ? i : data->rank - 1 - i;
        data->buffer.strided.strides[axis] = arrangement == BACKWARDS ? -stride : stride;
        stride *= data->shape[axis];
        if (arrangement == PADDED_ROWS)
            stride += PADDING_ELEMENTS * element_bytes;
    }
    return (size_t)stride;
}

struct array array_make(NVCVDataType type, struct shape shape, enum arrangement arrangement)
{
    NVCVTensorData data = {.dtype = type, .bufferType = NVCV_TENSOR_BUFFER_STRIDED_CUDA};
    for (; data.rank < COUNT_OF(shape.extents) && shape.extents[data.rank]; data.rank++)
        data.shape[data.rank] = shape.extents[data.rank];
    const size_t bytes = choose_strides(&data, arrangement);
    char *buffer = marked_buffer(bytes);
    char *first = buffer;
    if (arrangement == BACKWARDS)
        first = buffer + bytes + data.buffer.strided.strides[data.rank - 1];
    data.buffer.strided.basePtr = (NVCVByte *)first;
    return (struct array){data, buffer, bytes};
}

struct array array_moved_to(const struct array *array, void *buffer)
{
    const ptrdiff_t offset = (char *)array->data.buffer.strided.basePtr - array->buffer;
    struct array moved = {array->data, buffer, array->bytes};
    moved.data.buffer.strided.basePtr = (NVCVByte *)buffer + offset;
    return moved;
}

struct array array_blank_like(const struct array *array)
{
    return array->buffer ? array_moved_to(array, marked_buffer(array->bytes)) : *array;
}

void array_free(struct array *array)
{
    free(array->buffer);
    *array = (struct array){0};
}

static void *element(const struct array *array, int64_t sample, int64_t row, int64_t column)
{
    const NVCVTensorBufferStrided *buffer = &array->data.buffer.strided;
    const int64_t *strides = buffer->strides;
    return buffer->basePtr + sample * strides[0] + row * strides[1] + column * strides[2];
}

double array_get(const struct array *array, int64_t sample, int64_t row, int64_t column)
{
    const void *place = element(array, sample, row, column);
    switch (array->data.dtype) {
    case NVCV_DATA_TYPE_U8:
        return *(const uint8_t *)place;
    case NVCV_DATA_TYPE_U32:
        return *(const uint32_t *)place;
    case NVCV_DATA_TYPE_S32:
        return *(const int32_t *)place;
    default:
        return *(const float *)place;
    }
}

void array_set(struct array *array, int64_t sample, int64_t row, int64_t column, double value)
{
    void *place = element(array, sample, row, column);
    if (array->data.dtype == NVCV_DATA_TYPE_U8)
        *(uint8_t *)place = (uint8_t)value;
    else if (array->data.dtype == NVCV_DATA_TYPE_U32)
        *(uint32_t *)place = (uint32_t)value;
    else if (array->data.dtype == NVCV_DATA_TYPE_S32)
        *(int32_t *)place = (int32_t)value;
    else
        *(float *)place = (float)value;
}
