/* Telling a point's name that starts with #, such as #12, from a comment. */
#ifndef FORMATS_ROW_NAMES_H
#define FORMATS_ROW_NAMES_H

#include "formats/text/names.h"

/* What a table's first lines show of the names of its rows. It starts out as zeros. */
struct row_names {
    size_t columns; /* The header's, or 0 while there is none. */
    char separator;
    struct axes axes;
    bool may_lead; /* Whether the first column may hold names. */

    /* These are of the rows under the header. */
    bool has_rows;
    bool has_plain_name; /* One without a #. */
    bool has_number_for_name;
};

/* It must see each of the first lines in turn. `declared_separator` may be 0. */
void row_names_note(struct row_names *names, struct span line, char declared_separator);

enum hash_meaning { HASH_STARTS_COMMENT, HASH_STARTS_NAME, HASH_IS_AMBIGUOUS };

/* For a line that looks like a comment, with any empty cells that come before it. */
enum hash_meaning row_names_judge(const struct row_names *names, struct span line);

/* As line_without_remark(), but a #12 that stands under one of the header's names is kept. */
struct span row_names_cut_remark(const struct row_names *names, struct span line);

#endif
