#include "formats/source.h"

#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static pcell_status fail_to(const char *action, const char *path)
{
    return FAIL(PCELL_ERROR_SYSTEM, "%s: cannot %s: %s", path, action, strerror(errno));
}

pcell_status source_measure(struct source *source)
{
    struct stat file;
    if (fstat(source->descriptor, &file) != 0)
        return fail_to("read it", source->path);
    source->size = (uint64_t)file.st_size;
    source->modified = file.st_mtim;
    return PCELL_OK;
}

/* `descriptor` is the result of the call just made, so it may be -1. */
static pcell_status adopt(struct source *source, int descriptor, const char *path)
{
    *source = (struct source){.descriptor = descriptor};
    if (descriptor < 0)
        return fail_to("keep it open", path);
    source->path = memory_copy_text(path);
    if (source->path)
        return source_measure(source);
    close(descriptor);
    return PCELL_ERROR_MEMORY;
}

pcell_status source_open_scratch(struct source *source, const char *path)
{
    return adopt(source, memfd_create("pointcell", MFD_CLOEXEC), path);
}

pcell_status source_append(struct source *source, const void *data, size_t bytes)
{
    struct span rest = {data, bytes};
    while (rest.length > 0) {
        const ssize_t written =
            pwrite(source->descriptor, rest.start, rest.length, (off_t)source->size);
        if (written < 0)
            return fail_to("hold it in memory", source->path);
        rest = span_after(rest, (size_t)written);
        source->size += (uint64_t)written;
    }
    return source_measure(source);
}

pcell_status source_open(struct source *source, struct input *input)
{
    if (input->size_known)
        return adopt(source, fcntl(input->descriptor, F_DUPFD_CLOEXEC, 0), input->path);
    TRY(source_open_scratch(source, input->path));
    struct span bytes;
    do {
        TRY(input_peek(input, 1, &bytes));
        TRY(source_append(source, bytes.start, bytes.length));
        input_consume(input, bytes.length);
    } while (bytes.length > 0);
    return PCELL_OK;
}

void source_close(struct source *source)
{
    if (source->path)
        close(source->descriptor);
    memory_free(source->path);
    *source = (struct source){0};
}

/* The time of the last change of status will not do: a rename over the file sets that too. */
pcell_status source_check_unchanged(const struct source *source)
{
    struct source now = *source;
    TRY(source_measure(&now));
    if (now.size != source->size || now.modified.tv_sec != source->modified.tv_sec ||
        now.modified.tv_nsec != source->modified.tv_nsec)
        return FAIL_IN_SOURCE(source, "it has been changed since it was opened, and its points' "
                                      "attributes can no longer be read from it");
    return PCELL_OK;
}

pcell_status source_read(const struct source *source, uint64_t position, void *to, size_t bytes)
{
    size_t done = 0;
    while (done < bytes && source_holds(source, position, bytes)) {
        const ssize_t result =
            pread(source->descriptor, (char *)to + done, bytes - done, (off_t)(position + done));
        if (result == 0)
            break;
        if (result > 0)
            done += (size_t)result;
        else if (errno != EINTR)
            return fail_to("read it", source->path);
    }
    TRY(source_check_unchanged(source));
    if (done < bytes)
        return FAIL_IN_SOURCE(source,
                              "it is truncated: the data end before the header says they do");
    return PCELL_OK;
}

struct source_alias source_alias(const struct source *source)
{
    struct source_alias alias;
    snprintf(alias.path, sizeof alias.path, "/proc/self/fd/%d", source->descriptor);
    return alias;
}
