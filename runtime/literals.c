#include "runtime/literals.h"

#include "support/memory.h"

#include <stdbool.h>
#include <string.h>

#define BLANKS " \t\r\n"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

static const char MARK[] = " PCELL_LITERAL";

static bool follows_word(const char *text, const char *place, const char *word)
{
    const size_t length = strlen(word);
    if ((size_t)(place - text) < length)
        return false;
    const char *start = place - length;
    const bool is_whole_word = start == text || !strchr(NAME_CHARACTERS, start[-1]);
    return is_whole_word && memcmp(start, word, length) == 0;
}

/* This tells a literal from `if (done) {` and `int count(void) {`. */
static bool expects_value(const char *text, const char *place)
{
    while (place > text && strchr(BLANKS, place[-1]))
        place--;
    return place > text && (strchr("({,=?:", place[-1]) || follows_word(text, place, "return"));
}

static bool starts_literal(const char *text, const char *place)
{
    if (*place != '(')
        return false;
    const char *type_end = place + 1 + strspn(place + 1, NAME_CHARACTERS BLANKS);
    if (*type_end != ')')
        return false;
    const char *next = type_end + 1 + strspn(type_end + 1, BLANKS);
    return *next == '{' && expects_value(text, place);
}

char *literals_mark(const char *text)
{
    size_t count = 0;
    for (const char *place = text; *place; place++)
        count += starts_literal(text, place);
    char *marked = memory_zeroed(strlen(text) + count * strlen(MARK) + 1, 1);
    if (!marked)
        return NULL;

    char *end = marked;
    for (const char *place = text; *place; place++) {
        if (starts_literal(text, place))
            end = stpcpy(end, MARK);
        *end++ = *place;
    }
    return marked;
}
