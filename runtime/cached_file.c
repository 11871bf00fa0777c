/* A file is its content, and then a hash of the key and the content. */
#include "runtime/cached_file.h"

#include "runtime/hash.h"
#include "support/memory.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

static bool find_path(const char *cache, uint64_t key, char path[CACHE_PATH_BYTES])
{
    char folder[CACHE_FOLDER_BYTES];
    if (!cache_find(cache, NULL, folder))
        return false;
    snprintf(path, CACHE_PATH_BYTES, "%s/%016" PRIx64, folder, key);
    return true;
}

static void *read_checked(int file, uint64_t key, size_t *bytes)
{
    uint64_t seal = 0;
    struct stat status;
    if (fstat(file, &status) != 0 || status.st_size <= (off_t)sizeof seal)
        return NULL;
    *bytes = (size_t)status.st_size - sizeof seal;
    void *content = memory_aligned(*bytes, 1);
    if (!content)
        return NULL;

    const struct iovec parts[] = {{content, *bytes}, {&seal, sizeof seal}};
    if (readv(file, parts, 2) == status.st_size && seal == hash_bytes(key, content, *bytes))
        return content;
    memory_free(content);
    return NULL;
}

static void *read_path(const char *path, uint64_t key, size_t *bytes)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return NULL;
    void *content = read_checked(file, key, bytes);
    close(file);
    return content;
}

void *cached_file_read(const char *cache, uint64_t key, size_t *bytes)
{
    char path[CACHE_PATH_BYTES];
    return find_path(cache, key, path) ? read_path(path, key, bytes) : NULL;
}

bool cached_file_find(const char *cache, uint64_t key, char path[CACHE_PATH_BYTES])
{
    size_t bytes = 0;
    void *content = find_path(cache, key, path) ? read_path(path, key, &bytes) : NULL;
    const bool is_whole = content != NULL;
    memory_free(content);
    return is_whole;
}

/* The rename lets other processes see all of the file or none of it. */
void cached_file_write(const char *cache, uint64_t key, const void *content, size_t bytes)
{
    char path[CACHE_PATH_BYTES];
    char temporary[CACHE_PATH_BYTES + sizeof ".XXXXXX"];
    if (!find_path(cache, key, path))
        return;
    snprintf(temporary, sizeof temporary, "%s.XXXXXX", path);
    const int file = mkostemp(temporary, O_CLOEXEC);
    if (file < 0)
        return;

    uint64_t seal = hash_bytes(key, content, bytes);
    const struct iovec parts[] = {{(void *)content, bytes}, {&seal, sizeof seal}};
    const bool written = writev(file, parts, 2) == (ssize_t)(bytes + sizeof seal);
    if (close(file) != 0 || !written || rename(temporary, path) != 0)
        unlink(temporary);
}
