#include "formats/text/xyz_header.h"

#include "formats/text/headings.h"
#include "formats/text/text_row.h"
#include "formats/text/xyz_columns.h"

static struct xyz_header read_heading(const struct sheet *sheet, const struct sample_line *line)
{
    const struct name_line names = line->is_comment ? names_after_lead(line->text, sheet->separator)
                                                    : names_in_line(line->text, sheet->separator);
    return (struct xyz_header){line, names, names_find_axes(names)};
}

/* NumPy and CloudCompare write the header as a comment. One that does not fit the rows is prose,
 * and so is a title that happens to name the axes above the real header. */
struct xyz_header xyz_header_find(const struct sheet *sheet)
{
    struct xyz_header found = {0};
    for (size_t i = 0; i < sheet->headings; i++) {
        const struct xyz_header header = read_heading(sheet, &sheet->sample.lines[i]);
        if (header.axes.named < 3)
            continue;
        const bool fits =
            !sheet_has_rows(sheet) || sheet_fits_names(sheet, names_count(header.names));
        if (!header.line->is_comment || (fits && (!found.line || found.line->is_comment)))
            found = header;
    }
    return found;
}

static struct span name_at(struct name_line names, size_t column)
{
    struct span name = {names.rest.start, 0};
    for (size_t i = 0; i <= column; i++)
        names_next(&names, &name);
    return name;
}

static pcell_status name_axes(const struct sheet *sheet, const struct xyz_header *header,
                              struct columns *columns)
{
    for (size_t axis = 0; axis < 3; axis++) {
        const struct axis_column *found = &header->axes.of[axis];
        const char *letter = role_name(ROLE_POSITION, axis);
        if (found->rival != found->column)
            return FAIL_AT_SAMPLE(sheet, header->line,
                                  "both '%s' and '%s' may be %s; name one of them %s, and the "
                                  "other something else",
                                  span_excerpt(name_at(header->names, found->column)).text,
                                  span_excerpt(name_at(header->names, found->rival)).text, letter,
                                  letter);
        if (found->naming != NAMED_BY_LETTER)
            TRY(xyz_rename_column(&columns->items[found->column], span_of(letter)));
    }
    return PCELL_OK;
}

/* A unit hides a name that means something to us, but is worth keeping in any other. */
static pcell_status restore_units(struct name_line names, struct columns *columns)
{
    const struct column *intensity = columns_find_intensity(columns);
    struct span name;
    for (size_t i = 0; i < columns->count && names_next(&names, &name); i++) {
        struct column *column = &columns->items[i];
        if (column->role == ROLE_NONE && column != intensity)
            TRY(xyz_rename_column(column, name));
        undouble_quotes(column->name);
    }
    return PCELL_OK;
}

static pcell_status declare_named(const struct sheet *sheet, const struct xyz_header *header,
                                  struct columns *columns)
{
    struct name_line names = header->names;
    const size_t count = names_count(names);
    struct span name;
    while (columns->count < count && names_next(&names, &name))
        TRY(columns_declare(columns, sheet->input, name_without_unit(name), PCELL_FLOAT64));
    TRY(name_axes(sheet, header, columns));
    TRY(columns_assign_roles(columns, sheet->input));
    return restore_units(header->names, columns);
}

/* Three words above three columns are as likely a title, and change nothing if they are not. */
static bool may_be_header(const struct sheet *sheet, const struct sample_line *line)
{
    const struct xyz_header header = read_heading(sheet, line);
    if (line != headings_find_header(sheet))
        return header.axes.named >= 2;
    return header.axes.named > 0 || header.names.separator != SEPARATOR_BLANKS ||
           (sheet->separator == SEPARATOR_BLANKS && sheet->width > 3);
}

static pcell_status check_no_header(const struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->headings; i++) {
        const struct sample_line *line = &sheet->sample.lines[i];
        if (!line->is_comment && may_be_header(sheet, line))
            return FAIL_AT_SAMPLE(sheet, line,
                                  "'%s' seems to be a header, but does not name x, y and z; rename "
                                  "the columns, or start the line with # if it is a title",
                                  span_excerpt(line->text).text);
    }
    const struct sample_line *first = &sheet->sample.lines[sheet->headings];
    if (sheet->width < 3) {
        sheet->input->line = first->number;
        return text_row_fail_count(sheet->input, first->text, sheet->separator, 3);
    }
    struct span rest = first->text;
    struct span cell;
    if (span_next_cell(&rest, sheet->separator, &cell) && cell_kind(cell) == CELL_TEXT)
        return FAIL_AT_SAMPLE(sheet, first,
                              "'%s' is not a number; if it is a point's name, add a header such "
                              "as 'name x y z', and if it starts a title, put # before it",
                              span_excerpt(cell).text);
    return headings_check_no_header(sheet);
}

pcell_status xyz_header_declare(const struct sheet *sheet, const struct xyz_header *header,
                                struct columns *columns)
{
    if (header->line)
        return declare_named(sheet, header, columns);
    if (sheet_has_rows(sheet))
        TRY(check_no_header(sheet));
    TRY(columns_add_triple(columns, ROLE_POSITION, PCELL_FLOAT64));
    while (columns->count < sheet->width)
        TRY(columns_declare(columns, sheet->input, span_of(""), PCELL_FLOAT64));
    return PCELL_OK;
}
