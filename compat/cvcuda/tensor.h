#ifndef COMPAT_CVCUDA_TENSOR_H
#define COMPAT_CVCUDA_TENSOR_H

#include <nvcv/Tensor.h>

/* NULL for a NULL handle. */
const NVCVTensorData *tensor_data(NVCVTensorHandle handle);

NVCVStatus tensor_check_form(int32_t rank, const int64_t *shape, NVCVDataType dtype,
                             NVCVTensorLayout layout);

/* The bytes from the lowest element to the end of the highest. The form must have been checked. */
NVCVStatus tensor_measure(const NVCVTensorData *data, int64_t *bytes);

#endif
