/* A batch's matches as the list that `colmap matches_importer --match_type raw` reads: for each
 * pair, a line with the two images' names, a line of two indices for each match, and an empty one.
 */
#ifndef BATCH_COLMAP_H
#define BATCH_COLMAP_H

#include "batch/results.h"

/* Refuses a path that cannot be written, and names that the list cannot hold. */
pcell_status colmap_check(const char *path, const struct job_list *list);

/* Takes the jobs that have matched with success. */
pcell_status colmap_write(const char *path, const struct results *results);

#endif
