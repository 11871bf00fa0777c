#include "formats/writing/names.h"

#include "formats/text/cells.h"
#include "formats/writing/cells.h"
#include "support/utf8.h"

#include <string.h>

/* The bytes of the letter that `text` starts with, or 0 if it is not allowed. */
static size_t allowed_bytes(const char *text, enum naming naming)
{
    const unsigned char first = (unsigned char)*text;
    if (first < ' ' || first == '\x7F')
        return 0;
    if (naming == NAMES_AS_WORDS && (first == ' ' || first > '~'))
        return 0;
    if (naming == NAMES_AS_PLAIN_CELLS && strchr(CELL_PUNCTUATION, first))
        return 0;
    return utf8_letter_bytes(text);
}

void name_copy(char copy[NAME_BYTES], const char *name, enum naming naming)
{
    const bool is_cell = naming == NAMES_AS_CELLS || naming == NAMES_AS_PLAIN_CELLS;
    size_t length = 0;
    /* A header with a number in it would pass for a row. */
    if (is_cell && cell_kind(span_trim(span_of(name))) == CELL_NUMBER)
        copy[length++] = '_';
    while (*name && length < LONGEST_NAME) {
        if (is_cell && cell_would_start_formula(copy, length, *name))
            copy[length++] = '\'';
        const size_t bytes = allowed_bytes(name, naming);
        if (bytes == 0) {
            copy[length++] = '_';
            name++;
        } else {
            memcpy(copy + length, name, bytes);
            length += bytes;
            name += bytes;
        }
    }
    copy[length] = '\0';
}
