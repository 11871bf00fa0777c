#include "batch/text.h"

#include "support/memory.h"

#include <stdarg.h>
#include <stdio.h>

char *text_of(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const size_t bytes = (size_t)vsnprintf(NULL, 0, format, values) + 1;
    va_end(values);
    char *text = memory_zeroed(bytes, 1);
    va_start(values, format);
    if (text)
        vsnprintf(text, bytes, format, values);
    va_end(values);
    return text;
}
