#include "formats/text/text_row.h"

#include "formats/text/cells.h"
#include "formats/text/number.h"
#include "formats/text/separator.h"

static bool has_comma_between_digits(struct span text)
{
    for (size_t i = 1; i + 1 < text.length; i++) {
        if (text.start[i] == ',' && is_digit(text.start[i - 1]) && is_digit(text.start[i + 1]))
            return true;
    }
    return false;
}

static bool is_ascii(struct span text)
{
    for (size_t i = 0; i < text.length; i++) {
        if ((unsigned char)text.start[i] > 127)
            return false;
    }
    return true;
}

static const char *likely_cause(struct span line, char separator)
{
    const size_t numbers = line_tally(line, separator).numbers;
    if (line_tally(line, separator_of_names(line)).numbers > numbers ||
        line_tally(line, SEPARATOR_BLANKS).numbers > numbers)
        return "; its separator seems to differ from the one expected";
    return "";
}

pcell_status text_row_fail_count(const struct input *input, struct span line, char separator,
                                 size_t expected)
{
    const size_t found = span_count_cells(line, separator);
    const bool may_split_numbers =
        separator == ',' && found > expected && !span_contains(line, '.');
    return FAIL_AT_LINE(input, "expected %zu values but found %zu in '%s'%s", expected, found,
                        span_excerpt(line).text,
                        may_split_numbers ? "; decimal commas need another separator between values"
                                          : likely_cause(line, separator));
}

pcell_status text_row_fail_number(const struct input *input, struct span line, char separator,
                                  struct span cell)
{
    if (cell.length == 0)
        return FAIL_AT_LINE(input, "a value is empty in '%s'; write nan for one that is missing",
                            span_excerpt(line).text);
    if (!is_ascii(cell))
        return FAIL_AT_LINE(input, "'%s' is not a number: it has a character outside ASCII",
                            span_excerpt(cell).text);
    if (has_comma_between_digits(cell) && cell_kind(cell) == CELL_NUMBER)
        return FAIL_AT_LINE(input,
                            "'%s' is not a number; it seems to use decimal commas or thousands "
                            "separators, so write numbers as in 1234.5",
                            span_excerpt(cell).text);
    if (cell_kind(cell) == CELL_MISSING)
        return FAIL_AT_LINE(input, "'%s' is not a number; write nan for one that is missing",
                            span_excerpt(cell).text);
    return FAIL_AT_LINE(input, "'%s' is not a number%s", span_excerpt(cell).text,
                        likely_cause(line, separator));
}

/* Writers declare a packed colour as float and then print either that float or its bits as an
 * integer. No colour that is opaque or has no alpha is a float that prints as digits, except 0. */
bool text_field_parse(struct span cell, const struct column *field, char *to)
{
    uint64_t bits = 0;
    if (field->role == ROLE_PACKED_COLOR && number_parse_count(cell, &bits))
        return value_parse(cell, PCELL_UINT32, to);
    return value_parse(cell, field->stored_type, to);
}

/* A line that is being cut into cells. */
struct cutter {
    const struct input *input;
    struct span line;
    struct span rest;
    size_t list_items; /* Those passed so far. */
};

static pcell_status fail_field(const struct cutter *cutter, struct span cell,
                               const struct column *field)
{
    double number = 0;
    if (!number_parse(cell, &number))
        return text_row_fail_number(cutter->input, cutter->line, SEPARATOR_BLANKS, cell);
    return FAIL_AT_LINE(cutter->input, "'%s' does not fit the %s field '%s'",
                        span_excerpt(cell).text, type_name(field->type),
                        span_excerpt(span_of(field->name)).text);
}

static pcell_status skip_list_items(struct cutter *cutter, struct span length_cell)
{
    uint64_t length = 0;
    if (!number_parse_count(length_cell, &length))
        return FAIL_AT_LINE(cutter->input, "'%s' is not the length of a list",
                            span_excerpt(length_cell).text);
    for (uint64_t i = 0; i < length; i++) {
        if (span_next_word(&cutter->rest).length == 0)
            return FAIL_AT_LINE(cutter->input, "a list has fewer items than its length says");
        cutter->list_items++;
    }
    return PCELL_OK;
}

static pcell_status fail_count(const struct cutter *cutter, const struct columns *columns)
{
    return text_row_fail_count(cutter->input, cutter->line, SEPARATOR_BLANKS,
                               columns_row_values(columns) + cutter->list_items);
}

pcell_status text_row_append(const struct input *input, pcell_cloud *cloud, struct span line)
{
    struct cutter cutter = {input, line, line, 0};
    struct span cell;
    char *record = NULL;
    TRY(cloud_append(cloud, 1, &record));

    for (size_t i = 0; i < cloud->columns.count; i++) {
        const struct column *column = &cloud->columns.items[i];
        for (size_t value = 0; value < column->count; value++) {
            if (!span_next_cell(&cutter.rest, SEPARATOR_BLANKS, &cell))
                return fail_count(&cutter, &cloud->columns);
            char *to = record + column->offset + value * pcell_type_bytes(column->stored_type);
            if (column->kind == COLUMN_FIELD && !text_field_parse(cell, column, to))
                return fail_field(&cutter, cell, column);
            if (column->kind == COLUMN_LIST)
                TRY(skip_list_items(&cutter, cell));
        }
    }
    if (span_next_cell(&cutter.rest, SEPARATOR_BLANKS, &cell))
        return fail_count(&cutter, &cloud->columns);
    return PCELL_OK;
}
