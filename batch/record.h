/* Running one job, and the record that tells how it went. */
#ifndef BATCH_RECORD_H
#define BATCH_RECORD_H

#include "batch/job.h"

enum { LONGEST_RECORD = 256 << 10 };

struct outcome {
    size_t job; /* Its index. */
    enum exit_status status;
    bool has_warnings;
    pcell_usage usage;
    size_t length;
    char *record; /* A JSON object, for free(). NULL if memory ran out. */
};

/* The job's arguments must have their lease options and their venue. Fills all but `job`. */
void run_for_record(struct job *job, const pcell_cluster *cluster, struct outcome *outcome);

/* On one line, with every number's bits. For free(); NULL without memory. */
char *record_text(const json_t *record);

#endif
