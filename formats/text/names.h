/* The names in a header, and which of them are coordinates. */
#ifndef FORMATS_NAMES_H
#define FORMATS_NAMES_H

#include "formats/span.h"

/* A line of names that is being cut up. */
struct name_line {
    struct span rest;
    char separator;
};

/* Cuts the line as the rows are cut if it has their separator, and in its own way otherwise. */
struct name_line names_in_line(struct span line, char row_separator);

/* The same, after a lead such as "columns:". */
struct name_line names_after_lead(struct span line, char row_separator);

/* False at the end. A unit in brackets stays with its name, even after a blank. */
bool names_next(struct name_line *names, struct span *name);

/* The names up to the last that is not empty. */
size_t names_count(struct name_line names);

struct span name_without_unit(struct span name);

/* Whether it says that its column names or counts the rows. */
bool name_labels_rows(struct span name);

/* From the least sure to the surest. */
enum naming { UNNAMED, NAMED_BY_INITIAL, NAMED_BY_WORD, NAMED_WITH_LETTER, NAMED_BY_LETTER };

/* The column with the surest name for an axis. `rival` is another as sure, or the same. */
struct axis_column {
    enum naming naming;
    size_t column;
    size_t rival;
};

struct axes {
    struct axis_column of[3];
    size_t named;
};

struct axes names_find_axes(struct name_line names);

#endif
