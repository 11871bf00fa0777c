/* Telling a table's header from its first row of numbers. */
#ifndef FORMATS_TABLE_HEADER_H
#define FORMATS_TABLE_HEADER_H

#include "formats/span.h"

struct table_header {
    size_t cells;
    bool has_row_labels; /* The first column names or counts the rows, and is no dimension. */
};

/* False if the line is not a header. */
bool table_header_parse(struct span line, struct table_header *header);

/* Whether it is neither a number, nor a mistyped one, nor a mark for a missing one such as NA. */
bool table_cell_is_text(struct span cell);

/* Whether its cells are 0, 1, 2 and so on, as pandas heads columns that have no names. */
bool table_row_counts_columns(struct span line, char separator);

#endif
