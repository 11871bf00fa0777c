/* CV-CUDA's tensors: counted references to memory on the host or on a CUDA device. */
#ifndef NVCV_TENSOR_H
#define NVCV_TENSOR_H

#include <nvcv/TensorData.h>
#include <nvcv/alloc/Requirements.h>
#include <nvcv/detail/CudaFwd.h>

#include <stddef.h>

typedef struct NVCVTensor *NVCVTensorHandle;
typedef struct NVCVAllocator *NVCVAllocatorHandle;

/* ---- Around the caller's memory ---- */

typedef void (*NVCVTensorDataCleanupFunc)(void *context, const NVCVTensorData *data);

/* Makes a tensor with one reference. `cleanup`, unless NULL, is called when the last one goes. */
PCELL_API NVCVStatus nvcvTensorWrapDataConstruct(const NVCVTensorData *data,
                                                 NVCVTensorDataCleanupFunc cleanup, void *context,
                                                 NVCVTensorHandle *handle);

/* A shorter name for the same call. */
PCELL_API NVCVStatus nvcvTensorWrapDataC(const NVCVTensorData *data,
                                         NVCVTensorDataCleanupFunc cleanup, void *context,
                                         NVCVTensorHandle *handle);

/* ---- With memory of its own ---- */

typedef struct NVCVTensorRequirementsRec {
    NVCVDataType dtype;
    NVCVTensorLayout layout;
    int32_t rank;
    int64_t shape[NVCV_TENSOR_MAX_RANK];
    int64_t strides[NVCV_TENSOR_MAX_RANK];
    int32_t alignBytes;
    NVCVRequirements mem;
} NVCVTensorRequirements;

/* Chooses strides. An alignment is a power of two, or 0 for 512 bytes at the base and 32 at each
 * row. A row is the last dimension, or the last two if they are labelled "WC". */
PCELL_API NVCVStatus nvcvTensorCalcRequirements(int32_t rank, const int64_t *shape,
                                                NVCVDataType dtype, NVCVTensorLayout layout,
                                                int32_t base_alignment, int32_t row_alignment,
                                                NVCVTensorRequirements *requirements);

/* Makes a tensor with one reference, in memory from pcell_memory_allocate(), which both the host
 * and a CUDA device can address. `allocator` must be NULL. */
PCELL_API NVCVStatus nvcvTensorConstruct(const NVCVTensorRequirements *requirements,
                                         NVCVAllocatorHandle allocator, NVCVTensorHandle *handle);

/* ---- References ---- */

/* `references`, unless NULL, gets the new count. nvcvTensorDecRef() accepts a NULL handle. */
PCELL_API NVCVStatus nvcvTensorIncRef(NVCVTensorHandle handle, int *references);
PCELL_API NVCVStatus nvcvTensorDecRef(NVCVTensorHandle handle, int *references);

PCELL_API NVCVStatus nvcvTensorRefCount(NVCVTensorHandle handle, int *references);

/* ---- Properties ---- */

PCELL_API NVCVStatus nvcvTensorExportData(NVCVTensorHandle handle, NVCVTensorData *data);
PCELL_API NVCVStatus nvcvTensorGetDataType(NVCVTensorHandle handle, NVCVDataType *type);
PCELL_API NVCVStatus nvcvTensorGetLayout(NVCVTensorHandle handle, NVCVTensorLayout *layout);

/* `rank` brings the room in `shape`, which may be 0, and takes back the tensor's rank. Places
 * beyond that get 1. */
PCELL_API NVCVStatus nvcvTensorGetShape(NVCVTensorHandle handle, int32_t *rank, int64_t *shape);

/* A pointer for the caller's own use, NULL at first. */
PCELL_API NVCVStatus nvcvTensorSetUserPointer(NVCVTensorHandle handle, void *pointer);
PCELL_API NVCVStatus nvcvTensorGetUserPointer(NVCVTensorHandle handle, void **pointer);

#endif
