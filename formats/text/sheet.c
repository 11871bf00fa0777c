#include "formats/text/sheet.h"

#include "formats/text/headings.h"
#include "formats/text/lines.h"
#include "formats/text/separator.h"
#include "formats/text/sheet_notation.h"

#include <sys/param.h>

/* Takes up to `most` empty cells off the start of a line, and counts them. */
static size_t take_margin(struct span *line, char separator, size_t most)
{
    size_t count = 0;
    struct span rest = *line;
    struct span cell;
    for (; count < most && span_next_cell(&rest, separator, &cell) && cell.length == 0; count++)
        *line = rest;
    return count;
}

/* A table need not start in a spreadsheet's first column. */
static void find_margin(struct sheet *sheet)
{
    struct line_sample *sample = &sheet->sample;
    sheet->margin = SIZE_MAX;
    for (size_t i = sheet->headings; i < sample->count; i++) {
        struct span text = sample->lines[i].text;
        if (!sample->lines[i].is_comment)
            sheet->margin = take_margin(&text, sheet->separator, sheet->margin);
    }

    /* Under a name, an empty first column is a column all the same. */
    for (size_t i = 0; i < sheet->headings; i++) {
        struct span text = sample->lines[i].text;
        if (!sample->lines[i].is_comment && line_tally(text, sheet->separator).filled > 1)
            sheet->margin = take_margin(&text, sheet->separator, sheet->margin);
    }
    for (size_t i = 0; i < sample->count; i++)
        take_margin(&sample->lines[i].text, sheet->separator, sheet->margin);
}

/* The first row gives the width. A later one may add labels to it, or fill its empty cells. */
static void find_width(struct sheet *sheet)
{
    const struct span first = sheet->sample.lines[sheet->headings].text;
    const struct tally first_tally = line_tally(first, sheet->separator);
    const size_t first_cells = span_count_cells(first, sheet->separator);
    const bool ends_in_separator = first.start[first.length - 1] == sheet->separator;
    sheet->padded_width = first_cells + (ends_in_separator && sheet->separator != SEPARATOR_BLANKS);
    sheet->width = first_tally.width;
    for (size_t i = sheet->headings; i < sheet->sample.count; i++) {
        if (sheet->sample.lines[i].is_comment)
            continue;
        const struct tally tally = line_tally(sheet->sample.lines[i].text, sheet->separator);
        if (tally.width <= sheet->padded_width || tally.numbers <= first_tally.numbers)
            sheet->width = MAX(sheet->width, tally.width);
    }
}

static pcell_status expect_no_rows(const struct sheet *sheet)
{
    struct span row;
    struct input preview = sheet->sample.rest;
    const struct sheet ahead = {.input = &preview, .separator = sheet->separator};
    TRY(sheet_next_row(&ahead, &row));
    if (row.length > 0 || !sheet->input->ended)
        return FAIL_IN_FILE(sheet->input, "its first %zu lines hold no row of numbers",
                            sheet->sample.rest.line);
    input_consume(sheet->input, sheet->input->waiting.length);
    return PCELL_OK;
}

static void skip_headings(const struct sheet *sheet)
{
    const struct sample_line *first = &sheet->sample.lines[sheet->headings];
    struct input *input = sheet->input;
    input_consume(input, (size_t)(first->text.start - input->waiting.start));
    input->line = first->number - 1;
}

pcell_status sheet_open(struct sheet *sheet, struct input *input, enum lone_number lone_number)
{
    *sheet = (struct sheet){.input = input, .notation.decimal_mark = '.'};
    TRY(sample_take(input, &sheet->sample));
    sheet->separator = separator_of_rows(&sheet->sample);
    sheet->headings = headings_count(sheet, lone_number);
    if (!sheet_has_rows(sheet))
        return expect_no_rows(sheet);

    skip_headings(sheet);
    find_margin(sheet);
    find_width(sheet);
    return sheet_settle_notation(sheet);
}

void sheet_survey_columns(const struct sheet *sheet, unsigned *kinds, size_t count)
{
    for (size_t i = sheet->headings; i < sheet->sample.count; i++) {
        struct span rest = sheet->sample.lines[i].text;
        if (sheet->sample.lines[i].is_comment)
            continue;
        struct span cell;
        for (size_t column = 0; column < count && span_next_cell(&rest, sheet->separator, &cell);
             column++)
            kinds[column] |= 1U << cell_kind(cell);
    }
}

/* Takes the margin off a line, and any remark. Nothing is left of a comment or an empty row. */
static pcell_status find_row(const struct sheet *sheet, struct span line, struct span *row)
{
    const struct row_names *names = &sheet->sample.row_names;
    struct span cells = line;
    struct span comment;
    take_margin(&cells, sheet->separator, sheet->margin);
    *row = (struct span){line.start, 0};
    if (line_is_empty_row(cells))
        return PCELL_OK;
    if (line_is_comment(cells, &comment)) {
        const enum hash_meaning meaning = row_names_judge(names, line);
        if (meaning == HASH_STARTS_COMMENT)
            return PCELL_OK;
        if (meaning == HASH_IS_AMBIGUOUS)
            return FAIL_AT_LINE(sheet->input,
                                "'%s' may be a comment, or a row whose name starts with #; put a "
                                "blank after the #, or the name in quotes",
                                span_excerpt(cells).text);
    }
    *row = row_names_cut_remark(names, cells);
    return PCELL_OK;
}

pcell_status sheet_next_row(const struct sheet *sheet, struct span *row)
{
    struct span line;
    do {
        TRY(text_line(sheet->input, &line));
        TRY(find_row(sheet, line, row));
    } while (row->length == 0 && line.length > 0);
    return PCELL_OK;
}
