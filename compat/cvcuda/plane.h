/* Two dimensions of a tensor, on the host or on a device, and copies to and from packed rows. */
#ifndef COMPAT_CVCUDA_PLANE_H
#define COMPAT_CVCUDA_PLANE_H

#include <nvcv/Tensor.h>

#include <stdbool.h>

struct plane {
    char *start;
    size_t rows;
    size_t columns;
    size_t element_bytes;
    int64_t row_stride;
    int64_t column_stride;
};

/* A tensor of one number for each sample, as a column. */
struct plane plane_of_counts(const NVCVTensorData *tensor);

/* The first `rows` rows of one sample. In a tensor of rank 2, they have one column. */
struct plane plane_of_sample(const NVCVTensorData *tensor, size_t sample, size_t rows);

/* Is it in host memory, in rows that are packed and follow one another? */
bool plane_is_usable_in_place(const struct plane *plane);

/* These follow the stream's earlier work, and touch nothing between the elements. */
NVCVStatus plane_read(const struct plane *plane, void *packed, cudaStream_t stream);
NVCVStatus plane_write(const struct plane *plane, void *packed, cudaStream_t stream);

#endif
