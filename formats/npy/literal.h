/* Taking the pieces of a Python literal off the front of a text. Blanks before one are passed. */
#ifndef FORMATS_NPY_LITERAL_H
#define FORMATS_NPY_LITERAL_H

#include "formats/input.h"

enum { MOST_AXES = 3 };

struct npy_shape {
    size_t axes;
    uint64_t extents[MOST_AXES]; /* The first few. */
    struct excerpt text;         /* Without its brackets. */
};

/* These are false if something else comes next. */
bool literal_take(struct span *rest, const char *word);

/* `text` is what stands between the quotes, with its backslashes. */
bool literal_take_string(struct span *rest, struct span *text);

/* A tuple of counts. */
pcell_status literal_take_shape(const struct input *input, struct span *rest,
                                struct npy_shape *shape);

static inline pcell_status fail_malformed(const struct input *input, struct span rest)
{
    return FAIL_IN_FILE(input, "its .npy header is malformed at '%s'", span_excerpt(rest).text);
}

#endif
