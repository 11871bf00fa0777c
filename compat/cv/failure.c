#include "compat/cv/failure.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

static _Thread_local char cause[CAUSE_BYTES];

void failure_describe(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
}

CVStatus failure_from(pcell_status status)
{
    if (status == PCELL_OK)
        return CV_StsOk;
    failure_describe("%s", pcell_last_error());
    if (status == PCELL_ERROR_ARGUMENT)
        return CV_StsBadArg;
    return status == PCELL_ERROR_MEMORY ? CV_StsNoMem : CV_StsError;
}

void *allocate_items(size_t count, size_t item_bytes)
{
    size_t bytes = 0;
    const bool is_too_many = __builtin_mul_overflow(count, item_bytes, &bytes);
    void *items = is_too_many ? NULL : malloc(MAX(bytes, 1));
    if (!items)
        failure_describe("out of memory: cannot allocate %zu items of %zu bytes", count,
                         item_bytes);
    return items;
}

void failure_report(CVStatus status, const char *function)
{
    if (status != CV_StsOk)
        failure_raise(status, function, cause, "libpointcell-cv", 0);
}
