#include "compat/cvcuda/plane.h"

#include "compat/cvcuda/data_type.h"
#include "compat/cvcuda/status.h"

#include <pointcell/memory.h>

enum direction { READING, WRITING };

/* Equal items at a stride in the tensor, which lie side by side on the host. */
struct run {
    char *strided;
    char *packed;
    int64_t stride;
    size_t item_bytes;
    size_t items;
};

static struct plane plane_from_axis(const NVCVTensorData *tensor, int row_axis, size_t rows)
{
    const NVCVTensorBufferStrided *buffer = &tensor->buffer.strided;
    const size_t element_bytes = data_type_bytes(tensor->dtype);
    const int column_axis = row_axis + 1;
    const bool has_columns = column_axis < tensor->rank && tensor->shape[column_axis] > 1;
    return (struct plane){
        .start = (char *)buffer->basePtr,
        .rows = rows,
        .columns = has_columns ? (size_t)tensor->shape[column_axis] : 1,
        .element_bytes = element_bytes,
        .row_stride = buffer->strides[row_axis],
        .column_stride = has_columns ? buffer->strides[column_axis] : (int64_t)element_bytes,
    };
}

struct plane plane_of_counts(const NVCVTensorData *tensor)
{
    return plane_from_axis(tensor, 0, (size_t)tensor->shape[0]);
}

struct plane plane_of_sample(const NVCVTensorData *tensor, size_t sample, size_t rows)
{
    struct plane plane = plane_from_axis(tensor, 1, rows);
    plane.start += (int64_t)sample * tensor->buffer.strided.strides[0];
    return plane;
}

static size_t row_bytes(const struct plane *plane)
{
    return plane->columns * plane->element_bytes;
}

static bool has_packed_rows(const struct plane *plane)
{
    return plane->column_stride == (int64_t)plane->element_bytes;
}

bool plane_is_usable_in_place(const struct plane *plane)
{
    return has_packed_rows(plane) && plane->row_stride >= (int64_t)row_bytes(plane) &&
           !pcell_memory_is_on_device(plane->start);
}

static pcell_status copy_at_once(struct run run, enum direction direction, cudaStream_t stream)
{
    const size_t stride = (size_t)run.stride;
    const size_t bytes = run.item_bytes;
    if (direction == READING)
        return pcell_memory_copy(run.packed, bytes, run.strided, stride, bytes, run.items, stream);
    return pcell_memory_copy(run.strided, stride, run.packed, bytes, bytes, run.items, stream);
}

/* Items that overlap or go backwards have to go one by one. */
static NVCVStatus copy_run(struct run run, enum direction direction, cudaStream_t stream)
{
    if (run.stride >= (int64_t)run.item_bytes)
        return status_from(copy_at_once(run, direction, stream));
    for (size_t i = 0; i < run.items; i++) {
        const struct run item = {
            .strided = run.strided + (int64_t)i * run.stride,
            .packed = run.packed + i * run.item_bytes,
            .stride = (int64_t)run.item_bytes,
            .item_bytes = run.item_bytes,
            .items = 1,
        };
        NVCV_TRY(status_from(copy_at_once(item, direction, stream)));
    }
    return NVCV_SUCCESS;
}

static NVCVStatus copy_plane(const struct plane *plane, void *packed, enum direction direction,
                             cudaStream_t stream)
{
    if (has_packed_rows(plane)) {
        const struct run rows = {plane->start, packed, plane->row_stride, row_bytes(plane),
                                 plane->rows};
        return copy_run(rows, direction, stream);
    }
    for (size_t row = 0; row < plane->rows; row++) {
        const struct run elements = {
            .strided = plane->start + (int64_t)row * plane->row_stride,
            .packed = (char *)packed + row * row_bytes(plane),
            .stride = plane->column_stride,
            .item_bytes = plane->element_bytes,
            .items = plane->columns,
        };
        NVCV_TRY(copy_run(elements, direction, stream));
    }
    return NVCV_SUCCESS;
}

NVCVStatus plane_read(const struct plane *plane, void *packed, cudaStream_t stream)
{
    return copy_plane(plane, packed, READING, stream);
}

NVCVStatus plane_write(const struct plane *plane, void *packed, cudaStream_t stream)
{
    return copy_plane(plane, packed, WRITING, stream);
}
