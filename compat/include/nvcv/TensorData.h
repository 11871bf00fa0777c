/* A description of a tensor's memory, laid out as CV-CUDA's. */
#ifndef NVCV_TENSORDATA_H
#define NVCV_TENSORDATA_H

#include <nvcv/DataType.h>
#include <nvcv/TensorLayout.h>

typedef enum {
    NVCV_TENSOR_BUFFER_NONE = 0,
    NVCV_TENSOR_BUFFER_STRIDED_CUDA = 1 /* For host memory too: the address tells which it is. */
} NVCVTensorBufferType;

typedef struct NVCVTensorBufferStridedRec {
    int64_t strides[NVCV_TENSOR_MAX_RANK]; /* In bytes, and of any sign. */
    NVCVByte *basePtr;                     /* The element whose indices are all 0. */
} NVCVTensorBufferStrided;

typedef union NVCVTensorBufferRec {
    NVCVTensorBufferStrided strided;
} NVCVTensorBuffer;

typedef struct NVCVTensorDataRec {
    NVCVDataType dtype;
    NVCVTensorLayout layout;
    int32_t rank;
    int64_t shape[NVCV_TENSOR_MAX_RANK];
    NVCVTensorBufferType bufferType;
    NVCVTensorBuffer buffer;
} NVCVTensorData;

#endif
