#include "formats/span.h"

#include <string.h>

struct span span_of(const char *text)
{
    return (struct span){text, strlen(text)};
}

static struct span without_leading_blanks(struct span text)
{
    while (text.length > 0 && is_blank(text.start[0]))
        text = span_after(text, 1);
    return text;
}

struct span span_trim(struct span text)
{
    while (text.length > 0) {
        const char last = text.start[text.length - 1];
        if (!is_blank(last) && last != '\r')
            break;
        text.length--;
    }
    return without_leading_blanks(text);
}

static int lower_case(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool span_is(struct span text, const char *word)
{
    if (text.length != strlen(word))
        return false;
    for (size_t i = 0; i < text.length; i++) {
        if (lower_case(text.start[i]) != lower_case(word[i]))
            return false;
    }
    return true;
}

bool span_ends_with(struct span text, const char *ending)
{
    const size_t length = strlen(ending);
    return text.length >= length && span_is(span_after(text, text.length - length), ending);
}

bool span_equals(struct span first, struct span second)
{
    return first.length == second.length && memcmp(first.start, second.start, first.length) == 0;
}

bool span_starts_with(struct span text, const char *prefix)
{
    const size_t length = strlen(prefix);
    return text.length >= length && memcmp(text.start, prefix, length) == 0;
}

bool span_contains(struct span text, char letter)
{
    return memchr(text.start, letter, text.length) != NULL;
}

struct span span_next_word(struct span *rest)
{
    const struct span text = without_leading_blanks(*rest);
    size_t length = 0;
    while (length < text.length && !is_blank(text.start[length]))
        length++;
    *rest = span_after(text, length);
    return (struct span){text.start, length};
}

bool span_is_among(struct span word, const char *words)
{
    for (struct span rest = span_of(words); rest.length > 0;) {
        if (span_equals(span_next_word(&rest), word))
            return true;
    }
    return false;
}

/* A separator between quotes belongs to the cell. */
static struct span after_quoted_part(struct span text)
{
    const char *closing =
        text.start[0] == '"' ? memchr(text.start + 1, '"', text.length - 1) : NULL;
    return closing ? span_after(text, (size_t)(closing - text.start)) : text;
}

static struct span next_delimited(struct span *rest, char separator)
{
    const struct span unquoted = after_quoted_part(*rest);
    const char *end = memchr(unquoted.start, separator, unquoted.length);
    const struct span cell = {rest->start, end ? (size_t)(end - rest->start) : rest->length};
    *rest = span_after(*rest, end ? cell.length + 1 : cell.length);
    return span_trim(cell);
}

bool span_next_cell(struct span *rest, char separator, struct span *cell)
{
    *rest = without_leading_blanks(*rest);
    if (rest->length == 0)
        return false;
    *cell = separator == SEPARATOR_BLANKS ? span_next_word(rest) : next_delimited(rest, separator);
    if (cell->length >= 2 && cell->start[0] == '"' && cell->start[cell->length - 1] == '"')
        *cell = (struct span){cell->start + 1, cell->length - 2};
    return true;
}

size_t span_count_cells(struct span line, char separator)
{
    size_t count = 0;
    struct span cell;
    while (span_next_cell(&line, separator, &cell))
        count++;
    return count;
}

struct excerpt span_excerpt(struct span text)
{
    static const char ellipsis[] = "...";
    struct excerpt excerpt = {{0}};
    const size_t room = sizeof excerpt.text - sizeof ellipsis;
    for (size_t i = 0; i < text.length && i < room; i++) {
        const char letter = text.start[i];
        excerpt.text[i] = '?';
        if (letter == '\t' || (letter >= ' ' && letter <= '~'))
            excerpt.text[i] = letter;
    }
    if (text.length > room)
        memcpy(excerpt.text + room, ellipsis, sizeof ellipsis);
    return excerpt;
}
