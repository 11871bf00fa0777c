/* An array in memory: packed rows of one type, in the host's byte order. */
#ifndef FORMATS_ARRAY_H
#define FORMATS_ARRAY_H

#include "formats/input.h"
#include "formats/values.h"

#include <pointcell/files.h>

struct pcell_array {
    pcell_type type;
    size_t rows;
    size_t dimensions;
    size_t file_rows;

    char *data;
    size_t values; /* Those stored so far: in the end, rows times dimensions. */
    size_t capacity;
};

/* Makes room for `capacity` values in all, if there is less. */
pcell_status array_reserve(pcell_array *array, size_t capacity);

/* Adds `count` values for the caller to fill, and points `first` at them. */
pcell_status array_append(pcell_array *array, size_t count, char **first);

/* Appends binary values of the array's type. Memory grows only as they arrive. */
pcell_status array_append_from(pcell_array *array, struct input *input, size_t count,
                               bool big_endian);

/* Fills an empty array from a checked view. It fails if a number would not keep its value. */
pcell_status array_copy(pcell_array *array, pcell_vectors vectors, pcell_type type);

/* Frees all other rows. */
pcell_status array_keep_run(pcell_array *array, struct row_run run);

/* Ends the making of an array: after a failure, frees it and leaves NULL. Returns `status`. */
pcell_status array_hand_over(pcell_status status, pcell_array **array);

/* Checks a view of any type, and fills in a stride of 0. */
pcell_status array_check_view(pcell_vectors *vectors);

static inline const char *array_view_row(pcell_vectors vectors, size_t row)
{
    return (const char *)vectors.data + row * vectors.stride;
}

/* How values lie that follow each other with no gap. */
static inline struct value_layout packed_layout(pcell_type type, bool big_endian)
{
    return (struct value_layout){type, pcell_type_bytes(type), big_endian};
}

#endif
