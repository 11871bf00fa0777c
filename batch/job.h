/* One job: its line taken as a command's arguments, with paths that the process can open. */
#ifndef BATCH_JOB_H
#define BATCH_JOB_H

#include "commands/command.h"
#include "support/error.h"

enum { MOST_PATHS = 8 };

/* Where a batch's files are. */
struct job_places {
    char *inputs;        /* The folder of the list, with its slash; or "". */
    const char *results; /* The batch's own folder. */
};

struct path_list {
    size_t count;
    char *items[MOST_PATHS];
};

/* An output that the line did not ask for, and that goes in the batch's folder. */
struct answer_file {
    const char *key;  /* In the job's record. */
    const char *path; /* From that folder. */
};

struct job {
    char **words;
    uint64_t identity; /* A hash of the words. */
    struct arguments arguments;
    struct path_list inputs;  /* The command's two files come first. */
    struct path_list outputs; /* The answer files come last. */
    size_t answer_count;
    struct answer_file answers[2];
    char fault[ERROR_MESSAGE_BYTES]; /* Why it cannot run; "" if it can. */
};

/* How many of the outputs the line names. */
static inline size_t job_named_outputs(const struct job *job)
{
    return job->outputs.count - job->answer_count;
}

/* A bad line is no failure, but a job with a fault. `line` is NULL if memory for it ran out. Close
 * the job whether or not this succeeds. */
pcell_status job_open(struct job *job, const char *line, const struct job_places *places);
void job_close(struct job *job);

#endif
