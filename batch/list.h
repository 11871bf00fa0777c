/* A batch's jobs, from a file of lines or from a folder's pairs. */
#ifndef BATCH_LIST_H
#define BATCH_LIST_H

#include "batch/job.h"
#include "batch/pairs.h"

struct listed_job {
    size_t number; /* Its line, from 1. */
    char *line;
    char *refusal; /* Why it cannot run beside the others, or NULL. */
};

/* Jobs go by their index, from 0. */
struct job_list {
    const char *path;
    struct job_places places;
    size_t count;
    struct listed_job *listed; /* NULL for pairs. */
    struct pairs pairs;
};

/* Close it whether or not this succeeds. */
pcell_status job_list_open(struct job_list *list, const char *path, const char *results_folder,
                           const pcell_match_options *for_pairs);
void job_list_close(struct job_list *list);

/* As job_open(). */
pcell_status job_list_get(const struct job_list *list, size_t index, struct job *job);

/* Opens each job in turn for `visit`, until that fails. */
typedef pcell_status job_visitor(void *context, size_t index, const struct job *job);
pcell_status job_list_visit(const struct job_list *list, job_visitor *visit, void *context);

static inline size_t job_list_number(const struct job_list *list, size_t index)
{
    return list->listed ? list->listed[index].number : index + 1;
}

#endif
