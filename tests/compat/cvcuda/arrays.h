/* Host arrays of up to three dimensions, arranged in memory in several ways. */
#ifndef TESTS_COMPAT_CVCUDA_ARRAYS_H
#define TESTS_COMPAT_CVCUDA_ARRAYS_H

#include <nvcv/Tensor.h>

enum arrangement { PACKED, PADDED_ROWS, SPREAD_ELEMENTS, BACKWARDS, TRANSPOSED, ARRANGEMENTS };

/* The first 0 ends it. */
struct shape {
    int64_t extents[4];
};

struct array {
    NVCVTensorData data;
    char *buffer; /* NULL for an array that is left out. */
    size_t bytes;
};

/* Every byte starts with the same mark, so that a stray write shows. */
struct array array_make(NVCVDataType type, struct shape shape, enum arrangement arrangement);

/* Another with the same strides, and only the mark in it. */
struct array array_blank_like(const struct array *array);

/* The same elements in another buffer. */
struct array array_moved_to(const struct array *array, void *buffer);

/* Leaves it left out. */
void array_free(struct array *array);

double array_get(const struct array *array, int64_t sample, int64_t row, int64_t column);
void array_set(struct array *array, int64_t sample, int64_t row, int64_t column, double value);

#endif
