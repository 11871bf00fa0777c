/* The file of results. A line is added as each job ends, so a kill can only tear the last one. */
#ifndef BATCH_RESULTS_H
#define BATCH_RESULTS_H

#include "batch/inputs.h"
#include "batch/record.h"
#include "formats/output.h"

struct result_line {
    uint64_t start;
    uint32_t length; /* 0 if the job has no line yet. */
    enum exit_status status;
    bool has_warnings;
};

struct results {
    const struct job_list *list;
    const struct inputs *inputs;
    char *path;
    int descriptor;
    uint64_t bytes;
    struct result_line *lines; /* For each job. */
    size_t line_count;
};

/* Starts from the lines of earlier runs that still hold. Close it whether or not this succeeds. */
pcell_status results_open(struct results *results, const struct job_list *list,
                          const struct inputs *inputs);
void results_close(struct results *results);

pcell_status results_add(struct results *results, const struct outcome *outcome);

/* As results_add(), to the file that is to replace the old one. */
pcell_status results_carry_over(struct results *results, const struct outcome *outcome,
                                struct output *output);

/* Copies the message of a job that has failed. */
pcell_status results_error(const struct results *results, size_t job, char *text, size_t room);

/* Puts the lines in the jobs' order. Only results_close() may follow. */
pcell_status results_sort(const struct results *results);

#endif
