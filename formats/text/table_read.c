/* Reading a table in text: a row of numbers on each line, perhaps after a header. */
#include "formats/formats.h"
#include "formats/text/headings.h"
#include "formats/text/names.h"
#include "formats/text/plain_rows.h"
#include "formats/text/sheet_row.h"
#include "support/memory.h"

static void skip_row_labels(const struct sheet *sheet, const struct sample_line *header,
                            struct columns *columns)
{
    struct name_line names = names_in_line(header->text, sheet->separator);
    struct span name;
    for (size_t i = 0; i < columns->count && names_next(&names, &name); i++) {
        if (name_labels_rows(name) && (i == 0 || name.length > 0))
            columns->items[i].kind = COLUMN_SKIPPED;
    }
}

/* One stray word must not cost a whole dimension, so a column with any number is not skipped. */
static pcell_status skip_labels(const struct sheet *sheet, const struct sample_line *header,
                                struct columns *columns)
{
    unsigned *kinds = memory_zeroed(columns->count, sizeof *kinds);
    if (!kinds)
        return PCELL_ERROR_MEMORY;
    sheet_survey_columns(sheet, kinds, columns->count);
    for (size_t i = 0; i < columns->count; i++) {
        if ((kinds[i] & 1U << CELL_TEXT) && !(kinds[i] & 1U << CELL_NUMBER))
            columns->items[i].kind = COLUMN_SKIPPED;
    }
    memory_free(kinds);
    if (columns->count > 1)
        skip_row_labels(sheet, header, columns);
    return PCELL_OK;
}

/* Returns the number of dimensions. */
static size_t lay_out(struct columns *columns)
{
    size_t dimensions = 0;
    for (size_t i = 0; i < columns->count; i++) {
        struct column *column = &columns->items[i];
        column->count = 1;
        column->stored_type = PCELL_FLOAT64;
        column->offset = dimensions * sizeof(double);
        dimensions += column->kind == COLUMN_FIELD;
    }
    return dimensions;
}

static pcell_status take_rows(const struct sheet *sheet, const struct columns *columns,
                              pcell_array *array)
{
    const struct punctuation punctuation = {sheet->separator, sheet->notation.decimal_mark};
    for (;;) {
        struct span row;
        TRY(plain_rows_to_array(sheet->input, punctuation, columns, array));
        TRY(sheet_next_row(sheet, &row));
        if (row.length == 0)
            return PCELL_OK;
        char *record = NULL;
        TRY(array_append(array, array->dimensions, &record));
        TRY(sheet_row_parse(sheet, row, columns, NULL, record));
        array->rows++;
    }
}

/* Without a header to vouch for a column, text in it is more likely a mistake than a label. */
static pcell_status read_columns(const struct sheet *sheet, struct columns *columns,
                                 pcell_array *array)
{
    const struct sample_line *header = headings_find_header(sheet);
    TRY(header ? skip_labels(sheet, header, columns) : headings_check_no_header(sheet));
    array->type = PCELL_FLOAT64;
    array->dimensions = lay_out(columns);
    if (array->dimensions == 0)
        return FAIL_IN_FILE(sheet->input, "it holds no columns of numbers");
    return take_rows(sheet, columns, array);
}

pcell_status table_read(struct input *input, pcell_array *array)
{
    struct sheet sheet;
    TRY(sheet_open(&sheet, input, LONE_NUMBER_IS_ROW));
    if (!sheet_has_rows(&sheet))
        return FAIL_IN_FILE(input, "it holds no rows of numbers");

    /* They have no names, and start out as fields. */
    struct columns columns = {memory_zeroed(sheet.width, sizeof *columns.items), sheet.width};
    if (!columns.items)
        return PCELL_ERROR_MEMORY;
    const pcell_status status = read_columns(&sheet, &columns, array);
    memory_free(columns.items);
    return status;
}
