/* A file that is read at any place, by any thread, and that a cloud may hold on to. It stays the
 * same file when it is renamed, replaced or deleted. */
#ifndef FORMATS_SOURCE_H
#define FORMATS_SOURCE_H

#include "formats/input.h"

#include <time.h>

struct source {
    char *path; /* NULL until it is open. */
    int descriptor;
    uint64_t size;
    struct timespec modified;
};

/* Opens the whole of the file that `input` reads. Of a pipe it makes a copy in memory, which
 * consumes the input. Whether or not it succeeds, source_close() must follow. */
pcell_status source_open(struct source *source, struct input *input);

/* Opens an empty file in memory, which messages call `path`. source_close() must follow. */
pcell_status source_open_scratch(struct source *source, const char *path);

/* Adds to the end of a scratch file. */
pcell_status source_append(struct source *source, const void *data, size_t bytes);

/* Takes the file as it now is for the unchanged one. */
pcell_status source_measure(struct source *source);

/* It also takes a zeroed source. */
void source_close(struct source *source);

/* Fails if the file has been written to since it was opened. */
pcell_status source_check_unchanged(const struct source *source);

/* Reads bytes that must be there, and unchanged. */
pcell_status source_read(const struct source *source, uint64_t position, void *to, size_t bytes);

static inline bool source_holds(const struct source *source, uint64_t position, uint64_t bytes)
{
    return position <= source->size && bytes <= source->size - position;
}

/* A path that opens this very file, for a library that takes nothing else. */
struct source_alias {
    char path[32];
};
struct source_alias source_alias(const struct source *source);

/* As FAIL, for malformed content. The message gains the file's name. */
#define FAIL_IN_SOURCE(source, ...)                                                                \
    FAIL_IN_FILE(&(const struct input){.path = (source)->path}, __VA_ARGS__)

#endif
