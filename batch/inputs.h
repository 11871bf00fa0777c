/* The files that a batch reads, as they were when it began, and what follows from them for each
 * job. */
#ifndef BATCH_INPUTS_H
#define BATCH_INPUTS_H

#include "batch/list.h"

struct input_file {
    uint64_t glimpse;
    uint64_t stamp; /* A hash of that, and of when it was last changed. */
    size_t bytes;   /* About what a job needs for it. */
    size_t uses;
    size_t first_job;
    size_t last_job;
};

struct job_facts {
    uint64_t fingerprint; /* Of its words and its inputs. A result holds while this does. */
    size_t bytes;         /* About the memory that it needs. */
};

struct inputs {
    json_t *numbers; /* Each file's place in `files`, by its path. */
    size_t file_count;
    struct input_file *files;
    struct job_facts *jobs;
    uint64_t list_identity; /* A hash of all the jobs' words and all the files' glimpses. */
};

/* Free them whether or not this succeeds. */
pcell_status inputs_survey(struct inputs *inputs, const struct job_list *list);
void inputs_free(struct inputs *inputs);

/* For one of a job's inputs. */
size_t inputs_number(const struct inputs *inputs, const char *path);

#endif
