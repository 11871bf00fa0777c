/* Files in a cache folder, named by a key. One that is damaged counts as missing, and one that
 * cannot be written is left out: the caller can always make the content again. */
#ifndef RUNTIME_CACHED_FILE_H
#define RUNTIME_CACHED_FILE_H

#include "runtime/cache.h"

#include <stddef.h>
#include <stdint.h>

/* The content, for memory_free(); or NULL. `cache` is a name for cache_find(). */
void *cached_file_read(const char *cache, uint64_t key, size_t *bytes);

/* Gives the path of a file that is whole. It has a seal of 8 bytes after its content. */
bool cached_file_find(const char *cache, uint64_t key, char path[CACHE_PATH_BYTES]);

void cached_file_write(const char *cache, uint64_t key, const void *content, size_t bytes);

#endif
