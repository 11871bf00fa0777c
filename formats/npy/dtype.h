/* NumPy's description of an element: one number, or a record of named fields. */
#ifndef FORMATS_NPY_DTYPE_H
#define FORMATS_NPY_DTYPE_H

#include "formats/input.h"

#include <pointcell/points.h>

enum { NPY_NAME_BYTES = 256 };

enum npy_text { NPY_NO_TEXT, NPY_BYTE_STRING, NPY_UNICODE_STRING };

struct npy_field {
    char name[NPY_NAME_BYTES]; /* In UTF-8. Padding has none. */
    bool is_number;            /* What is not is described as bytes. */
    pcell_type type;           /* For float16, PCELL_UINT16. */
    enum npy_text text;
    bool is_float16;
    bool big_endian;
    size_t count;
    size_t offset;
};

/* Nested records are flattened. A plain type has one field. */
struct npy_dtype {
    bool is_structured;
    struct npy_field *fields; /* The owner frees them, even after a failure. */
    size_t field_count;
    size_t values;
    size_t bytes;
};

/* Takes the value of 'descr' off `rest`, into an empty dtype. */
pcell_status npy_dtype_take(const struct input *input, struct span *rest, bool is_latin1,
                            struct npy_dtype *dtype);

/* Ignores letter case. NULL if there is none. */
const struct npy_field *npy_dtype_find(const struct npy_dtype *dtype, const char *name);

/* The type that holds a field's values once they are read. */
static inline pcell_type npy_field_type(const struct npy_field *field)
{
    return field->is_float16 ? PCELL_FLOAT32 : field->type;
}

/* NumPy's code for a type, without the byte order: "f4", "u1" and so on. */
const char *npy_type_code(pcell_type type);

#endif
