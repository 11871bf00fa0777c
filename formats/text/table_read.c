/* Reading a table in text: a row of numbers on each line, perhaps after a header.
 *
 * Answers refer to rows by their index, so a line that may or may not be a row is refused. */
#include "formats/formats.h"
#include "formats/text/number.h"
#include "formats/text/table_header.h"
#include "formats/text/text_row.h"
#include "support/memory.h"

/* In fewer columns, 0, 1, 2 and so on may well be data. */
enum { FEWEST_NUMBERED_COLUMNS = 3, SURELY_NUMBERED_COLUMNS = 16 };

enum column_use { USE_AS_DIMENSION, SKIP_ROW_LABEL, SKIP_TEXT };

struct table {
    struct input *input;
    pcell_array *array;
    struct table_header header;
    size_t header_line;    /* 0 if there is no header. */
    char separator;        /* That of the first row. */
    size_t cells;          /* In each row. */
    enum column_use *uses; /* For each cell. */
    size_t empty_line;     /* The first line of empty cells after a row, or 0. */
    size_t counting_line;  /* The first row's line if it reads 0, 1, 2 and so on, or 0. */
};

static pcell_status take_header(struct table *table, struct table_header header)
{
    if (table->header_line > 0)
        return FAIL_AT_LINE(table->input,
                            "it holds no numbers, and nor does line %zu; keep one header, and "
                            "start a title or a note with #",
                            table->header_line);
    table->header = header;
    table->header_line = table->input->line;
    return PCELL_OK;
}

/* Text between tabs may contain spaces. */
static char row_separator(const struct table *table, struct span line)
{
    const char separator = text_header_separator(line);
    if (span_count_cells(line, separator) == table->header.cells)
        return separator;
    return text_row_separator(line);
}

/* Without a header to vouch for a column, text in it is more likely a mistake than a label. */
static void find_labels(struct table *table, struct span line)
{
    struct span cell;
    for (size_t i = 0; i < table->cells && span_next_cell(&line, table->separator, &cell); i++) {
        if (i == 0 && table->header.has_row_labels)
            table->uses[i] = SKIP_ROW_LABEL;
        else if (cell.length > 0 && table_cell_is_text(cell))
            table->uses[i] = SKIP_TEXT;
        if (table->uses[i] != USE_AS_DIMENSION)
            table->array->dimensions--;
    }
}

/* The first row settles the separator and the columns. */
static pcell_status begin_rows(struct table *table, struct span line)
{
    const bool has_header = table->header_line > 0;
    table->separator = row_separator(table, line);
    table->cells = has_header ? table->header.cells : span_count_cells(line, table->separator);
    table->array->dimensions = table->cells;
    table->uses = memory_zeroed(table->cells, sizeof *table->uses);
    if (!table->uses)
        return PCELL_ERROR_MEMORY;
    if (has_header)
        find_labels(table, line);
    else if (table->cells >= FEWEST_NUMBERED_COLUMNS &&
             table_row_counts_columns(line, table->separator))
        table->counting_line = table->input->line;
    return PCELL_OK;
}

static bool has_whole_number(struct span line, char separator)
{
    struct span cell;
    uint64_t number = 0;
    while (span_next_cell(&line, separator, &cell)) {
        if (number_parse_count(cell, &number))
            return true;
    }
    return false;
}

static pcell_status check_second_row(const struct table *table, struct span line)
{
    if (table->counting_line == 0)
        return PCELL_OK;
    if (table->cells < SURELY_NUMBERED_COLUMNS && has_whole_number(line, table->separator))
        return PCELL_OK;
    return FAIL_IN_FILE(
        table->input,
        "line %zu counts the columns, as a header from pandas does; start it with # "
        "if it is one, or write its 0 as 0.0 if it is a row",
        table->counting_line);
}

static pcell_status fail_width(const struct table *table, struct span line)
{
    const pcell_status status =
        text_row_fail_count(table->input, line, table->separator, table->cells);
    if (table->header_line == 0 || table->array->rows > 0)
        return status;
    return FAIL(status,
                "%s; line %zu was taken for the header, so start it with # if it is a title",
                pcell_last_error(), table->header_line);
}

/* One stray word in the first row must not cost a whole dimension. */
static pcell_status check_text(const struct table *table, struct span cell, size_t column)
{
    double number = 0;
    if (!number_parse(cell, &number))
        return PCELL_OK;
    return FAIL_AT_LINE(table->input,
                        "column %zu holds the number '%s' here, but text in the first row",
                        column + 1, span_excerpt(cell).text);
}

static pcell_status append_row(struct table *table, struct span line)
{
    char *to = NULL;
    TRY(array_append(table->array, table->array->dimensions, &to));
    struct span rest = line;
    struct span cell;
    for (size_t i = 0; i < table->cells; i++) {
        if (!span_next_cell(&rest, table->separator, &cell))
            return fail_width(table, line);
        if (table->uses[i] == SKIP_TEXT)
            TRY(check_text(table, cell, i));
        if (table->uses[i] != USE_AS_DIMENSION)
            continue;
        if (!value_parse(cell, PCELL_FLOAT64, to))
            return text_row_fail_number(table->input, line, table->separator, cell);
        to += sizeof(double);
    }
    if (span_next_cell(&rest, table->separator, &cell))
        return fail_width(table, line);
    table->array->rows++;
    return PCELL_OK;
}

static pcell_status take_row(struct table *table, struct span line)
{
    if (table->empty_line > 0)
        return FAIL_IN_FILE(table->input,
                            "line %zu: its cells are all empty; delete it, or fill them with nan "
                            "if it counts as a row",
                            table->empty_line);
    if (table->array->rows == 0)
        TRY(begin_rows(table, line));
    if (table->array->rows == 1)
        TRY(check_second_row(table, line));
    return append_row(table, line);
}

static pcell_status take_line(struct table *table, struct span line)
{
    const bool has_rows = table->array->rows > 0;
    struct span comment;
    struct table_header header;
    if (line.length == 0 && has_rows && table->empty_line == 0)
        table->empty_line = table->input->line;
    if (line.length == 0 || text_row_is_comment(line, &comment))
        return PCELL_OK;
    if (!has_rows && span_contains(line, '\0'))
        return FAIL_AT_LINE(table->input, "it is binary or UTF-16, not UTF-8 text");
    if (!has_rows && span_starts_with(line, "sep=")) /* A hint for Excel. */
        return PCELL_OK;
    if (!has_rows && table_header_parse(line, &header))
        return take_header(table, header);
    return take_row(table, line);
}

static pcell_status take_lines(struct table *table)
{
    for (;;) {
        struct span line;
        TRY(input_line(table->input, &line));
        if (line.length == 0)
            break;
        TRY(take_line(table, text_row_trim(line)));
    }
    if (table->array->rows == 0)
        return FAIL_IN_FILE(table->input, "it holds no rows of numbers");
    return PCELL_OK;
}

pcell_status table_read(struct input *input, pcell_array *array)
{
    struct table table = {.input = input, .array = array};
    array->type = PCELL_FLOAT64;
    const pcell_status status = take_lines(&table);
    memory_free(table.uses);
    return status;
}
