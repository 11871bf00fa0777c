/* Numbers as people write them: 1234.5, 1234,5, 1,234.5, 1.234,5 or 1'234.5. */
#ifndef FORMATS_NOTATION_H
#define FORMATS_NOTATION_H

#include "formats/span.h"

struct notation {
    char decimal_mark; /* A dot or a comma. */
    bool
        groups_thousands; /* With the other of the two, so that 1,234 or 1.234 is a whole number. */
};

/* False if the cell is no number in this notation. */
bool notation_parse(struct notation notation, struct span cell, double *value);

/* Whether it is a number in any notation. */
bool notation_any_fits(struct span cell);

/* What a file's numbers have shown of its notation. */
struct notation_clues {
    struct notation proven;  /* Its mark is that of the first number with one reading, or 0. */
    bool has_doubtful_comma; /* As in 1,234. */
    bool has_doubtful_dot;
};

void notation_note(struct notation_clues *clues, struct span cell);

#endif
