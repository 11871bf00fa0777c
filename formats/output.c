#include "formats/output.h"

#include "formats/span.h"
#include "formats/unfinished.h"
#include "support/error.h"
#include "support/plain_locale.h"

#include <pointcell/files.h>

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static pcell_status fail_to_write(const struct output *output)
{
    return FAIL(PCELL_ERROR_SYSTEM, "%s: cannot write it: %s", output->path, strerror(errno));
}

/* Unless the disk is at fault, a file that cannot be created has a wrong path. */
static pcell_status fail_to_create(const struct output *output)
{
    if (errno == ENOSPC || errno == EDQUOT || errno == EIO)
        return fail_to_write(output);
    return FAIL(PCELL_ERROR_FILE, "%s: cannot create it: %s", output->path, strerror(errno));
}

bool output_is_stream(const char *path)
{
    /* These may lead to a plain file, but a rename would take it from whoever has it open. */
    static const char *const descriptors[] = {"/dev/stdout", "/dev/stderr", "/dev/fd/",
                                              "/proc/self/fd/"};
    for (size_t i = 0; i < sizeof descriptors / sizeof descriptors[0]; i++) {
        if (span_starts_with(span_of(path), descriptors[i]))
            return true;
    }
    struct stat file;
    return stat(path, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode);
}

/* Follows links, so that they keep pointing at the new content. */
static bool find_destination(struct output *output)
{
    if (realpath(output->path, output->destination))
        return true;
    if (errno != ENOENT)
        return false;
    errno = ENAMETOOLONG;
    return snprintf(output->destination, PATH_MAX, "%s", output->path) < PATH_MAX;
}

static int folder_length(const struct output *output)
{
    const char *slash = strrchr(output->destination, '/');
    return slash ? (int)(slash - output->destination) + 1 : 0;
}

/* A name beside the destination, which this process has not used. Sets errno if there is none. */
static bool invent_name(struct output *output, char name[PATH_MAX])
{
    static atomic_uint attempts;
    errno = ENAMETOOLONG;
    if (snprintf(name, PATH_MAX, "%.*s.pointcell-%ld-%u.tmp", folder_length(output),
                 output->destination, (long)getpid(), atomic_fetch_add(&attempts, 1)) >= PATH_MAX)
        return false;
    unfinished_strike(output->listing);
    output->listing = unfinished_list(name);
    return true;
}

/* Returns a descriptor or -1. mkstemp() would ignore the umask and make the file private. */
static int create_named(struct output *output)
{
    int descriptor = -1;
    do {
        if (invent_name(output, output->temporary))
            descriptor = open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (descriptor < 0 && errno == EEXIST);
    if (descriptor < 0)
        output->temporary[0] = '\0';
    return descriptor;
}

/* Returns a descriptor or -1. A file with no name vanishes if the process is killed. Only some
 * file systems have them, and giving one a name takes /proc. */
static int create_nameless(struct output *output)
{
#ifdef O_TMPFILE
    char folder[PATH_MAX + 1];
    snprintf(folder, sizeof folder, "%.*s.", folder_length(output), output->destination);
    const int descriptor = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return -1;
    snprintf(output->temporary, PATH_MAX, "/proc/self/fd/%d", descriptor);
    output->is_nameless = access(output->temporary, F_OK) == 0;
    if (output->is_nameless)
        return descriptor;
    close(descriptor);
#endif
    (void)output;
    return -1;
}

static int create_temporary(struct output *output)
{
    const int descriptor = create_nameless(output);
    return descriptor >= 0 ? descriptor : create_named(output);
}

/* A link cannot replace a file, so the complete file takes a temporary name for a moment. */
static pcell_status give_name(struct output *output)
{
    char name[PATH_MAX];
    while (!invent_name(output, name) ||
           linkat(AT_FDCWD, output->temporary, AT_FDCWD, name, AT_SYMLINK_FOLLOW) != 0) {
        if (errno != EEXIST)
            return fail_to_create(output);
    }
    memcpy(output->temporary, name, sizeof name);
    output->is_nameless = false;
    return PCELL_OK;
}

/* Returns a descriptor or -1. An old file's permissions are respected, and passed on. */
static int open_replacement(struct output *output)
{
    if (!find_destination(output))
        return -1;
    struct stat old;
    if (stat(output->destination, &old) != 0)
        return create_temporary(output);
    errno = EISDIR;
    if (S_ISDIR(old.st_mode) || access(output->destination, W_OK) != 0)
        return -1;
    const int descriptor = create_temporary(output);
    if (descriptor >= 0)
        fchmod(descriptor, old.st_mode & 0777); /* Some file systems have no modes. */
    return descriptor;
}

pcell_status output_open(struct output *output, const char *path)
{
    *output = (struct output){.path = path};
    const int descriptor = output_is_stream(path) ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC)
                                                  : open_replacement(output);
    if (descriptor < 0)
        return fail_to_create(output);
    output->stream = fdopen(descriptor, "w");
    if (output->stream)
        return PCELL_OK;
    const pcell_status status = fail_to_write(output);
    close(descriptor);
    return status;
}

pcell_status output_write(struct output *output, const void *data, size_t bytes)
{
    if (output_is_rehearsal(output))
        return PCELL_OK;
    return fwrite(data, 1, bytes, output->stream) == bytes ? PCELL_OK : fail_to_write(output);
}

pcell_status output_print(struct output *output, const char *format, ...)
{
    if (output_is_rehearsal(output))
        return PCELL_OK;
    locale_t own = plain_locale_enter();
    if (!own)
        return fail_to_write(output);
    va_list arguments;
    va_start(arguments, format);
    const bool written = vfprintf(output->stream, format, arguments) >= 0;
    va_end(arguments);
    const pcell_status status = written ? PCELL_OK : fail_to_write(output);
    plain_locale_leave(own);
    return status;
}

/* Some file systems admit to being full only when they are synchronised. */
static pcell_status flush(const struct output *output)
{
    if (fflush(output->stream) != 0)
        return fail_to_write(output);
    if (output->temporary[0] && fsync(fileno(output->stream)) != 0 && errno != EINVAL)
        return fail_to_write(output);
    return PCELL_OK;
}

static pcell_status settle(struct output *output, pcell_status status)
{
    if (status == PCELL_OK)
        status = flush(output);
    if (status == PCELL_OK && output->is_nameless)
        status = give_name(output);
    if (output->stream && fclose(output->stream) != 0 && status == PCELL_OK)
        status = fail_to_write(output);
    if (!output->temporary[0] || output->is_nameless)
        return status;
    if (status == PCELL_OK && rename(output->temporary, output->destination) != 0)
        status = fail_to_create(output);
    if (status != PCELL_OK)
        unlink(output->temporary);
    return status;
}

pcell_status output_close(struct output *output, pcell_status status)
{
    status = settle(output, status);
    unfinished_strike(output->listing);
    output->listing = NULL;
    return status;
}

pcell_status pcell_bytes_write(const char *path, const void *data, size_t bytes)
{
    if (!path || (!data && bytes > 0))
        return FAIL(PCELL_ERROR_ARGUMENT, "pcell_bytes_write: the path or the data is NULL");
    struct output output;
    pcell_status status = output_open(&output, path);
    if (status == PCELL_OK && bytes > 0)
        status = output_write(&output, data, bytes);
    return output_close(&output, status);
}
