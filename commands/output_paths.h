/* Mistakes in the names of output files that can be seen before any work is spent. */
#ifndef COMMANDS_OUTPUT_PATHS_H
#define COMMANDS_OUTPUT_PATHS_H

#include "commands/messages.h"

#include <limits.h>
#include <stdbool.h>

struct named_path {
    const char *path;              /* NULL if it was not given. */
    const char *what;              /* As in "the target". */
    const char *const *extensions; /* Those that an output may have, then NULL. NULL for any. */
};

/* Complains if the output cannot be written, has a wrong extension, or would replace one of the
 * paths to keep, which end with one that has no `what`. */
enum exit_status check_output(struct named_path output, const struct named_path *to_keep);
#define CHECK_OUTPUT(output, ...)                                                                  \
    check_output(output, (const struct named_path[]){__VA_ARGS__, {0}})

/* Sets errno if not. */
bool can_write(const char *path);

const char *base_name(const char *path);

/* Its path ends with a dot. */
struct folder {
    char path[PATH_MAX];
};
struct folder folder_of(const char *path);

/* Ignores letter case. */
bool has_extension(const char *path, const char *extension);

bool is_standard_output(const char *path);

/* Whether it is a device, a pipe or an open descriptor. */
bool is_stream(const char *path);

/* They need not exist yet. */
bool are_same_file(const char *path, const char *other);

#endif
