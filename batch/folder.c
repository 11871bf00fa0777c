#include "batch/folder.h"

#include "batch/text.h"
#include "commands/output_paths.h"
#include "support/error.h"
#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define FORMAT_NAME "pointcell-batch"
enum { FORMAT_VERSION = 1 };

pcell_status make_folders_for(const char *path)
{
    struct folder folder = folder_of(path);
    if (access(folder.path, F_OK) == 0)
        return PCELL_OK;
    for (char *slash = strchr(folder.path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(folder.path, 0777) != 0 && errno != EEXIST)
            return FAIL(PCELL_ERROR_FILE, "%s: cannot make the folder: %s", folder.path,
                        strerror(errno));
        *slash = '/';
    }
    return PCELL_OK;
}

static pcell_status check_version(int descriptor, const char *path)
{
    json_t *format = json_loadfd(descriptor, 0, NULL);
    const char *name = json_string_value(json_object_get(format, "format"));
    const bool is_ours = name && strcmp(name, FORMAT_NAME) == 0;
    const json_int_t version = json_integer_value(json_object_get(format, "version"));
    json_decref(format);
    if (!is_ours || version < 1)
        return FAIL(PCELL_ERROR_FILE, "%s: it does not describe a batch; choose another folder",
                    path);
    if (version > FORMAT_VERSION)
        return FAIL(PCELL_ERROR_FILE,
                    "%s: the folder has format %lld, from a later release; this one knows up to %d",
                    path, (long long)version, FORMAT_VERSION);
    return PCELL_OK;
}

/* The file is written in place, since the lock is on it. An empty one is a batch's that was killed
 * as it began. */
static pcell_status settle_version(int descriptor, const char *path)
{
    struct stat file;
    if (fstat(descriptor, &file) == 0 && file.st_size > 0)
        return check_version(descriptor, path);
    if (dprintf(descriptor, "{\"format\": \"" FORMAT_NAME "\", \"version\": %d}\n",
                FORMAT_VERSION) < 0)
        return FAIL(PCELL_ERROR_SYSTEM, "%s: cannot write it: %s", path, strerror(errno));
    return PCELL_OK;
}

static pcell_status claim(const char *folder, const char *path, const char *results, int *lock)
{
    TRY(make_folders_for(path));
    if (access(path, F_OK) != 0 && access(results, F_OK) == 0)
        return FAIL(PCELL_ERROR_FILE,
                    "%s: there is no " FORMAT_FILE " beside it, so it is not a batch's; choose "
                    "another folder",
                    results);
    *lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (*lock < 0)
        return FAIL(PCELL_ERROR_FILE, "%s: cannot create it: %s", path, strerror(errno));
    /* Some clusters' file systems have no locks, which is no reason to stop. */
    if (flock(*lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return FAIL(PCELL_ERROR_FILE, "%s: another batch is at work in it", folder);
    return settle_version(*lock, path);
}

pcell_status folder_claim(const char *folder, int *lock)
{
    *lock = -1;
    char *path = text_of("%s/" FORMAT_FILE, folder);
    char *results = text_of("%s/" PCELL_BATCH_RESULTS, folder);
    const pcell_status status =
        path && results ? claim(folder, path, results, lock) : PCELL_ERROR_MEMORY;
    memory_free(path);
    memory_free(results);
    return status;
}
