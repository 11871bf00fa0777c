/* NumPy's strings: a fixed number of letters, padded with zeros. */
#ifndef FORMATS_NPY_STRINGS_H
#define FORMATS_NPY_STRINGS_H

#include "formats/span.h"

enum { BYTES_PER_UNICODE_LETTER = 4 };

/* Stores text as little-endian UTF-32, in room for `letters`. What is not UTF-8 is Latin-1. */
void npy_string_store(char *to, size_t letters, const char *text);

/* Turns UTF-32 into UTF-8, which takes no more bytes. */
struct span npy_string_load(char *text, struct span stored, bool big_endian);

/* A string of bytes, without its padding. */
struct span npy_string_trim(struct span stored);

#endif
