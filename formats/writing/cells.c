#include "formats/writing/cells.h"

#include "formats/span.h"

#include <string.h>

/* A spreadsheet that splits at another separator than ours starts cells inside ours too. */
bool cell_would_start_formula(const char *cell, size_t length, char next)
{
    if (!strchr("=+-@", next))
        return false;
    while (length > 0 && strchr(" \"", cell[length - 1]))
        length--;
    return length == 0 || strchr(",;\t\r\n", cell[length - 1]);
}

/* Without quotes, a comment's marker might cut the row short, and an empty word would vanish. */
static bool needs_quotes(const char *text, char separator)
{
    return strpbrk(text, CELL_PUNCTUATION "\t\r\n#") || strstr(text, "//") ||
           (!text[0] && separator == SEPARATOR_BLANKS);
}

/* Codes such as -A12 are common, and a formula that can call nothing does no harm. */
static bool is_harmless_sign(char letter, bool may_call)
{
    return (letter == '+' || letter == '-') && !may_call;
}

char *cell_print(char *cell, const char *text, char separator)
{
    const bool is_quoted = needs_quotes(text, separator);
    const bool may_call = strpbrk(text, "(|!") != NULL;
    size_t length = 0;
    if (is_quoted)
        cell[length++] = '"';
    for (; *text; text++) {
        if (*text == '"')
            cell[length++] = '"';
        else if (cell_would_start_formula(cell, length, *text) &&
                 !is_harmless_sign(*text, may_call))
            cell[length++] = '\'';
        cell[length++] = *text;

        /* Between blanks, no reader lets a cell run over lines. */
        if (is_line_end(*text) && separator == SEPARATOR_BLANKS)
            cell[length - 1] = ' ';
    }
    if (is_quoted)
        cell[length++] = '"';
    return cell + length;
}
