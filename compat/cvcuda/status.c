#include "compat/cvcuda/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static _Thread_local struct {
    NVCVStatus status;
    char message[NVCV_MAX_STATUS_MESSAGE_LENGTH];
} latest;

const char *nvcvStatusGetName(NVCVStatus status)
{
#define NAMED(constant) [constant] = #constant
    static const char *const names[] = {
        NAMED(NVCV_SUCCESS),
        NAMED(NVCV_ERROR_NOT_IMPLEMENTED),
        NAMED(NVCV_ERROR_INVALID_ARGUMENT),
        NAMED(NVCV_ERROR_INVALID_IMAGE_FORMAT),
        NAMED(NVCV_ERROR_INVALID_OPERATION),
        NAMED(NVCV_ERROR_DEVICE),
        NAMED(NVCV_ERROR_NOT_READY),
        NAMED(NVCV_ERROR_OUT_OF_MEMORY),
        NAMED(NVCV_ERROR_INTERNAL),
        NAMED(NVCV_ERROR_NOT_COMPATIBLE),
        NAMED(NVCV_ERROR_OVERFLOW),
        NAMED(NVCV_ERROR_UNDERFLOW),
    };
#undef NAMED
    return (size_t)status < sizeof names / sizeof *names ? names[status] : "an unknown status";
}

void nvcvSetThreadStatus(NVCVStatus status, const char *format, ...)
{
    latest.status = status;
    latest.message[0] = '\0';
    if (!format)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(latest.message, sizeof latest.message, format, arguments);
    va_end(arguments);
}

NVCVStatus nvcvPeekAtLastError(void)
{
    return latest.status;
}

NVCVStatus nvcvPeekAtLastErrorMessage(char *message, int32_t room)
{
    if (message && room > 0)
        snprintf(message, (size_t)room, "%s",
                 latest.status == NVCV_SUCCESS ? "success" : latest.message);
    return latest.status;
}

NVCVStatus nvcvGetLastError(void)
{
    return nvcvGetLastErrorMessage(NULL, 0);
}

NVCVStatus nvcvGetLastErrorMessage(char *message, int32_t room)
{
    const NVCVStatus status = nvcvPeekAtLastErrorMessage(message, room);
    latest.status = NVCV_SUCCESS;
    return status;
}

static NVCVStatus counterpart_of(pcell_status failure)
{
    switch (failure) {
    case PCELL_ERROR_ARGUMENT:
        return NVCV_ERROR_INVALID_ARGUMENT;
    case PCELL_ERROR_MEMORY:
        return NVCV_ERROR_OUT_OF_MEMORY;
    case PCELL_ERROR_DEVICE:
        return NVCV_ERROR_DEVICE;
    default:
        return NVCV_ERROR_INTERNAL;
    }
}

NVCVStatus status_from(pcell_status status)
{
    if (status == PCELL_OK)
        return NVCV_SUCCESS;
    return NVCV_FAIL(counterpart_of(status), "%s", pcell_last_error());
}

void *allocate_zeroed(size_t count, size_t item_bytes)
{
    void *items = calloc(count > 0 ? count : 1, item_bytes);
    if (!items)
        nvcvSetThreadStatus(NVCV_ERROR_OUT_OF_MEMORY, "no memory for %zu items of %zu bytes", count,
                            item_bytes);
    return items;
}
