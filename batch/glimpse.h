/* Telling files apart without reading them through. */
#ifndef BATCH_GLIMPSE_H
#define BATCH_GLIMPSE_H

#include "batch/job.h"

/* A hash of a file's length, and of 4 KiB at its start, middle and end. It is 0 if there is no such
 * file, and the same for every pipe and device. */
uint64_t glimpse_file(const char *path);

/* A hash of the glimpses of a job's outputs. */
uint64_t glimpse_outputs(const struct job *job);

#endif
