#include "formats/text/table_header.h"

#include "formats/text/number.h"
#include "formats/text/text_row.h"

/* pandas and R leave that column's name empty, and pandas reads it back as "Unnamed: 0". */
static bool names_row_labels(struct span cell)
{
    static const char *const names[] = {"", "Unnamed: 0", "id", "index", "name", "label"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        if (span_is(cell, names[i]))
            return true;
    }
    return false;
}

bool table_cell_is_text(struct span cell)
{
    const bool is_missing_value = span_is(cell, "NA") || span_is(cell, "N/A") ||
                                  span_is(cell, "null") || span_is(cell, "None") ||
                                  span_starts_with(cell, "#");
    return !is_missing_value && !text_cell_looks_numeric(cell);
}

static bool holds_only_names(struct span line, char separator)
{
    struct span cell;
    while (span_next_cell(&line, separator, &cell)) {
        if (!table_cell_is_text(cell))
            return false;
    }
    return true;
}

bool table_row_counts_columns(struct span line, char separator)
{
    struct span cell;
    for (uint64_t column = 0; span_next_cell(&line, separator, &cell); column++) {
        uint64_t number = 0;
        if (!number_parse_count(cell, &number) || number != column)
            return false;
    }
    return true;
}

bool table_header_parse(struct span line, struct table_header *header)
{
    const char separator = text_header_separator(line);
    const size_t cells = span_count_cells(line, separator);
    struct span rest = line;
    struct span first;
    const bool has_row_labels =
        cells > 1 && span_next_cell(&rest, separator, &first) && names_row_labels(first);
    const bool is_numbered = has_row_labels && table_row_counts_columns(rest, separator);
    if (!is_numbered && !holds_only_names(line, separator))
        return false;
    *header = (struct table_header){cells, has_row_labels};
    return true;
}
