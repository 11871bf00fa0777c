/* A batch's folder: its format's version, and a lock that keeps a second batch out. */
#ifndef BATCH_FOLDER_H
#define BATCH_FOLDER_H

#include <pointcell/batch.h>

#define FORMAT_FILE "batch.json"
#define SUPERSEDED_FILE "superseded.jsonl"

/* Makes the folder if need be. `*lock` is a descriptor to close at the end, or -1. */
pcell_status folder_claim(const char *folder, int *lock);

/* Makes those of the folders on the way to a file that are missing. */
pcell_status make_folders_for(const char *path);

#endif
