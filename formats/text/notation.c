#include "formats/text/notation.h"

#include "formats/text/decimal.h"
#include "formats/text/number.h"

#define TYPOGRAPHIC_MINUS "\xE2\x88\x92"

/* A number rewritten as number_parse() wants it. */
struct plain_number {
    char text[LONGEST_NUMBER];
    size_t length;
    size_t group_marks; /* The dots or commas that were dropped. */
    bool has_decimal_mark;
};

static char other_mark(char mark)
{
    return mark == '.' ? ',' : '.';
}

static size_t count_digits(struct span text)
{
    size_t count = 0;
    while (count < text.length && is_digit(text.start[count]))
        count++;
    return count;
}

/* The bytes of what stands between two groups of thousands, or 0 if `text` starts otherwise. */
static size_t gap_length(struct span text, char group_mark)
{
    /* Apostrophes, and no-break and thin spaces, in UTF-8 and in Windows' code pages. */
    static const char *const gaps[] = {"'",    "\xE2\x80\x99", "\xC2\xA0",
                                       "\xA0", "\xE2\x80\xAF", "\xE2\x80\x89"};
    if (text.length == 0)
        return 0;
    for (size_t i = 0; i < sizeof gaps / sizeof gaps[0]; i++) {
        if (text.start[0] == gaps[i][0] && span_starts_with(text, gaps[i]))
            return strlen(gaps[i]);
    }
    return text.start[0] == group_mark;
}

static void copy_letters(struct plain_number *plain, struct span *rest, size_t count)
{
    memcpy(plain->text + plain->length, rest->start, count);
    plain->length += count;
    *rest = span_after(*rest, count);
}

static void copy_sign(struct plain_number *plain, struct span *rest)
{
    if (span_starts_with(*rest, TYPOGRAPHIC_MINUS)) {
        plain->text[plain->length++] = '-';
        *rest = span_after(*rest, strlen(TYPOGRAPHIC_MINUS));
    } else if (rest->start[0] == '-' || rest->start[0] == '+') {
        copy_letters(plain, rest, 1);
    }
}

static void copy_whole_part(struct plain_number *plain, struct span *rest, char group_mark)
{
    const size_t leading = count_digits(*rest);
    const bool may_be_grouped = leading >= 1 && leading <= 3 && rest->start[0] != '0';
    copy_letters(plain, rest, leading);
    while (may_be_grouped) {
        const size_t gap = gap_length(*rest, group_mark);
        if (gap == 0 || count_digits(span_after(*rest, gap)) != 3)
            return;
        plain->group_marks += rest->start[0] == group_mark;
        *rest = span_after(*rest, gap);
        copy_letters(plain, rest, 3);
    }
}

static bool parse_with_mark(struct span cell, char mark, struct plain_number *plain, double *value)
{
    /* In "1, 2" the comma parts two numbers. */
    if (cell.length == 0 || cell.length > LONGEST_NUMBER || cell.start[cell.length - 1] == ',')
        return false;
    plain->length = plain->group_marks = 0;
    copy_sign(plain, &cell);
    copy_whole_part(plain, &cell, other_mark(mark));
    if (span_contains(cell, other_mark(mark)))
        return false;

    const size_t whole_length = plain->length;
    plain->has_decimal_mark = cell.length > 0 && cell.start[0] == mark;
    if (plain->group_marks > 0 && cell.length > 0 && !plain->has_decimal_mark)
        return false;
    copy_letters(plain, &cell, cell.length);
    if (plain->has_decimal_mark)
        plain->text[whole_length] = '.';
    return number_parse((struct span){plain->text, plain->length}, value);
}

bool notation_parse(struct notation notation, struct span cell, double *value)
{
    struct plain_number plain;
    if (!parse_with_mark(cell, notation.decimal_mark, &plain, value))
        return false;

    /* Where nothing else is grouped, a lone 1,234 may be a slip for 1.234. */
    return notation.groups_thousands || plain.group_marks != 1 || plain.has_decimal_mark;
}

bool notation_any_fits(struct span cell)
{
    struct plain_number plain;
    double value = 0;
    return parse_with_mark(cell, '.', &plain, &value) || parse_with_mark(cell, ',', &plain, &value);
}

void notation_note(struct notation_clues *clues, struct span cell)
{
    struct plain_number with_dot;
    struct plain_number with_comma;
    double value = 0;
    const bool dot_fits = parse_with_mark(cell, '.', &with_dot, &value);
    const bool comma_fits = parse_with_mark(cell, ',', &with_comma, &value);
    if (dot_fits && comma_fits) {
        clues->has_doubtful_comma |= with_comma.has_decimal_mark;
        clues->has_doubtful_dot |= with_dot.has_decimal_mark;
    }
    if (dot_fits == comma_fits)
        return;

    const char mark = dot_fits ? '.' : ',';
    if (!clues->proven.decimal_mark)
        clues->proven.decimal_mark = mark;
    if (mark == clues->proven.decimal_mark)
        clues->proven.groups_thousands |= (dot_fits ? &with_dot : &with_comma)->group_marks > 0;
}
