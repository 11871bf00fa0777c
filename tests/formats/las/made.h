/* LAS files made byte by byte from the specification, with none of the library's own tables. */
#ifndef TESTS_FORMATS_LAS_MADE_H
#define TESTS_FORMATS_LAS_MADE_H

#include "tests/formats/samples.h"

enum { MADE_POINTS = 3, MADE_FORMATS = 11 };

struct made_record {
    const char *user; /* NULL ends a list. */
    unsigned id;
    const void *data;
    size_t length;
};

/* Point i lies (100 i, -200 i, 7 + i) steps from (500000, 4000000, 0). It is return i + 1 of 3, and
 * has the extra bytes i + 1, i + 2, and so on. */
struct recipe {
    unsigned minor_version;
    unsigned format;
    unsigned encoding;
    double scale; /* 0 for 0.01. */
    size_t extra_bytes;
    struct made_record records[4];
    struct made_record extended[3]; /* The last is the waveforms, if the encoding says so. */
};

/* In the oldest version that has the format. */
struct recipe plain_recipe(unsigned format);

void put_las(struct sample *sample, const struct recipe *recipe);

/* Returns the path of a new file. */
const char *save_las(const struct recipe *recipe);

/* Appends a descriptor of extra bytes. The scale and offset are those of each element. */
void put_descriptor(struct sample *sample, const char *name, unsigned type, unsigned options,
                    double scale, double offset);

/* Asserts every standard field of the last point. */
void assert_made_fields(const pcell_cloud *cloud, unsigned format);

void set_integer(struct sample *sample, size_t at, uint64_t value, size_t bytes);
uint64_t integer_at(const struct sample *sample, size_t at, size_t bytes);
double double_at(const struct sample *sample, size_t at);

void load_sample(const char *path, struct sample *sample);

/* Reads `from`, writes it as `name` with `transform` (or NULL), and returns the new path. `report`
 * may be NULL. */
const char *convert(const char *from, const char *name, const pcell_transform *transform,
                    pcell_write_report *report);

/* Asserts that a written file is a made one, but for the name of its software. */
void assert_same_las(const char *written, const char *made);

#endif
