#include "formats/text/sheet_notation.h"

#include "formats/text/text_row.h"

#include <math.h>

enum { SURVEYED_COLUMNS = 256 };

enum heard_cells { CELLS_WITHOUT_QUOTES, CELLS_IN_QUOTES, ALL_CELLS };

/* A code such as 1,5 among names says nothing about the numbers. `kinds` is each column's. */
static void note_notation(struct notation_clues *clues, struct span row, char separator,
                          const unsigned kinds[SURVEYED_COLUMNS], enum heard_cells heard)
{
    struct span rest = row;
    struct span cell;
    for (size_t column = 0; span_next_cell(&rest, separator, &cell); column++) {
        const bool is_among_names = column < SURVEYED_COLUMNS && (kinds[column] & 1U << CELL_TEXT);
        const enum heard_cells own =
            cell_was_quoted(row, cell) ? CELLS_IN_QUOTES : CELLS_WITHOUT_QUOTES;
        if (!is_among_names && (heard == ALL_CELLS || heard == own))
            notation_note(clues, cell);
    }
}

static void note_sample(const struct sheet *sheet, struct notation_clues *clues,
                        const unsigned kinds[SURVEYED_COLUMNS], enum heard_cells heard)
{
    for (size_t i = sheet->headings; i < sheet->sample.count; i++) {
        if (!sheet->sample.lines[i].is_comment)
            note_notation(clues, sheet->sample.lines[i].text, sheet->separator, kinds, heard);
    }
}

/* Where the sample leaves a decimal comma possible but unproven, the rest of the preview may tell.
 */
static void look_further(const struct sheet *sheet, struct notation_clues *clues,
                         const unsigned kinds[SURVEYED_COLUMNS])
{
    struct input preview = sheet->sample.rest;
    struct sheet ahead = {.input = &preview, .separator = sheet->separator};
    if (!span_contains(preview.waiting, sheet->separator == ',' ? '"' : ','))
        return;
    struct span row;
    while (!clues->proven.decimal_mark && sheet_next_row(&ahead, &row) == PCELL_OK &&
           row.length > 0)
        note_notation(clues, row, sheet->separator, kinds, ALL_CELLS);
}

static struct notation find_notation(const struct sheet *sheet)
{
    struct notation_clues clues = {0};
    unsigned kinds[SURVEYED_COLUMNS] = {0};
    sheet_survey_columns(sheet, kinds, SURVEYED_COLUMNS);

    /* A number in quotes may be a note, such as "1,5", so the others speak first. */
    note_sample(sheet, &clues, kinds, CELLS_WITHOUT_QUOTES);
    note_sample(sheet, &clues, kinds, CELLS_IN_QUOTES);
    look_further(sheet, &clues, kinds);
    if (clues.proven.decimal_mark)
        return clues.proven;

    /* Spreadsheets separate with semicolons exactly where the comma is the decimal mark. */
    const bool has_decimal_commas =
        sheet->separator == ';' && clues.has_doubtful_comma && !clues.has_doubtful_dot;
    return (struct notation){.decimal_mark = has_decimal_commas ? ',' : '.'};
}

/* "1,5, 2,5, 3,5" is three numbers or six. */
static bool has_commas_in_two_roles(struct span row)
{
    size_t words = 0;
    size_t pairs = 0;
    for (struct span word; span_next_cell(&row, SEPARATOR_BLANKS, &word); words++) {
        const struct tally parts = line_tally(word, ',');
        if (parts.width > 2 || parts.numbers < parts.width || span_contains(word, '.') ||
            span_contains(word, '"'))
            return false;
        pairs += parts.width == 2;
    }
    return words > 1 && pairs > 0;
}

static pcell_status check_commas(const struct sheet *sheet)
{
    for (size_t i = sheet->headings; i < sheet->sample.count && sheet->separator == ','; i++) {
        const struct sample_line *line = &sheet->sample.lines[i];
        if (!line->is_comment && span_contains(line->text, '.'))
            break;
        if (!line->is_comment && has_commas_in_two_roles(line->text))
            return FAIL_AT_SAMPLE(sheet, line,
                                  "'%s' may have decimal commas as well as commas between its "
                                  "values; separate them with semicolons",
                                  span_excerpt(line->text).text);
    }
    return PCELL_OK;
}

pcell_status sheet_settle_notation(struct sheet *sheet)
{
    sheet->notation = find_notation(sheet);
    return check_commas(sheet);
}

pcell_status sheet_fail_number(const struct sheet *sheet, struct span row, struct span cell)
{
    if (!notation_any_fits(cell))
        return text_row_fail_number(sheet->input, row, sheet->separator, cell);

    const bool has_dots = sheet->notation.decimal_mark == '.';
    const struct notation grouped = {sheet->notation.decimal_mark, true};
    double value = 0;
    if (notation_parse(grouped, cell, &value))
        return FAIL_AT_LINE(sheet->input,
                            "'%s' may have a decimal %s or a thousands separator; write all "
                            "numbers as in 1234.5",
                            span_excerpt(cell).text, has_dots ? "comma" : "point");
    return FAIL_AT_LINE(sheet->input, "'%s' has a decimal %s, unlike the numbers before it",
                        span_excerpt(cell).text, has_dots ? "comma" : "point");
}

pcell_status sheet_parse_finite(const struct sheet *sheet, struct span row, struct span cell,
                                double *value)
{
    if (cell_is_gap(cell))
        return FAIL_AT_LINE(sheet->input, "a number is missing in '%s'", span_excerpt(row).text);
    if (!notation_parse(sheet->notation, cell, value))
        return sheet_fail_number(sheet, row, cell);
    if (!isfinite(*value))
        return FAIL_AT_LINE(sheet->input, "'%s' is not finite", span_excerpt(cell).text);
    return PCELL_OK;
}
