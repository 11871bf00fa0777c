#include "formats/text/sheet_row.h"

#include "formats/text/sheet_notation.h"
#include "formats/text/text_row.h"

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
               (separator == SEPARATOR_BLANKS && columns_last(columns)->kind == COLUMN_SKIPPED);

    if (separator != SEPARATOR_BLANKS && row.start[row.length - 1] == separator)
        cells++;
    while (cells < columns->count && columns->items[cells].kind == COLUMN_SKIPPED)
        cells++;
    return cells == columns->count;
}

pcell_status sheet_row_parse(const struct sheet *sheet, struct span row,
                             const struct columns *columns, const struct gap_filler *gaps,
                             char *record)
{
    TRY(check_not_summary(sheet, row));
    if (!has_right_width(sheet, row, columns))
        return text_row_fail_count(sheet->input, row, sheet->separator, columns->count);

    struct span rest = row;
    for (size_t i = 0; i < columns->count; i++) {
        struct column *column = &columns->items[i];
        struct span cell = {row.start, 0};
        span_next_cell(&rest, sheet->separator, &cell);
        if (column->kind == COLUMN_SKIPPED)
            continue;
        double value = 0;
        if (!notation_parse(sheet->notation, cell, &value)) {
            if (!gaps || !gaps->accepts(gaps->context, column, cell))
                return sheet_fail_number(sheet, row, cell);
            value = NAN;
        }
        memcpy(record + column->offset, &value, sizeof value);
    }
    return PCELL_OK;
}
