/* The header of a .npy file: a magic string, a version, a length and a Python dictionary. */
#ifndef FORMATS_NPY_HEADER_H
#define FORMATS_NPY_HEADER_H

#include "formats/npy/dtype.h"
#include "formats/npy/literal.h"

struct npy_header {
    unsigned version;
    struct npy_dtype dtype;
    bool fortran_order;
    struct npy_shape shape;

    /* The shape as a table. A record is one column, and an image has a row for each pixel. */
    size_t rows;
    size_t columns;
    bool is_image;
    struct row_run wanted;
};

/* Consumes the header, and checks that the file can hold what it claims. Whether or not it
 * succeeds, npy_header_free() must follow. */
pcell_status npy_header_read(struct input *input, bool may_be_image, struct npy_header *header);
void npy_header_free(struct npy_header *header);

#endif
