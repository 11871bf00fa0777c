#include "compiler/text.h"

#include "support/error.h"
#include "support/memory.h"
#include "support/plain_locale.h"

#include <float.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool make_room(struct text *text, size_t more)
{
    if (text->length + more < text->room)
        return true;
    const size_t room = 2 * (text->length + more + 1);
    char *grown = memory_resize(text->at, room, 1);
    if (!grown)
        return false;
    text->at = grown;
    text->room = room;
    return true;
}

void text_print(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    text->has_failed = text->has_failed || !make_room(text, length);
    if (text->has_failed)
        return;

    va_start(arguments, format);
    vsnprintf(text->at + text->length, length + 1, format, arguments);
    va_end(arguments);
    text->length += length;
}

static bool reads_as(const char *digits, double value, bool in_float)
{
    return in_float ? strtof(digits, NULL) == value : strtod(digits, NULL) == value;
}

void text_literal(struct text *text, double value, bool in_float)
{
    locale_t own = plain_locale_enter();
    if (!own) {
        text->has_failed = true;
        return;
    }
    char digits[32];
    for (int count = in_float ? FLT_DIG : DBL_DIG; count <= DBL_DECIMAL_DIG; count++) {
        snprintf(digits, sizeof digits, "%.*g", count, value);
        if (reads_as(digits, value, in_float))
            break;
    }
    plain_locale_leave(own);
    text_print(text, "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", in_float ? "F" : "");
}

pcell_status text_take(struct text *text, char **characters)
{
    *characters = text->has_failed ? NULL : text->at;
    if (*characters)
        return PCELL_OK;
    memory_free(text->at);
    return FAIL(PCELL_ERROR_MEMORY, "there is not enough memory for the generated code");
}
