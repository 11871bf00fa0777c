#include "formats/text/cells.h"

#include "formats/text/notation.h"
#include "formats/text/number.h"

#include <string.h>

static bool starts_with_spreadsheet_error(struct span text)
{
    static const char *const errors[] = {"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",
                                         "#NUM!", "#NAME?",  "#NULL!"};
    for (size_t i = 0; i < sizeof errors / sizeof errors[0]; i++) {
        if (span_starts_with(text, errors[i]))
            return true;
    }
    return false;
}

static bool starts_like_a_number(struct span cell)
{
    while (cell.length > 1 && span_contains(span_of("+-.(\""), cell.start[0]))
        cell = span_after(cell, 1);
    return is_digit(cell.start[0]);
}

enum cell_kind cell_kind(struct span cell)
{
    if (cell.length == 0)
        return CELL_EMPTY;
    if (notation_any_fits(cell))
        return CELL_NUMBER;
    if (starts_like_a_number(cell))
        return CELL_NUMBER_LIKE;
    if (span_is_any_of(cell, "NA N/A null None") || starts_with_spreadsheet_error(cell))
        return CELL_MISSING;
    return CELL_TEXT;
}

bool cell_is_gap(struct span cell)
{
    const enum cell_kind kind = cell_kind(cell);
    return kind == CELL_EMPTY || kind == CELL_MISSING;
}

bool cell_is_integer(struct span cell)
{
    if (span_starts_with(cell, "-") || span_starts_with(cell, "+"))
        cell = span_after(cell, 1);
    for (size_t i = 0; i < cell.length; i++) {
        if (!is_digit(cell.start[i]))
            return false;
    }
    return cell.length > 0;
}

bool cell_labels_summary(struct span cell)
{
    if (cell.length > 0 && cell.start[cell.length - 1] == ':')
        cell.length--;
    return cell.length > 0 && !is_digit(cell.start[cell.length - 1]) &&
           span_is_any_of(cell, "total totals subtotal sum mean average");
}

struct tally line_tally(struct span line, char separator)
{
    struct tally tally = {0};
    struct span cell;
    for (size_t place = 1; span_next_cell(&line, separator, &cell); place++) {
        const enum cell_kind kind = cell_kind(cell);
        if (kind == CELL_EMPTY)
            continue;
        tally.width = place;
        tally.filled++;
        tally.numbers += kind == CELL_NUMBER;
        tally.texts += kind == CELL_TEXT;
    }
    return tally;
}

#define CODE_FENCE "```"

/* Markdown's fences come along when a table is copied from a web page. At most a language's name
 * follows one, so a line with more cells is a row. */
static bool is_code_fence(struct span line)
{
    if (!span_starts_with(line, CODE_FENCE))
        return false;
    const struct span language = span_trim(span_after(line, strlen(CODE_FENCE)));
    for (const char *separator = ",;|\t "; *separator; separator++) {
        if (line_tally(language, *separator).width > 1)
            return false;
    }
    return true;
}

static const char *comment_marker(struct span line)
{
    static const char *const markers[] = {"#", "//"};
    for (size_t i = 0; i < sizeof markers / sizeof markers[0]; i++) {
        if (span_starts_with(line, markers[i]))
            return markers[i];
    }
    return is_code_fence(line) ? CODE_FENCE : NULL;
}

bool line_is_comment(struct span line, struct span *comment)
{
    line = span_trim(line);

    /* A spreadsheet quotes a comment that has a separator in it. */
    if (span_starts_with(line, "\"# "))
        line = span_after(line, 1);

    /* Taking a row that starts with #N/A for a comment would drop it without a word. */
    const char *marker = comment_marker(line);
    if (!marker || starts_with_spreadsheet_error(line))
        return false;
    *comment = span_trim(span_after(line, strlen(marker)));
    return true;
}

static bool starts_with_html_color(struct span text)
{
    const struct span word = span_next_word(&text);
    size_t length = 1;
    while (length < word.length &&
           span_contains(span_of("0123456789abcdefABCDEF"), word.start[length]))
        length++;
    return length == strlen("#rrggbb");
}

/* Whether the text ends inside a cell such as "Lot 5", where a # is part of the label. */
static bool ends_in_label(struct span text)
{
    size_t start = text.length;
    while (start > 0 && !span_contains(span_of(",;|\t"), text.start[start - 1]))
        start--;
    const struct span cell = span_trim(span_after(text, start));
    return start > 0 && cell.length > 0 && !starts_like_a_number(cell);
}

static bool starts_with_remark(struct span text)
{
    struct span remark;
    return !is_blank(text.start[0]) && !is_code_fence(text) && line_is_comment(text, &remark) &&
           !starts_with_html_color(text);
}

struct span line_without_remark(struct span line)
{
    bool is_quoted = false;
    char previous = 0;
    if (!span_contains(line, '#') && !span_contains(line, '/'))
        return line;
    for (size_t i = 0; i < line.length; i++) {
        const struct span before = {line.start, i};
        if (!is_quoted && is_digit(previous) && starts_with_remark(span_after(line, i)))
            return ends_in_label(before) ? line : before;
        is_quoted ^= line.start[i] == '"';
        if (!is_blank(line.start[i]))
            previous = line.start[i];
    }
    return line;
}

bool line_is_empty_row(struct span line)
{
    for (size_t i = 0; i < line.length; i++) {
        if (!span_contains(span_of(",;|\" \t"), line.start[i]))
            return false;
    }
    return true;
}

bool line_is_count(struct span line, char separator, uint64_t *count)
{
    struct span cell;
    return span_next_cell(&line, separator, &cell) && line_is_empty_row(line) &&
           number_parse_count(cell, count);
}

bool line_counts_columns(struct span line, char separator)
{
    struct span cell;
    for (uint64_t column = 0; span_next_cell(&line, separator, &cell); column++) {
        uint64_t number = 0;
        if (!number_parse_count(cell, &number) || number != column)
            return false;
    }
    return true;
}
