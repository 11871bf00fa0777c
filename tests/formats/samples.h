/* Making small files in a test's scratch folder, and looking at what was read from them. */
#ifndef TESTS_FORMATS_SAMPLES_H
#define TESTS_FORMATS_SAMPLES_H

#include "tests/common/harness.h"

#include <pointcell/files.h>

#include <stdio.h>

/* The content of a file in the making. */
struct sample {
    char bytes[16384];
    size_t length;
    bool big_endian;
};

void put_text(struct sample *sample, const char *format, ...) __attribute__((format(printf, 2, 3)));
void put_bytes(struct sample *sample, const void *data, size_t length);
void put_integer(struct sample *sample, uint64_t value, size_t bytes);
void put_float(struct sample *sample, float value);
void put_double(struct sample *sample, double value);

/* These return the path of the file that they write. */
const char *save_sample(const char *name, const struct sample *sample);
const char *save_text(const char *name, const char *text);

void write_file(const char *path, const void *data, size_t length);

/* A file's bytes and a NUL, for the caller to free. `length` may be NULL. */
char *load_file(const char *path, size_t *length);

pcell_cloud *read_cloud(const char *path);

/* Frees `cloud`, and returns what is read from the PLY that it was written to. */
pcell_cloud *through_ply(pcell_cloud *cloud);

/* The value of the field with exactly this name. */
double field_value(const pcell_cloud *cloud, size_t row, const char *name);

void assert_row(pcell_points points, size_t row, double x, double y, double z);

/* `names` has a space between two. */
void assert_fields(const pcell_cloud *cloud, const char *names);

/* Asserts that the file is refused, with `words` and its path in the message. */
void assert_refused(const char *path, const char *words);

pcell_array *read_array(const char *path);

double array_value(const pcell_array *array, size_t row, size_t column);

/* Asserts a file's type, shape and values, row after row. A NaN equals a NaN. */
void assert_array(const char *path, pcell_type type, size_t rows, size_t dimensions,
                  const double *values);

/* As assert_refused(). */
void assert_array_refused(const char *path, const char *words);

/* Writes `values` as an array of `type`, in the format that the name gives. Returns the path. */
const char *save_array(const char *name, pcell_type type, size_t rows, size_t dimensions,
                       const double *values);

/* Makes a named pipe, and a child process that writes into it. */
void feed_pipe(const char *path, const void *data, size_t length);

/* Gives this process a locale with a decimal comma; or says that the test is skipped, and fails. */
bool select_decimal_comma(void);

/* For tables of text files: the content, and words from the message that refuses it. */
struct refusal {
    const char *text;
    const char *words;
};

#endif
