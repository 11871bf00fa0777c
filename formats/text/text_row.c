#include "formats/text/text_row.h"

#include "formats/text/number.h"

#include <string.h>

char text_row_separator(struct span line)
{
    if (span_contains(line, ';'))
        return ';';
    return span_contains(line, ',') ? ',' : SEPARATOR_BLANKS;
}

char text_header_separator(struct span line)
{
    const char separator = text_row_separator(line);
    if (separator == SEPARATOR_BLANKS && span_contains(line, '\t'))
        return '\t';
    return separator;
}

struct span text_row_trim(struct span line)
{
    while (line.length > 0) {
        const char last = line.start[line.length - 1];
        if (last != ',' && last != ';' && !is_blank(last))
            break;
        line.length--;
    }
    return line;
}

bool text_cell_looks_numeric(struct span cell)
{
    double number = 0;
    if (cell.length == 0)
        return false;
    return is_digit(cell.start[0]) || span_contains(span_of("+-.\""), cell.start[0]) ||
           number_parse(cell, &number);
}

/* Taking such a row for a comment would drop a point without a word. */
static bool starts_with_spreadsheet_error(struct span line)
{
    static const char *const errors[] = {"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",
                                         "#NUM!", "#NAME?",  "#NULL!"};
    for (size_t i = 0; i < sizeof errors / sizeof errors[0]; i++) {
        if (span_starts_with(line, errors[i]))
            return true;
    }
    return false;
}

bool text_row_is_comment(struct span line, struct span *comment)
{
    if (line.length == 0 || is_digit(line.start[0]))
        return false;
    const char *marker = line.start[0] == '#' ? "#" : "//";
    if (!span_starts_with(line, marker) || starts_with_spreadsheet_error(line))
        return false;
    *comment = span_after(line, strlen(marker));
    return true;
}

static bool has_between_digits(struct span line, char letter)
{
    for (size_t i = 1; i + 1 < line.length; i++) {
        const char next = line.start[i + 1];
        if (line.start[i] == letter && is_digit(line.start[i - 1]) &&
            (is_digit(next) || next == '-'))
            return true;
    }
    return false;
}

/* Commas lie inside the numbers if something else lies between them. */
static bool has_decimal_commas(struct span line)
{
    const bool otherwise_separated = span_contains(line, ';') || span_contains(line, '"') ||
                                     span_contains(line, '\t') || has_between_digits(line, ' ') ||
                                     span_count_cells(line, SEPARATOR_BLANKS) >= 3;
    return otherwise_separated && has_between_digits(line, ',');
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
    if (has_decimal_commas(line))
        return "; it seems to use decimal commas or thousands separators, so write numbers as in "
               "1234.5";
    if (text_row_separator(line) != separator)
        return "; its separator seems to differ from the one expected";
    return "";
}

pcell_status text_row_fail_count(const struct input *input, struct span line, char separator,
                                 size_t expected)
{
    return FAIL_AT_LINE(input, "expected %zu values but found %zu in '%s'%s", expected,
                        span_count_cells(line, separator), span_excerpt(line).text,
                        likely_cause(line, separator));
}

pcell_status text_row_fail_number(const struct input *input, struct span line, char separator,
                                  struct span cell)
{
    if (cell.length == 0)
        return FAIL_AT_LINE(input, "a value is empty in '%s'; write nan for one that is missing",
                            span_excerpt(line).text);
    if (!is_ascii(cell))
        return FAIL_AT_LINE(
            input,
            "'%s' is not a number: it has a character outside ASCII, such as a typographic minus",
            span_excerpt(cell).text);
    return FAIL_AT_LINE(input, "'%s' is not a number%s", span_excerpt(cell).text,
                        likely_cause(line, separator));
}

/* Writers declare a packed colour as float and then print either that float or its bits as an
 * integer. No colour that is opaque or has no alpha is a float that prints as digits, except 0. */
static bool parse_field(struct span cell, const struct column *field, char *to)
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
    char separator;
    size_t list_items; /* Those passed so far. */
};

static pcell_status fail_field(const struct cutter *cutter, struct span cell,
                               const struct column *field)
{
    double number = 0;
    if (!number_parse(cell, &number))
        return text_row_fail_number(cutter->input, cutter->line, cutter->separator, cell);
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
    return text_row_fail_count(cutter->input, cutter->line, cutter->separator,
                               columns_row_values(columns) + cutter->list_items);
}

pcell_status text_row_append(const struct input *input, pcell_cloud *cloud, struct span line,
                             char separator)
{
    struct cutter cutter = {input, line, line, separator, 0};
    struct span cell;
    char *record = NULL;
    TRY(cloud_append(cloud, 1, &record));

    for (size_t i = 0; i < cloud->columns.count; i++) {
        const struct column *column = &cloud->columns.items[i];
        for (size_t value = 0; value < column->count; value++) {
            if (!span_next_cell(&cutter.rest, separator, &cell))
                return fail_count(&cutter, &cloud->columns);
            char *to = record + column->offset + value * pcell_type_bytes(column->stored_type);
            if (column->kind == COLUMN_FIELD && !parse_field(cell, column, to))
                return fail_field(&cutter, cell, column);
            if (column->kind == COLUMN_LIST)
                TRY(skip_list_items(&cutter, cell));
        }
    }
    if (span_next_cell(&cutter.rest, separator, &cell))
        return fail_count(&cutter, &cloud->columns);
    return PCELL_OK;
}
