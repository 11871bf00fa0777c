/* Tensors around the caller's memory, their references and their properties. */
#include "compat/cvcuda/tensor.h"

#include "compat/cvcuda/data_type.h"
#include "compat/cvcuda/status.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct NVCVTensor {
    NVCVTensorData data;
    NVCVTensorDataCleanupFunc cleanup;
    void *cleanup_context;
    void *user_pointer;
    atomic_int references;
};

const NVCVTensorData *tensor_data(NVCVTensorHandle handle)
{
    return handle ? &handle->data : NULL;
}

/* ---- Making ---- */

NVCVStatus nvcvTensorLayoutMake(const char *labels, NVCVTensorLayout *layout)
{
    NVCV_TRY(check_given(layout, "the place for the layout"));
    const size_t rank = labels ? strlen(labels) : 0;
    if (rank > NVCV_TENSOR_MAX_RANK)
        return REFUSE("a layout must have at most %d labels, not %zu", NVCV_TENSOR_MAX_RANK, rank);
    *layout = (NVCVTensorLayout){.rank = (int32_t)rank};
    if (labels)
        memcpy(layout->data, labels, rank);
    return NVCV_SUCCESS;
}

NVCVStatus tensor_check_form(int32_t rank, const int64_t *shape, NVCVDataType dtype,
                             NVCVTensorLayout layout)
{
    if (rank < 1 || rank > NVCV_TENSOR_MAX_RANK)
        return REFUSE("the rank must be from 1 to %d, not %d", NVCV_TENSOR_MAX_RANK, rank);
    if (layout.rank != 0 && layout.rank != rank)
        return REFUSE("the layout has %d labels, but the rank is %d", layout.rank, rank);
    for (int axis = 0; axis < rank; axis++) {
        if (shape[axis] < 1)
            return REFUSE("shape[%d] must be at least 1, not %" PRId64, axis, shape[axis]);
    }
    return data_type_check(dtype);
}

NVCVStatus tensor_measure(const NVCVTensorData *data, int64_t *bytes)
{
    *bytes = (int64_t)data_type_bytes(data->dtype);
    for (int axis = 0; axis < data->rank; axis++) {
        const int64_t stride = data->buffer.strided.strides[axis];
        const int64_t steps = data->shape[axis] - 1;
        int64_t reach = 0;
        if (__builtin_mul_overflow(stride, stride < 0 ? -steps : steps, &reach) ||
            __builtin_add_overflow(*bytes, reach, bytes))
            return REFUSE("the shape and the strides reach beyond any address");
    }
    return NVCV_SUCCESS;
}

static NVCVStatus check_data(const NVCVTensorData *data)
{
    NVCV_TRY(check_given(data, "the tensor's data"));
    if (data->bufferType != NVCV_TENSOR_BUFFER_STRIDED_CUDA)
        return REFUSE("bufferType must be NVCV_TENSOR_BUFFER_STRIDED_CUDA, even for host memory");
    NVCV_TRY(check_given(data->buffer.strided.basePtr, "basePtr"));
    NVCV_TRY(tensor_check_form(data->rank, data->shape, data->dtype, data->layout));
    int64_t bytes = 0;
    return tensor_measure(data, &bytes);
}

NVCVStatus nvcvTensorWrapDataConstruct(const NVCVTensorData *data,
                                       NVCVTensorDataCleanupFunc cleanup, void *context,
                                       NVCVTensorHandle *handle)
{
    NVCV_TRY(check_given(handle, "the place for the handle"));
    *handle = NULL;
    NVCV_TRY(check_data(data));
    struct NVCVTensor *tensor = allocate_zeroed(1, sizeof *tensor);
    if (!tensor)
        return NVCV_ERROR_OUT_OF_MEMORY;
    tensor->data = *data;
    tensor->cleanup = cleanup;
    tensor->cleanup_context = context;
    atomic_init(&tensor->references, 1);
    *handle = tensor;
    return NVCV_SUCCESS;
}

NVCVStatus nvcvTensorWrapDataC(const NVCVTensorData *data, NVCVTensorDataCleanupFunc cleanup,
                               void *context, NVCVTensorHandle *handle)
{
    return nvcvTensorWrapDataConstruct(data, cleanup, context, handle);
}

/* ---- References ---- */

NVCVStatus nvcvTensorIncRef(NVCVTensorHandle handle, int *references)
{
    NVCV_TRY(check_given(handle, "the tensor"));
    const int count = ++handle->references;
    if (references)
        *references = count;
    return NVCV_SUCCESS;
}

static void destroy(struct NVCVTensor *tensor)
{
    if (tensor->cleanup)
        tensor->cleanup(tensor->cleanup_context, &tensor->data);
    free(tensor);
}

NVCVStatus nvcvTensorDecRef(NVCVTensorHandle handle, int *references)
{
    const int count = handle ? --handle->references : 0;
    if (handle && count == 0)
        destroy(handle);
    if (references)
        *references = count;
    return NVCV_SUCCESS;
}

/* ---- Properties ---- */

static NVCVStatus check_question(NVCVTensorHandle handle, const void *answer)
{
    NVCV_TRY(check_given(handle, "the tensor"));
    return check_given(answer, "the place for the answer");
}

NVCVStatus nvcvTensorRefCount(NVCVTensorHandle handle, int *references)
{
    NVCV_TRY(check_question(handle, references));
    *references = handle->references;
    return NVCV_SUCCESS;
}

NVCVStatus nvcvTensorExportData(NVCVTensorHandle handle, NVCVTensorData *data)
{
    NVCV_TRY(check_question(handle, data));
    *data = handle->data;
    return NVCV_SUCCESS;
}

NVCVStatus nvcvTensorGetDataType(NVCVTensorHandle handle, NVCVDataType *type)
{
    NVCV_TRY(check_question(handle, type));
    *type = handle->data.dtype;
    return NVCV_SUCCESS;
}

NVCVStatus nvcvTensorGetLayout(NVCVTensorHandle handle, NVCVTensorLayout *layout)
{
    NVCV_TRY(check_question(handle, layout));
    *layout = handle->data.layout;
    return NVCV_SUCCESS;
}

NVCVStatus nvcvTensorGetShape(NVCVTensorHandle handle, int32_t *rank, int64_t *shape)
{
    NVCV_TRY(check_question(handle, rank));
    const int32_t room = *rank;
    if (room < 0 || (room > 0 && !shape))
        return REFUSE("the shape cannot have room for %d dimensions", room);
    for (int axis = 0; axis < room; axis++)
        shape[axis] = axis < handle->data.rank ? handle->data.shape[axis] : 1;
    *rank = handle->data.rank;
    return NVCV_SUCCESS;
}

NVCVStatus nvcvTensorSetUserPointer(NVCVTensorHandle handle, void *pointer)
{
    NVCV_TRY(check_given(handle, "the tensor"));
    handle->user_pointer = pointer;
    return NVCV_SUCCESS;
}

NVCVStatus nvcvTensorGetUserPointer(NVCVTensorHandle handle, void **pointer)
{
    NVCV_TRY(check_question(handle, pointer));
    *pointer = handle->user_pointer;
    return NVCV_SUCCESS;
}
