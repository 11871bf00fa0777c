#include "formats/npy/literal.h"

#include "formats/text/number.h"

#include <string.h>

bool literal_take(struct span *rest, const char *word)
{
    *rest = span_trim(*rest);
    if (!span_starts_with(*rest, word))
        return false;
    *rest = span_after(*rest, strlen(word));
    return true;
}

/* Takes all up to a closing mark that has no backslash before it, and then the mark. */
static bool take_until(struct span *rest, char mark, struct span *inside)
{
    size_t length = 0;
    while (length < rest->length && rest->start[length] != mark)
        length += rest->start[length] == '\\' ? 2 : 1;
    if (length >= rest->length)
        return false;
    *inside = (struct span){rest->start, length};
    *rest = span_after(*rest, length + 1);
    return true;
}

bool literal_take_string(struct span *rest, struct span *text)
{
    if (literal_take(rest, "'"))
        return take_until(rest, '\'', text);
    return literal_take(rest, "\"") && take_until(rest, '"', text);
}

/* Python 2 ends a long integer with L. */
static bool take_count(struct span *rest, uint64_t *count)
{
    *rest = span_trim(*rest);
    struct span digits = {rest->start, 0};
    while (digits.length < rest->length && is_digit(rest->start[digits.length]))
        digits.length++;
    if (!number_parse_count(digits, count))
        return false;
    *rest = span_after(*rest, digits.length);
    literal_take(rest, "L");
    return true;
}

pcell_status literal_take_shape(const struct input *input, struct span *rest,
                                struct npy_shape *shape)
{
    struct span inside;
    if (!literal_take(rest, "(") || !take_until(rest, ')', &inside))
        return fail_malformed(input, *rest);
    *shape = (struct npy_shape){.text = span_excerpt(inside)};
    for (; span_trim(inside).length > 0; shape->axes++) {
        uint64_t extent = 0;
        if (!take_count(&inside, &extent))
            return fail_malformed(input, inside);
        if (shape->axes < MOST_AXES)
            shape->extents[shape->axes] = extent;
        literal_take(&inside, ",");
    }
    return PCELL_OK;
}
