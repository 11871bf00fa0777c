/* A file that appears whole or not at all: it is written beside its place, and then renamed. */
#ifndef FORMATS_OUTPUT_H
#define FORMATS_OUTPUT_H

#include <pointcell/status.h>

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

struct output {
    const char *path;
    FILE *stream;
    char destination[PATH_MAX]; /* `path`, or the file that it links to. */
    char temporary[PATH_MAX];   /* A path to the file in the making. Empty for a stream. */
    bool is_nameless;           /* That path then leads through /proc. */
    struct unfinished *listing;
};

/* Whether `path` is a device, a pipe or an open descriptor, which is written directly. */
bool output_is_stream(const char *path);

/* Whether or not it succeeds, output_close() must follow. */
pcell_status output_open(struct output *output, const char *path);

/* An output that keeps nothing, and needs no closing. `path` is only for messages. */
static inline struct output output_rehearsal(const char *path)
{
    return (struct output){.path = path};
}

static inline bool output_is_rehearsal(const struct output *output)
{
    return !output->stream;
}

pcell_status output_write(struct output *output, const void *data, size_t bytes);

/* As fprintf(), in the C locale. */
pcell_status output_print(struct output *output, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Puts the file in place if `status` is PCELL_OK, else removes it. Returns the first failure. */
pcell_status output_close(struct output *output, pcell_status status);

#endif
