#include "formats/text/sheet_row.h"

#include "formats/text/sheet_notation.h"
#include "formats/text/text_row.h"
#include "formats/text_pool.h"

#include <math.h>
#include <string.h>

/* With its label in a column of names, such a row would pass for one more of the others. */
static pcell_status check_not_summary(const struct sheet *sheet, struct span row)
{
    struct span label = {row.start, 0};
    span_next_cell(&row, sheet->separator, &label);
    if (!cell_labels_summary(label))
        return PCELL_OK;
    return FAIL_AT_LINE(sheet->input,
                        "'%s' seems to sum up the other rows; delete the line, or start it with #",
                        span_excerpt(label).text);
}

/* Labels at the end may be left off, and between blanks the last may be several words. */
static bool has_right_width(const struct sheet *sheet, struct span row,
                            const struct columns *columns)
{
    const char separator = sheet->separator;
    size_t cells = 0;
    struct span rest = row;
    struct span cell;
    while (cells < columns->count && span_next_cell(&rest, separator, &cell))
        cells++;
    if (cells == columns->count)
        return line_is_empty_row(rest) ||
               (separator == SEPARATOR_BLANKS && columns_last(columns)->kind != COLUMN_FIELD);

    if (separator != SEPARATOR_BLANKS && row.start[row.length - 1] == separator)
        cells++;
    while (cells < columns->count && columns->items[cells].kind != COLUMN_FIELD)
        cells++;
    return cells == columns->count;
}

static pcell_status take_cell(const struct sheet *sheet, struct span row, struct span cell,
                              struct column *column, const struct cell_reviewer *reviewer, char *to)
{
    if (column->kind == COLUMN_TEXT)
        return text_pool_add_cell(column->texts, cell, to);
    double value = 0;
    const bool is_number = notation_parse(sheet->notation, cell, &value);
    const bool is_long = is_number && fabs(value) >= FIRST_LONG_INTEGER && cell_is_integer(cell);
    if (reviewer && (!is_number || is_long))
        TRY(reviewer->review(reviewer->context, column, row, cell));
    if (column->kind == COLUMN_TEXT)
        return text_pool_add_cell(column->texts, cell, to);

    if (!is_number && !(reviewer && column->role != ROLE_POSITION && cell_is_gap(cell)))
        return sheet_fail_number(sheet, row, cell);
    memcpy(to, &(double){is_number ? value : NAN}, sizeof value);
    return PCELL_OK;
}

pcell_status sheet_row_parse(const struct sheet *sheet, struct span row,
                             const struct columns *columns, const struct cell_reviewer *reviewer,
                             char *record)
{
    TRY(check_not_summary(sheet, row));
    if (!has_right_width(sheet, row, columns))
        return text_row_fail_count(sheet->input, row, sheet->separator, columns->count);

    struct span rest = row;
    for (size_t i = 0; i < columns->count; i++) {
        struct column *column = &columns->items[i];
        const struct span all_words = span_trim(rest);
        struct span cell = {row.start, 0};
        span_next_cell(&rest, sheet->separator, &cell);
        if (column == columns_last(columns) && !line_is_empty_row(rest))
            cell = all_words;
        if (column->kind != COLUMN_SKIPPED)
            TRY(take_cell(sheet, row, cell, column, reviewer, record + column->offset));
    }
    return PCELL_OK;
}
