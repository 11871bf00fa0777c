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

struct span span_whole_lines(struct span text)
{
    while (text.length > 0 && !is_line_end(text.start[text.length - 1]))
        text.length--;
    return text;
}

static int lower_case(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool equals_in_any_case(struct span first, struct span second)
{
    if (first.length != second.length)
        return false;
    for (size_t i = 0; i < first.length; i++) {
        if (lower_case(first.start[i]) != lower_case(second.start[i]))
            return false;
    }
    return true;
}

bool span_is(struct span text, const char *word)
{
    return equals_in_any_case(text, span_of(word));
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

size_t span_count_letter(struct span text, char letter)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += text.start[i] == letter;
    return count;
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

static bool is_among(struct span word, const char *words, bool (*match)(struct span, struct span))
{
    for (struct span rest = span_of(words); rest.length > 0;) {
        if (match(span_next_word(&rest), word))
            return true;
    }
    return false;
}

bool span_is_among(struct span word, const char *words)
{
    return is_among(word, words, span_equals);
}

bool span_is_any_of(struct span word, const char *words)
{
    return is_among(word, words, equals_in_any_case);
}

size_t span_quoted_length(struct span text)
{
    if (text.length == 0 || text.start[0] != '"')
        return 0;
    for (size_t i = 1; i < text.length; i++) {
        if (text.start[i] != '"')
            continue;
        i++;
        if (i == text.length || text.start[i] != '"')
            return i;
    }
    return 0;
}

size_t undouble_quotes(char *text)
{
    size_t length = 0;
    for (const char *from = text; *from; from++) {
        from += from[0] == '"' && from[1] == '"';
        text[length++] = *from;
    }
    text[length] = '\0';
    return length;
}

static bool separates(char letter, char separator)
{
    return separator == SEPARATOR_BLANKS ? is_blank(letter) : letter == separator;
}

/* A tab that separates is no padding: two in a row have an empty cell between them. */
static struct span without_padding(struct span text, char separator)
{
    while (text.length > 0 && is_blank(text.start[0]) &&
           (text.start[0] == ' ' || separator != '\t'))
        text = span_after(text, 1);
    return text;
}

bool span_next_cell(struct span *rest, char separator, struct span *cell)
{
    const struct span text = without_padding(*rest, separator);
    if (text.length == 0)
        return false;

    /* A separator between quotes belongs to the cell. */
    const size_t quoted = span_quoted_length(text);
    size_t length = quoted;
    while (length < text.length && !separates(text.start[length], separator))
        length++;
    *rest = span_after(text, length < text.length ? length + 1 : length);

    *cell = span_trim((struct span){text.start, length});
    if (quoted > 0 && quoted == cell->length)
        *cell = span_trim((struct span){text.start + 1, quoted - 2});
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
