/* The steps that every computing command goes through, and the time that each takes. */
#ifndef COMMANDS_WORK_H
#define COMMANDS_WORK_H

#include "commands/command.h"
#include "commands/json.h"
#include "commands/ranks.h"
#include "commands/shelf.h"

struct seconds {
    double read;
    double startup;
    double compute;
    double total;
};

struct work {
    const struct arguments *arguments;
    pcell_cluster *cluster; /* May be NULL. */
    pcell_lease *lease;
    struct shelf own_shelves[MOST_FILES];
    struct ranks ranks;
    bool has_turn;
    struct seconds seconds;
    double began;
    double step_began;
    double startup_before_step;
};

/* A row for a computing command's options. */
#define TRACE_OPTION                                                                               \
    {                                                                                              \
        "--trace", "FILE", &output_value, ARGUMENT(trace_path),                                    \
            "write each worker's tasks, as a Chrome trace"                                         \
    }

double seconds_now(void);

/* The first step and the last, which frees the lease and all that is on its own shelves. */
struct work work_for(const struct arguments *arguments);
void work_end(struct work *work);

/* Is this the process that writes the outputs and the report? */
static inline bool work_leads(const struct work *work)
{
    return pcell_cluster_rank(work->cluster) == 0;
}

/* Do other jobs use this one of the command's files too? */
static inline bool work_shares_file(const struct work *work, size_t file)
{
    return work->arguments->venue.shelves[file] != NULL;
}

struct shelf *work_shelf(struct work *work, size_t file);

/* Leases the workers, and starts the clock for reading. */
enum exit_status work_begin(struct work *work);
void work_end_reading(struct work *work);

/* These go right around the library's calls. A small job is one that the CPU ends before an
 * accelerator would have started. */
void work_begin_computing(struct work *work, bool is_small_job);
enum exit_status work_end_computing(struct work *work);

/* Between those two: what has been done so far, such as compiling, was not computing. */
void work_count_as_startup(struct work *work);

/* Memory for answers, already mapped so that the computing time is the library's. NULL if there is
 * too little. */
void *allocate_answers(size_t rows, size_t row_bytes);

/* After the outputs: writes the trace, warns about the devices and stops the clock. */
enum exit_status work_finish(struct work *work);

/* That of all ranks. */
pcell_usage work_usage(const struct work *work);

/* Adds who did the work, and in what time, to a report that it takes over, and delivers that. */
enum exit_status work_report(const struct work *work, json_t *report);

/* Standard output, unless an output file goes there. */
FILE *report_stream(const struct arguments *arguments);

/* The lines of a report that say who did the work, and in what time. */
void print_segments_and_seconds(FILE *stream, const pcell_usage *usage,
                                const struct seconds *seconds);

json_t *json_of_seconds(const struct seconds *seconds);

#endif
