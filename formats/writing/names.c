#include "formats/writing/names.h"

#include "support/utf8.h"

#include <string.h>

/* The bytes of the letter that `text` starts with, or 0 if it is not allowed. */
static size_t allowed_bytes(const char *text, enum naming naming)
{
    const unsigned char first = (unsigned char)*text;
    if (first > ' ' && first <= '~')
        return 1;
    if (naming == NAMES_AS_WORDS || first < ' ' || first == '\x7F')
        return 0;
    return utf8_letter_bytes(text);
}

void name_copy(char copy[NAME_BYTES], const char *name, enum naming naming)
{
    size_t length = 0;
    while (name[length] && length < LONGEST_NAME) {
        const size_t bytes = allowed_bytes(name + length, naming);
        if (bytes == 0) {
            copy[length++] = '_';
        } else {
            memcpy(copy + length, name + length, bytes);
            length += bytes;
        }
    }
    copy[length] = '\0';
}
