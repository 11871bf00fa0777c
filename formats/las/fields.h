/* The fields of LAS's point formats, under the names that laspy gives them. */
#ifndef FORMATS_LAS_FIELDS_H
#define FORMATS_LAS_FIELDS_H

#include "formats/columns.h"

enum {
    LAS_POINT_FORMATS = 11,
    LAS_FIRST_EXTENDED_FORMAT = 6,
    LAS_MOST_FIELDS = 26,
    LAS_POSITION_BYTES = 3 * sizeof(int32_t),
    LAS_AT_RETURN_NUMBER = 14
};

/* Where each part of a point starts, after the core that all have. 0 if the format lacks it. */
struct las_layout {
    bool is_extended;
    size_t time;
    size_t color;
    size_t infrared;
    size_t waveform;
    size_t bytes; /* Extra bytes start here. */
};

struct las_layout las_layout_of(unsigned point_format);

struct las_field {
    const char *name;
    struct packing packing;
};

struct las_fields {
    struct las_field items[LAS_MOST_FIELDS];
    size_t count;
};

/* All that follow the position, in their order. */
struct las_fields las_fields_of(unsigned point_format);

/* NULL if none has exactly this name. */
const struct las_field *las_find_field(const struct las_fields *fields, const char *name);

#endif
