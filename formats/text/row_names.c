#include "formats/text/row_names.h"

#include "formats/text/cells.h"
#include "formats/text/separator.h"

/* First columns that hold no names, so that a # before a row can only comment it out. */
#define MEASUREMENTS "time t timestamp gps_time intensity r red nx normal_x"

static bool is_axis(const struct axes *axes, size_t column)
{
    return axes->of[0].column == column || axes->of[1].column == column ||
           axes->of[2].column == column;
}

/* Two are enough, since a damaged row must be refused rather than taken for a comment. */
static bool has_coordinates(const struct axes *axes, struct span line, char separator)
{
    size_t numbers = 0;
    struct span cell;
    for (size_t column = 0; span_next_cell(&line, separator, &cell); column++) {
        if (!is_axis(axes, column))
            continue;
        const enum cell_kind kind = cell_kind(cell);
        if (kind == CELL_TEXT)
            return false;
        numbers += kind == CELL_NUMBER;
    }
    return numbers >= 2;
}

static bool fits_header(const struct row_names *names, struct span line, char separator)
{
    if (names->axes.named == 3)
        return has_coordinates(&names->axes, line, separator);
    const struct tally tally = line_tally(line, separator);
    return tally.width == names->columns && tally.numbers > 0 && tally.numbers + 1 >= tally.texts;
}

static struct span first_filled_cell(struct span line, char separator)
{
    struct span cell = {line.start, 0};
    bool has_more = true;
    while (has_more && cell.length == 0)
        has_more = span_next_cell(&line, separator, &cell);
    return cell;
}

/* False if the line is no row under the header, which need not be cut as the rows are. */
static bool find_name(const struct row_names *names, struct span line, struct span *name)
{
    const char separators[] = {names->separator, separator_of_names(line), SEPARATOR_BLANKS};
    for (size_t i = 0; i < sizeof separators && names->columns > 0; i++) {
        if (fits_header(names, line, separators[i])) {
            *name = first_filled_cell(line, separators[i]);
            return true;
        }
    }
    return false;
}

/* A comment is a header only if it names the axes. */
static void note_header(struct row_names *names, struct span line, char declared_separator)
{
    const char separator = (char)(declared_separator ? declared_separator : SEPARATOR_BLANKS);
    struct span comment;
    const bool is_comment = line_is_comment(line, &comment);
    const struct name_line header =
        is_comment ? names_after_lead(comment, separator) : names_in_line(line, separator);
    const struct span first = name_without_unit(first_filled_cell(header.rest, header.separator));
    if (cell_kind(first) == CELL_NUMBER)
        return; /* A row may have thousands of cells, which are slow to compare with names. */

    const struct axes axes = names_find_axes(header);
    const struct tally tally = line_tally(header.rest, header.separator);
    const bool may_head_table = !is_comment && tally.numbers == 0 && tally.filled > 1 &&
                                names->axes.named < 3 && !names->may_lead;
    if (axes.named < 3 && !may_head_table)
        return;

    *names = (struct row_names){
        .columns = names_count(header),
        .separator = header.separator,
        .axes = axes,
        .may_lead =
            axes.named == 3 ? !span_is_any_of(first, MEASUREMENTS) : name_labels_rows(first),
    };
}

static void note_row(struct row_names *names, struct span name)
{
    const enum cell_kind kind = cell_kind(name);
    names->has_rows = true;
    names->may_lead |= kind == CELL_TEXT;
    names->has_plain_name |= !span_starts_with(name, "#");
    names->has_number_for_name |= kind == CELL_NUMBER;
}

void row_names_note(struct row_names *names, struct span line, char declared_separator)
{
    struct span name;
    struct span comment;
    if (!find_name(names, line, &name)) {
        if (!names->has_rows)
            note_header(names, line, declared_separator);
    } else if (!line_is_comment(line, &comment)) {
        note_row(names, name);
    }
}

static bool starts_with_attached_hash(struct span text)
{
    return span_starts_with(text, "#") && (text.length == 1 || !is_blank(text.start[1]));
}

enum hash_meaning row_names_judge(const struct row_names *names, struct span line)
{
    struct span name;
    if (!names->may_lead || !find_name(names, line, &name) || !span_starts_with(name, "#"))
        return HASH_STARTS_COMMENT;
    if (cell_was_quoted(line, name))
        return HASH_STARTS_NAME;

    const struct span from_name = span_after(line, (size_t)(name.start - line.start));
    const struct span bare_name = span_after(name, 1);
    if (!starts_with_attached_hash(from_name) || cell_labels_summary(bare_name))
        return HASH_STARTS_COMMENT;

    /* A row that was commented out would, without its #, be named as the others are. */
    const bool is_unlike_others =
        !names->has_plain_name || (cell_is_integer(bare_name) && !names->has_number_for_name);
    return is_unlike_others ? HASH_STARTS_NAME : HASH_IS_AMBIGUOUS;
}

struct span row_names_cut_remark(const struct row_names *names, struct span line)
{
    const struct span row = line_without_remark(line);
    if (row.length == line.length || !is_blank(names->separator))
        return row;
    const bool is_cell = is_blank(row.start[row.length - 1]) &&
                         starts_with_attached_hash(span_after(line, row.length)) &&
                         span_count_cells(row, names->separator) < names->columns;
    return is_cell ? line : row;
}
