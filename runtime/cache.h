/* Folders, private to the user, for what is kept between runs and can be made again. */
#ifndef RUNTIME_CACHE_H
#define RUNTIME_CACHE_H

#include <stdbool.h>

/* StarPU holds such a folder and the names below it in 256 bytes. */
enum { CACHE_FOLDER_BYTES = 180, CACHE_PATH_BYTES = 512 };

/* Makes the folder called `name` in the first place where that works and `is_usable`, unless it is
 * NULL, agrees. Returns false if there is none. */
bool cache_find(const char *name, bool (*is_usable)(const char *folder),
                char folder[CACHE_FOLDER_BYTES]);

/* Makes a folder unless it exists, and tells whether the user, and nobody else, can write to it. */
bool cache_make_folder(const char *path);

bool cache_has_room(const char *folder);

#endif
