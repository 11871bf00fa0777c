/* CV-CUDA's status codes, and each thread's latest failure. */
#ifndef NVCV_STATUS_H
#define NVCV_STATUS_H

#include <pointcell/status.h>

#include <stdint.h>

typedef enum {
    NVCV_SUCCESS = 0,
    NVCV_ERROR_NOT_IMPLEMENTED = 1,
    NVCV_ERROR_INVALID_ARGUMENT = 2,
    NVCV_ERROR_INVALID_IMAGE_FORMAT = 3,
    NVCV_ERROR_INVALID_OPERATION = 4,
    NVCV_ERROR_DEVICE = 5,
    NVCV_ERROR_NOT_READY = 6,
    NVCV_ERROR_OUT_OF_MEMORY = 7,
    NVCV_ERROR_INTERNAL = 8,
    NVCV_ERROR_NOT_COMPATIBLE = 9,
    NVCV_ERROR_OVERFLOW = 10,
    NVCV_ERROR_UNDERFLOW = 11
} NVCVStatus;

/* Room for any message, with its terminator. */
#define NVCV_MAX_STATUS_MESSAGE_LENGTH 256

/* The constant's name, such as "NVCV_SUCCESS". */
PCELL_API const char *nvcvStatusGetName(NVCVStatus status);

/* These give the calling thread's latest failure, which a call that succeeds leaves in place.
 * `message` may be NULL, and gets as much as fits in `room` bytes. */
PCELL_API NVCVStatus nvcvPeekAtLastError(void);
PCELL_API NVCVStatus nvcvPeekAtLastErrorMessage(char *message, int32_t room);

/* These also forget it. */
PCELL_API NVCVStatus nvcvGetLastError(void);
PCELL_API NVCVStatus nvcvGetLastErrorMessage(char *message, int32_t room);

/* Replaces it. `format` is as for printf(), or NULL for no message. */
PCELL_API void nvcvSetThreadStatus(NVCVStatus status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
