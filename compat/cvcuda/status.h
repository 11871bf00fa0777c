/* Failures inside the CV-CUDA functions. */
#ifndef COMPAT_CVCUDA_STATUS_H
#define COMPAT_CVCUDA_STATUS_H

#include <nvcv/Status.h>

#include <stddef.h>

/* Records a failure and yields its status: `return NVCV_FAIL(NVCV_ERROR_DEVICE, "...", ...);` */
#define NVCV_FAIL(status, ...) (nvcvSetThreadStatus(status, __VA_ARGS__), (status))

#define REFUSE(...) NVCV_FAIL(NVCV_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

/* Passes a failure up. Only for functions that hold nothing to release. */
#define NVCV_TRY(call)                                                                             \
    do {                                                                                           \
        const NVCVStatus tried_status = (call);                                                    \
        if (tried_status != NVCV_SUCCESS)                                                          \
            return tried_status;                                                                   \
    } while (0)

static inline NVCVStatus check_given(const void *argument, const char *name)
{
    return argument ? NVCV_SUCCESS : REFUSE("%s must not be NULL", name);
}

/* The status for what a call into libpointcell returned. A failure is recorded with its cause. */
NVCVStatus status_from(pcell_status status);

/* As calloc(). It records a failure: the caller returns NVCV_ERROR_OUT_OF_MEMORY. */
void *allocate_zeroed(size_t count, size_t item_bytes);

#endif
