#include "formats/text/headings.h"

#include "formats/text/names.h"
#include "formats/text/number.h"
#include "formats/text/separator.h"

/* In fewer columns, 0, 1, 2 and so on may well be data. */
enum { FEWEST_NUMBERED_COLUMNS = 3, SURELY_NUMBERED_COLUMNS = 16 };

/* The cells that are numbers, or stand where numbers should. */
static size_t values_in(struct tally tally)
{
    return tally.filled - tally.texts;
}

static struct tally fullest_row(const struct sheet *sheet)
{
    struct tally fullest = {0};
    for (size_t i = 0; i < sheet->sample.count; i++) {
        const struct sample_line *line = &sheet->sample.lines[i];
        if (line->is_comment)
            continue;
        const struct tally tally = line_tally(line->text, sheet->separator);
        if (values_in(tally) > values_in(fullest))
            fullest = tally;
    }
    return fullest;
}

static enum cell_kind first_cell_kind(struct span line, char separator)
{
    struct span cell = {line.start, 0};
    span_next_cell(&line, separator, &cell);
    return cell_kind(cell);
}

static bool holds_only_numbers(struct span line, char separator)
{
    const struct tally tally = line_tally(line, separator);
    return tally.numbers == tally.filled;
}

/* A damaged row must count as a row and be refused, not be passed over as a title. */
static bool resembles_row(const struct sheet *sheet, struct span line, struct tally fullest)
{
    const struct tally tally = line_tally(line, sheet->separator);
    const size_t values = values_in(tally);
    if (values == 0)
        return false;
    if (holds_only_numbers(line, sheet->separator) || holds_only_numbers(line, SEPARATOR_BLANKS) ||
        holds_only_numbers(line, separator_of_names(line)))
        return true;

    const bool may_be_prose = sheet->separator == SEPARATOR_BLANKS &&
                              first_cell_kind(line, sheet->separator) == CELL_TEXT;
    if (tally.numbers >= 3 || 2 * (may_be_prose ? tally.numbers : values) >= values_in(fullest))
        return true;
    return tally.numbers > 0 && tally.width == fullest.width && !may_be_prose;
}

static bool is_count(const struct sheet *sheet, struct span line, enum lone_number lone_number)
{
    uint64_t count = 0;
    return lone_number == LONE_NUMBER_IS_COUNT && line_is_count(line, sheet->separator, &count);
}

/* The line after a header that names the axes, or 0. Above such a header even lines full of
 * numbers, such as "Origin,10,20,30", are headings, if they start with a word. */
static size_t after_named_axes(const struct sheet *sheet, struct tally fullest)
{
    for (size_t i = 0; i < sheet->sample.count; i++) {
        const struct span text = sheet->sample.lines[i].text;
        if (sheet->sample.lines[i].is_comment || is_count(sheet, text, LONE_NUMBER_IS_COUNT))
            continue;
        const struct tally tally = line_tally(text, sheet->separator);
        const bool is_row = resembles_row(sheet, text, fullest);
        if (is_row && (first_cell_kind(text, sheet->separator) == CELL_NUMBER || tally.texts == 0))
            return 0;

        /* Some names may be numbers, such as wavelengths; but N, E and H may be a row's codes. */
        const struct axes axes = names_find_axes(names_in_line(text, sheet->separator));
        if (axes.named == 3 && (tally.numbers == 0 || axes.of[0].naming != NAMED_BY_INITIAL))
            return i + 1;
    }
    return 0;
}

/* pandas heads unnamed columns ",0,1,2" when it writes its index. */
static bool is_numbered_header(struct span line, char separator)
{
    struct span corner;
    return span_next_cell(&line, separator, &corner) && line.length > 0 &&
           name_labels_rows(corner) && line_counts_columns(line, separator);
}

size_t headings_count(const struct sheet *sheet, enum lone_number lone_number)
{
    const struct tally fullest = fullest_row(sheet);
    const size_t after_header = after_named_axes(sheet, fullest);
    size_t count = after_header;
    for (; count < sheet->sample.count; count++) {
        const struct span text = sheet->sample.lines[count].text;
        if (sheet->sample.lines[count].is_comment || is_count(sheet, text, lone_number))
            continue;

        /* Only a row of units may come between a header and the rows. */
        if (after_header > 0 && line_tally(text, sheet->separator).numbers > 0)
            break;
        if (resembles_row(sheet, text, fullest) && !is_numbered_header(text, sheet->separator))
            break;
    }
    return count;
}

/* Of several, such as group names, names and units, it is the first with the fewest gaps. */
const struct sample_line *headings_find_header(const struct sheet *sheet)
{
    const struct sample_line *header = NULL;
    size_t most_filled = 0;
    for (size_t i = 0; i < sheet->headings; i++) {
        const struct sample_line *line = &sheet->sample.lines[i];
        const struct name_line names = names_in_line(line->text, sheet->separator);
        const size_t filled = line_tally(line->text, names.separator).filled;
        if (!line->is_comment && sheet_fits_names(sheet, names_count(names)) &&
            filled > most_filled) {
            header = line;
            most_filled = filled;
        }
    }
    return header;
}

static size_t count_whole_numbers(struct span line, char separator)
{
    size_t count = 0;
    struct span cell;
    uint64_t number = 0;
    while (span_next_cell(&line, separator, &cell))
        count += number_parse_count(cell, &number);
    return count;
}

static pcell_status check_first_row(const struct sheet *sheet)
{
    const struct sample_line *first = &sheet->sample.lines[sheet->headings];
    if (sheet->width < FEWEST_NUMBERED_COLUMNS || sheet->headings + 1 == sheet->sample.count ||
        !line_counts_columns(first->text, sheet->separator))
        return PCELL_OK;
    const bool may_be_data = sheet->separator == SEPARATOR_BLANKS ||
                             count_whole_numbers(first[1].text, sheet->separator) > 0;
    if (may_be_data && sheet->width < SURELY_NUMBERED_COLUMNS)
        return PCELL_OK;
    return FAIL_AT_SAMPLE(sheet, first,
                          "it counts the columns, as a header from pandas does; start it with # "
                          "if it is one, or write its 0 as 0.0 if it is a row");
}

/* A header that is too narrow is the one sign of decimal commas between commas. */
static pcell_status check_last_heading(const struct sheet *sheet)
{
    const struct sample_line *first = &sheet->sample.lines[sheet->headings];
    const struct sample_line *last = first - 1;
    if (last->is_comment || last->number + 1 < first->number ||
        sheet->separator == SEPARATOR_BLANKS)
        return PCELL_OK;
    const size_t cells = span_count_cells(last->text, sheet->separator);
    const bool may_have_decimal_commas =
        sheet->separator == ',' && sheet->width == 2 * cells && !span_contains(first->text, '.');
    if (line_tally(last->text, sheet->separator).filled == 1 && !may_have_decimal_commas)
        return PCELL_OK;
    return FAIL_AT_SAMPLE(sheet, last,
                          "'%s' does not name the %zu values of the next line%s; start it with # "
                          "if it is a title",
                          span_excerpt(last->text).text, sheet->width,
                          may_have_decimal_commas ? ", which may have decimal commas" : "");
}

pcell_status headings_check_no_header(const struct sheet *sheet)
{
    if (sheet->headings > 0)
        TRY(check_last_heading(sheet));
    return check_first_row(sheet);
}
