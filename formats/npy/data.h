/* The data that follows a .npy header. */
#ifndef FORMATS_NPY_DATA_H
#define FORMATS_NPY_DATA_H

#include "formats/array.h"
#include "formats/npy/header.h"

pcell_status npy_expect_end(struct input *input);

/* Reads the wanted rows, in the file's order, as values of the empty array's type. The file must
 * end with its last row. */
pcell_status npy_load(struct input *input, const struct npy_header *header, pcell_array *array,
                      bool big_endian);

/* Reads them as they are. The caller frees `bytes->data`, even after a failure. */
pcell_status npy_load_bytes(struct input *input, const struct npy_header *header,
                            pcell_array *bytes);

/* Values of one type that lie evenly spaced in the data. */
struct npy_series {
    const struct npy_field *field;
    const char *first;
    size_t stride;
};

/* A column of a plain array, and one of a field's values in a structured one. */
struct npy_series npy_series_of_column(const struct npy_header *header, const char *data,
                                       size_t column);
struct npy_series npy_series_of_field(const struct npy_header *header, const char *data,
                                      const struct npy_field *field, size_t index);

void npy_series_copy(char *to, struct value_layout layout, struct npy_series series, size_t count);

#endif
