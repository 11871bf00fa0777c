/* The jobs that are under way in this process. A lane takes one through reading, computing and
 * writing. There are more lanes than seats for computing, so files are read and written meanwhile.
 *
 * One thread makes all of these calls. */
#ifndef BATCH_LANES_H
#define BATCH_LANES_H

#include "batch/inputs.h"
#include "batch/record.h"

struct lanes;

struct lanes_setting {
    const pcell_lease *lease;
    const pcell_cluster *cluster; /* May be NULL. */
    const struct job_list *list;
    const struct inputs *inputs;
    size_t memory_bytes;
};

/* What the lanes have, and can take. A job of any size is welcome while any bytes are free. */
struct vacancy {
    size_t busy_lanes;
    size_t free_lanes;
    size_t free_bytes;
};

/* Close them whether or not this succeeds. Closing cancels the jobs, and waits for them. */
pcell_status lanes_open(struct lanes_setting setting, struct lanes **lanes);
void lanes_close(struct lanes *lanes);

struct vacancy lanes_vacancy(const struct lanes *lanes);

/* Needs a free lane, and jobs in ascending order. `jobs_left` is about how many this process has
 * yet to end: with few, each gets more of the workers. */
pcell_status lanes_start(struct lanes *lanes, size_t job, size_t jobs_left);

/* Takes a job that has ended, or returns false after the wait. */
bool lanes_collect(struct lanes *lanes, int64_t nanoseconds, struct outcome *outcome);

#endif
