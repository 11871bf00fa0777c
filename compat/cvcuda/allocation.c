/* Tensors with memory of their own. */
#include "compat/cvcuda/data_type.h"
#include "compat/cvcuda/status.h"
#include "compat/cvcuda/tensor.h"

#include <pointcell/memory.h>

#include <string.h>
#include <sys/param.h>

/* What CV-CUDA gets from the usual GPU's texture units. */
enum { DEFAULT_BASE_ALIGNMENT = 512, DEFAULT_ROW_ALIGNMENT = 32 };

static NVCVStatus check_alignment(int32_t alignment)
{
    if (alignment < 1 || !powerof2(alignment))
        return REFUSE("an alignment must be a power of two, not %d", alignment);
    return NVCV_SUCCESS;
}

static int64_t count_blocks(int64_t bytes, int32_t block_bytes)
{
    return (bytes - 1) / block_bytes + 1;
}

/* ---- Requirements ---- */

/* The axis that steps from row to row; negative if there is only one row. */
static int row_axis(const NVCVTensorRequirements *needs)
{
    const int rank = needs->rank;
    const bool has_pixels =
        needs->layout.rank >= 2 && memcmp(needs->layout.data + rank - 2, "WC", 2) == 0;
    return has_pixels ? rank - 3 : rank - 2;
}

static NVCVStatus lay_out(NVCVTensorRequirements *needs, int32_t row_alignment)
{
    int64_t bytes = (int64_t)data_type_bytes(needs->dtype);
    for (int axis = needs->rank - 1; axis >= 0; axis--) {
        const int32_t alignment = axis == row_axis(needs) ? row_alignment : 1;
        if (__builtin_mul_overflow(count_blocks(bytes, alignment), alignment,
                                   &needs->strides[axis]) ||
            __builtin_mul_overflow(needs->strides[axis], needs->shape[axis], &bytes))
            return REFUSE("a tensor of this shape is larger than any memory");
    }
    const int block_log2 = __builtin_ctz((unsigned)needs->alignBytes);
    needs->mem.cudaMem.numBlocks[block_log2] = count_blocks(bytes, needs->alignBytes);
    return NVCV_SUCCESS;
}

NVCVStatus nvcvTensorCalcRequirements(int32_t rank, const int64_t *shape, NVCVDataType dtype,
                                      NVCVTensorLayout layout, int32_t base_alignment,
                                      int32_t row_alignment, NVCVTensorRequirements *requirements)
{
    base_alignment = base_alignment ? base_alignment : DEFAULT_BASE_ALIGNMENT;
    row_alignment = row_alignment ? row_alignment : DEFAULT_ROW_ALIGNMENT;
    NVCV_TRY(check_given(requirements, "the place for the requirements"));
    NVCV_TRY(check_given(shape, "the shape"));
    NVCV_TRY(tensor_check_form(rank, shape, dtype, layout));
    NVCV_TRY(check_alignment(base_alignment));
    NVCV_TRY(check_alignment(row_alignment));

    NVCVTensorRequirements needs = {
        .dtype = dtype,
        .layout = layout,
        .rank = rank,
        .alignBytes = MAX(base_alignment, row_alignment),
    };
    memcpy(needs.shape, shape, (size_t)rank * sizeof *shape);
    NVCV_TRY(lay_out(&needs, row_alignment));
    *requirements = needs;
    return NVCV_SUCCESS;
}

/* ---- Construction ---- */

static NVCVStatus check_requirements(const NVCVTensorRequirements *needs)
{
    NVCV_TRY(check_given(needs, "the requirements"));
    NVCV_TRY(tensor_check_form(needs->rank, needs->shape, needs->dtype, needs->layout));
    for (int axis = 0; axis < needs->rank; axis++) {
        if (needs->strides[axis] < 1)
            return REFUSE("strides[%d] must be positive in the requirements", axis);
    }
    return check_alignment(needs->alignBytes);
}

static NVCVTensorData data_for(const NVCVTensorRequirements *needs)
{
    NVCVTensorData data = {
        .dtype = needs->dtype,
        .layout = needs->layout,
        .rank = needs->rank,
        .bufferType = NVCV_TENSOR_BUFFER_STRIDED_CUDA,
    };
    memcpy(data.shape, needs->shape, sizeof data.shape);
    memcpy(data.buffer.strided.strides, needs->strides, sizeof needs->strides);
    return data;
}

/* Callers copy shape[0] * strides[0] bytes, so the padding after the last row must be there too. */
static NVCVStatus measure_with_padding(const NVCVTensorData *data, size_t *bytes)
{
    int64_t reach = 0;
    NVCV_TRY(tensor_measure(data, &reach));
    const size_t padded = (size_t)data->shape[0] * (size_t)data->buffer.strided.strides[0];
    *bytes = MAX((size_t)reach, padded);
    return NVCV_SUCCESS;
}

static void free_memory(void *memory, const NVCVTensorData *data)
{
    (void)data;
    pcell_memory_free(memory);
}

NVCVStatus nvcvTensorConstruct(const NVCVTensorRequirements *requirements,
                               NVCVAllocatorHandle allocator, NVCVTensorHandle *handle)
{
    NVCV_TRY(check_given(handle, "the place for the handle"));
    *handle = NULL;
    if (allocator)
        return NVCV_FAIL(NVCV_ERROR_NOT_IMPLEMENTED, "only the default allocator, NULL, exists");
    NVCV_TRY(check_requirements(requirements));

    NVCVTensorData data = data_for(requirements);
    const size_t alignment = (size_t)requirements->alignBytes;
    size_t bytes = 0;
    void *memory = NULL;
    NVCV_TRY(measure_with_padding(&data, &bytes));
    NVCV_TRY(status_from(pcell_memory_allocate(MIN(bytes, PTRDIFF_MAX) + alignment, &memory)));
    const size_t bytes_to_boundary = -(uintptr_t)memory % alignment;
    data.buffer.strided.basePtr = (NVCVByte *)memory + bytes_to_boundary;

    const NVCVStatus status = nvcvTensorWrapDataConstruct(&data, free_memory, memory, handle);
    if (status != NVCV_SUCCESS)
        pcell_memory_free(memory);
    return status;
}
