#include "commands/output_paths.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_standard_output(const char *path)
{
    return path && (strcmp(path, "/dev/stdout") == 0 || strcmp(path, "/dev/fd/1") == 0);
}

bool is_stream(const char *path)
{
    struct stat file;
    if (is_standard_output(path) || strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0)
        return true;
    return stat(path, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode);
}

bool has_extension(const char *path, const char *extension)
{
    const size_t length = strlen(path);
    return length >= strlen(extension) &&
           strcasecmp(path + length - strlen(extension), extension) == 0;
}

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

struct folder folder_of(const char *path)
{
    struct folder folder;
    snprintf(folder.path, sizeof folder.path, "%.*s.", (int)(base_name(path) - path), path);
    return folder;
}

/* Even an old file needs its folder to be writable, for the new one's sake. */
bool can_write(const char *path)
{
    struct stat file;
    if (stat(path, &file) == 0) {
        errno = EISDIR;
        if (S_ISDIR(file.st_mode) || access(path, W_OK) != 0)
            return false;
    } else if (errno != ENOENT) {
        return false;
    }
    return access(folder_of(path).path, W_OK | X_OK) == 0;
}

static enum exit_status check_extension(struct named_path output)
{
    char list[64] = "";
    for (const char *const *extension = output.extensions; *extension; extension++) {
        if (has_extension(output.path, *extension))
            return STATUS_SUCCESS;
        const char *joint = extension[1] ? ", " : " or ";
        const size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s", used > 0 ? joint : "", *extension);
    }
    complain("%s: the name must end in %s to hold %s", output.path, list, output.what);
    return STATUS_BAD_INPUT;
}

static bool exist_as_one_file(const char *path, const char *other)
{
    struct stat first;
    struct stat second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool are_same_file(const char *path, const char *other)
{
    if (exist_as_one_file(path, other))
        return true;
    return strcmp(base_name(path), base_name(other)) == 0 &&
           exist_as_one_file(folder_of(path).path, folder_of(other).path);
}

enum exit_status check_output(struct named_path output, const struct named_path *to_keep)
{
    if (!output.path || is_stream(output.path))
        return STATUS_SUCCESS;
    if (!can_write(output.path)) {
        complain("%s: cannot create it: %s", output.path, strerror(errno));
        return STATUS_BAD_INPUT;
    }
    for (; to_keep->what; to_keep++) {
        if (to_keep->path && are_same_file(output.path, to_keep->path)) {
            complain("%s: writing it would replace %s", output.path, to_keep->what);
            return STATUS_BAD_INPUT;
        }
    }
    return output.extensions ? check_extension(output) : STATUS_SUCCESS;
}
