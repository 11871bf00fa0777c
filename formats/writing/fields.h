/* The fields of an output file: positions, normals, then the cloud's other fields in order. */
#ifndef FORMATS_WRITING_FIELDS_H
#define FORMATS_WRITING_FIELDS_H

#include "formats/export.h"
#include "formats/writing/names.h"

enum text_form { TEXT_LEFT_OUT, TEXT_AS_CELLS, TEXT_AS_NUMPY_STRINGS };

/* What a format can hold, and how other programs expect to find it. */
struct dialect {
    enum name_form naming;
    enum text_form text_form;
    bool has_long_integers;
    bool has_arrays;             /* Fields of several values. */
    bool has_grid;               /* The width of an organised cloud. */
    bool has_pcl_fields;         /* normal_x, and a colour packed into one number. */
    bool is_intensity_and_color; /* Nothing else, in that order, and the colour in bytes. */
};

enum field_source {
    FROM_POSITION,
    FROM_NORMAL,
    FROM_RECORD,
    FROM_TEXT_AS_LETTERS, /* Each value is one letter, in UTF-32. */
    FROM_PACKED_RECORD,   /* The bytes red, green, blue and alpha, as 0xAARRGGBB. */
    FROM_COLOR_VIEW,      /* One channel, as a byte. */
    FROM_PACKED_VIEW      /* All three, as 0x00RRGGBB. */
};

struct field {
    char name[NAME_BYTES];
    pcell_type type;
    size_t count; /* Values in each row. */

    enum field_source source;
    size_t axis;   /* Of a position, a normal or a channel. */
    size_t offset; /* These two are of a value in the records. */
    pcell_type stored_type;
    const struct text_pool *texts; /* If that value is the place of a text. */
};

struct fields {
    const struct export_job *job;
    const struct dialect *dialect;
    struct field *items;
    size_t count;
    size_t row_bytes;
    size_t row_values;
    size_t string_bytes; /* The part of a row that NumPy's strings take. */
    size_t width;        /* Of the grid that the file keeps, or 0. */
};

static inline bool field_is_packed(const struct field *field)
{
    return field->source == FROM_PACKED_RECORD || field->source == FROM_PACKED_VIEW;
}

static inline size_t field_bytes(const struct field *field)
{
    return field->count * pcell_type_bytes(field->type);
}

/* Notes in the job's report what the dialect cannot hold. Whether or not it succeeds,
 * fields_free() must follow. */
pcell_status fields_describe(struct fields *fields, const struct export_job *job,
                             const struct dialect *dialect);
void fields_free(struct fields *fields);

#endif
