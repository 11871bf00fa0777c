#include "runtime/cache.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { NEEDED_BYTES = 1 << 20 };

/* A folder in a shared place could have been laid there by another user, and what is in
 * ours gets run. */
bool cache_make_folder(const char *path)
{
    struct stat status;
    mkdir(path, S_IRWXU);
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           (status.st_mode & (S_IWGRP | S_IWOTH)) == 0 && access(path, R_OK | W_OK | X_OK) == 0;
}

bool cache_has_room(const char *folder)
{
    struct statvfs disk;
    return statvfs(folder, &disk) != 0 || (uint64_t)disk.f_bavail * disk.f_frsize >= NEEDED_BYTES;
}

/* PARENT/SUBFOLDER/OURS. */
struct place {
    const char *parent;
    const char *subfolder;
    const char *ours;
};

static bool make_in(struct place place, const char *name, char *folder)
{
    if (!place.parent || place.parent[0] != '/')
        return false;
    const int length = snprintf(folder, CACHE_FOLDER_BYTES, "%s%s/%s/%s", place.parent,
                                place.subfolder, place.ours, name);
    if (length >= CACHE_FOLDER_BYTES)
        return false;

    char path[CACHE_PATH_BYTES];
    snprintf(path, sizeof path, "%s%s", place.parent, place.subfolder);
    mkdir(path, S_IRWXU);
    snprintf(path, sizeof path, "%s%s/%s", place.parent, place.subfolder, place.ours);
    return cache_make_folder(path) && cache_make_folder(folder) && cache_has_room(folder);
}

bool cache_find(const char *name, bool (*is_usable)(const char *folder),
                char folder[CACHE_FOLDER_BYTES])
{
    char per_user[32];
    snprintf(per_user, sizeof per_user, "pointcell-%u", (unsigned)geteuid());
    const struct place places[] = {
        {getenv("XDG_CACHE_HOME"), "", "pointcell"},
        {getenv("HOME"), "/.cache", "pointcell"},
        {getenv("TMPDIR"), "", per_user},
        {"/tmp", "", per_user},
        {"/dev/shm", "", per_user},
    };
    for (size_t i = 0; i < sizeof places / sizeof places[0]; i++)
        if (make_in(places[i], name, folder) && (!is_usable || is_usable(folder)))
            return true;
    return false;
}
