/* The first lines of a table in text, from which its layout is worked out. */
#ifndef FORMATS_SAMPLE_H
#define FORMATS_SAMPLE_H

#include "formats/input.h"
#include "formats/text/row_names.h"

enum { SAMPLE_LINES = 192 };

struct sample_line {
    struct span text; /* Without a comment's marker, or a row's remark. */
    size_t number;
    bool is_comment;
};

/* It leaves out empty rows, and lasts until the input is read again. */
struct line_sample {
    struct sample_line lines[SAMPLE_LINES];
    size_t count;
    char declared_separator; /* By Excel's "sep=;", or 0. */
    struct row_names row_names;
    struct input rest; /* A preview of what follows the lines. */
};

/* Consumes nothing. */
pcell_status sample_take(struct input *input, struct line_sample *sample);

#endif
