#include "formats/writing/names.h"

#include "formats/text/cells.h"
#include "formats/writing/cells.h"
#include "support/utf8.h"

#include <string.h>

/* The bytes of the letter that `text` starts with, or 0 if it is not allowed. */
static size_t allowed_bytes(const char *text, enum name_form naming)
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

/* A header with a number in it would pass for a row, and blanks alone for no name. Between blanks,
 * a bracket would start the unit of the name before. */
static bool would_not_count_as_name(const char *name, enum name_form naming)
{
    const enum cell_kind kind = cell_kind(span_trim(span_of(name)));
    if (naming == NAMES_AS_PLAIN_CELLS)
        return kind == CELL_NUMBER || name[0] == '(' || name[0] == '[';
    return kind == CELL_NUMBER || (kind == CELL_EMPTY && name[0] == ' ');
}

void name_copy(char copy[NAME_BYTES], const char *name, enum name_form naming)
{
    const bool is_cell = naming == NAMES_AS_CELLS || naming == NAMES_AS_PLAIN_CELLS;
    size_t length = 0;
    if (is_cell && would_not_count_as_name(name, naming))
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
