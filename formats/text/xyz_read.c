/* Reading XYZ text: a point on each line, perhaps after a header and a PTS count. */
#include "formats/formats.h"
#include "formats/text/number.h"
#include "formats/text/text_row.h"
#include "formats/text/xyz_columns.h"

#include <inttypes.h>
#include <string.h>

enum header_source { HEADER_NONE, HEADER_IN_COMMENT, HEADER_IN_ROW };

struct table {
    struct input *input;
    pcell_cloud *cloud;
    enum header_source header;
    char separator; /* That of the first point; 0 before it. */
    bool is_counted;
    uint64_t rows_due; /* What is left of the latest count line's claim. */
};

static bool has_cell(struct span line, char separator, const char *name)
{
    struct span cell;
    while (span_next_cell(&line, separator, &cell)) {
        if (span_is(cell, name))
            return true;
    }
    return false;
}

static bool names_coordinates(struct span line)
{
    const char separator = text_header_separator(line);
    return has_cell(line, separator, "x") && has_cell(line, separator, "y") &&
           has_cell(line, separator, "z");
}

static pcell_status take_header(struct table *table, struct span line, enum header_source source)
{
    const char separator = text_header_separator(line);
    columns_clear(&table->cloud->columns);
    struct span name;
    while (span_next_cell(&line, separator, &name))
        TRY(columns_declare(&table->cloud->columns, table->input, name, PCELL_FLOAT64));
    table->header = source;
    return PCELL_OK;
}

/* NumPy and CloudCompare write the header as a comment, and people write "# columns: x y z". */
static struct span names_in_comment(struct span comment)
{
    const char *colon = memchr(comment.start, ':', comment.length);
    if (colon)
        comment = span_after(comment, (size_t)(colon - comment.start) + 1);
    return span_trim(comment);
}

static pcell_status take_comment(struct table *table, struct span comment)
{
    const struct span names = names_in_comment(comment);
    if (table->separator || table->header == HEADER_IN_ROW || !names_coordinates(names))
        return PCELL_OK;
    return take_header(table, names, HEADER_IN_COMMENT);
}

static pcell_status make_unnamed_columns(struct table *table, size_t count)
{
    columns_clear(&table->cloud->columns);
    for (size_t i = 0; i < count; i++) {
        const char *name = i < 3 ? role_name(ROLE_POSITION, i) : "";
        TRY(columns_declare(&table->cloud->columns, table->input, span_of(name), PCELL_FLOAT64));
    }
    table->header = HEADER_NONE;
    return PCELL_OK;
}

/* Labels and dates are no reason to refuse a file, but a cloud holds only numbers. */
static void skip_text_columns(struct table *table, struct span line)
{
    struct columns *columns = &table->cloud->columns;
    struct span cell;
    for (size_t i = 0; i < columns->count && span_next_cell(&line, table->separator, &cell); i++) {
        struct column *column = &columns->items[i];
        double number = 0;
        if (column->role != ROLE_NONE || cell.length == 0 || number_parse(cell, &number))
            continue;
        column->kind = COLUMN_SKIPPED;
        cloud_note_left_out(table->cloud, "the text in '%s'",
                            span_excerpt(span_of(column->name)).text);
    }
}

static bool starts_like_a_number(struct span line)
{
    struct span cell = {line.start, 0};
    span_next_cell(&line, text_row_separator(line), &cell);
    return cell.length == 0 || text_cell_looks_numeric(cell);
}

/* The first point settles the separator and the columns. */
static pcell_status begin_points(struct table *table, struct span line)
{
    struct columns *columns = &table->cloud->columns;
    table->separator = text_row_separator(line);
    const size_t cells = span_count_cells(line, table->separator);

    /* A comment that does not fit the rows was prose. */
    if (table->header != HEADER_IN_ROW && columns->count != cells) {
        if (!starts_like_a_number(line))
            return FAIL_AT_LINE(table->input,
                                "'%s' is neither a point nor a header that names x, y and z; "
                                "start the line with # if it is a title",
                                span_excerpt(line).text);
        if (cells < 3)
            return text_row_fail_count(table->input, line, table->separator, 3);
        TRY(make_unnamed_columns(table, cells));
    }
    TRY(columns_assign_roles(columns, table->input));
    skip_text_columns(table, line);
    cloud_lay_out(table->cloud, true);
    return PCELL_OK;
}

static pcell_status take_point(struct table *table, struct span line)
{
    if (!table->separator)
        TRY(begin_points(table, line));
    if (table->is_counted) {
        if (table->rows_due == 0)
            return FAIL_AT_LINE(table->input, "there are more points than the count line says");
        table->rows_due--;
    }
    return text_row_append(table->input, table->cloud, line, table->separator);
}

static pcell_status take_line(struct table *table, struct span line)
{
    struct span comment;
    if (line.length == 0)
        return PCELL_OK;
    if (text_row_is_comment(line, &comment))
        return take_comment(table, comment);
    if (!table->separator && table->header != HEADER_IN_ROW && names_coordinates(line))
        return take_header(table, line, HEADER_IN_ROW);

    /* PTS puts a count before each scan's points. */
    const bool count_may_come = table->is_counted ? table->rows_due == 0 : !table->separator;
    if (count_may_come && number_parse_count(line, &table->rows_due)) {
        table->is_counted = true;
        return PCELL_OK;
    }
    return take_point(table, line);
}

static pcell_status finish_without_points(struct table *table)
{
    if (table->header == HEADER_NONE && !table->is_counted)
        return FAIL_IN_FILE(table->input, "it holds no points");
    if (table->header == HEADER_NONE)
        TRY(make_unnamed_columns(table, 3));
    TRY(columns_assign_roles(&table->cloud->columns, table->input));
    cloud_lay_out(table->cloud, true);
    return PCELL_OK;
}

static pcell_status finish(struct table *table)
{
    if (table->rows_due > 0)
        return FAIL_IN_FILE(table->input,
                            "it is truncated: it holds %zu points, and its count line claims "
                            "%" PRIu64 " more",
                            table->cloud->count, table->rows_due);
    if (table->cloud->count == 0)
        return finish_without_points(table);
    if (table->header == HEADER_NONE)
        TRY(xyz_name_columns(table->input, table->cloud));
    xyz_narrow_colors(table->cloud);
    return PCELL_OK;
}

pcell_status xyz_read(struct input *input, pcell_cloud *cloud)
{
    struct table table = {.input = input, .cloud = cloud};
    for (;;) {
        struct span line;
        TRY(input_line(input, &line));
        if (line.length == 0)
            return finish(&table);
        if (!table.separator && span_contains(line, '\0'))
            return FAIL_AT_LINE(input, "it is binary or UTF-16, not UTF-8 text");
        TRY(take_line(&table, text_row_trim(line)));
    }
}

bool xyz_has_header(struct input preview)
{
    size_t names_in_comments = 0;
    struct span line;
    while (input_line(&preview, &line) == PCELL_OK && line.length > 0) {
        struct span comment;
        uint64_t count = 0;
        line = text_row_trim(line);
        if (text_row_is_comment(line, &comment)) {
            const struct span names = names_in_comment(comment);
            if (names_coordinates(names))
                names_in_comments = span_count_cells(names, text_header_separator(names));
        } else if (line.length > 0 && !number_parse_count(line, &count)) {
            return names_coordinates(line) ||
                   span_count_cells(line, text_row_separator(line)) == names_in_comments;
        }
    }
    return false;
}
