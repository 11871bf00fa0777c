/* What one row of a file holds, and which of its columns mean something to us. */
#ifndef FORMATS_COLUMNS_H
#define FORMATS_COLUMNS_H

#include "formats/input.h"

#include <pointcell/points.h>

enum { MOST_VALUES_PER_ROW = 4096 };

enum column_kind {
    COLUMN_FIELD,   /* Numbers that are kept in the cloud. */
    COLUMN_TEXT,    /* Kept too, in a pool of its own. */
    COLUMN_SKIPPED, /* Padding, or a table's labels. */
    COLUMN_LIST     /* A length and then that many values, all skipped. */
};

enum role { ROLE_NONE, ROLE_POSITION, ROLE_NORMAL, ROLE_COLOR, ROLE_PACKED_COLOR };

/* How a field lies in a binary row of fixed size. */
struct packing {
    pcell_type type;
    size_t position;
    unsigned first_bit; /* Of a field that takes part of a byte. */
    unsigned bit_count; /* 0 for any other. */
    double scale;       /* Unless it is 0, the value is the number times `scale`, plus `shift`. */
    double shift;
};

struct column {
    char *name;
    enum column_kind kind;
    pcell_type type;        /* As the file declares it. */
    pcell_type length_type; /* Of a list. */
    size_t count;           /* Values in each row. */
    struct packing packing;

    enum role role;
    size_t axis; /* Its place, from 0 to 2, in a position, normal or colour. */

    pcell_type stored_type; /* A field's type and place in the cloud's records. */
    size_t offset;
    struct text_pool *texts; /* Of a column of text, else NULL. */
};

static inline bool column_is_kept(const struct column *column)
{
    return column->kind == COLUMN_FIELD || column->kind == COLUMN_TEXT;
}

/* Whether it is a field of numbers other than the position and the normal. */
static inline bool column_is_attribute(const struct column *column)
{
    return column->kind == COLUMN_FIELD && column->role != ROLE_POSITION &&
           column->role != ROLE_NORMAL;
}

/* Whether it has the name and the size of PCL's packed colour. */
static inline bool column_may_be_packed_color(const struct column *column)
{
    const struct span name = span_of(column->name);
    return (span_is(name, "rgb") || span_is(name, "rgba")) && column->count == 1 &&
           pcell_type_bytes(column->type) == 4;
}

struct columns {
    struct column *items;
    size_t count;
};

/* Appends a field of one value. An empty name becomes "column_N". */
pcell_status columns_add(struct columns *columns, struct span name, pcell_type type);

/* Appends the three parts of a position, normal or colour. */
pcell_status columns_add_triple(struct columns *columns, enum role role, pcell_type type);

/* As columns_add(), for a column that the line last read asks for: their number is limited. */
pcell_status columns_declare(struct columns *columns, const struct input *input, struct span name,
                             pcell_type type);

/* Makes it a column of text, with no values yet. */
pcell_status column_hold_text(struct column *column);

static inline struct column *columns_last(const struct columns *columns)
{
    return &columns->items[columns->count - 1];
}

/* Frees them, which leaves an empty set. */
void columns_clear(struct columns *columns);

/* Finds positions, normals and colours by their names. Positions are required. */
pcell_status columns_assign_roles(struct columns *columns, const struct input *input);

/* Finds those that have not been found, without a word about any that are missing. */
void columns_assign_remaining_roles(struct columns *columns);

/* The first field of one value that has this name, in any letter case. NULL if there is none. */
struct column *columns_find_named(const struct columns *columns, const char *name);

/* NULL if no column has that role. */
struct column *columns_find(const struct columns *columns, enum role role, size_t axis);

/* The strength of a scanner's return, under any of its names. NULL if there is none. */
const struct column *columns_find_intensity(const struct columns *columns);

/* The name that we write for a part of a position, normal or colour. */
const char *role_name(enum role role, size_t axis);

/* The three names that give a role together, if `name` is one of them. Otherwise NULL. */
const char *const *role_names_with(struct span name);

/* The bytes of a column, and of a row, in a binary file. Lists count as empty. */
size_t column_bytes(const struct column *column);
size_t columns_row_bytes(const struct columns *columns);

/* The numbers in a row of text. Lists count as empty. */
size_t columns_row_values(const struct columns *columns);

#endif
