/* Running many jobs side by side, with results that survive a kill. docs/batch.md describes the
 * list of jobs and the folder of results. */
#ifndef POINTCELL_BATCH_H
#define POINTCELL_BATCH_H

#include <pointcell/cluster.h>

/* The file in a batch's folder that has a line of JSON for each job. */
#define PCELL_BATCH_RESULTS "results.jsonl"

typedef struct pcell_batch_options {
    size_t size;
    /* How to match all pairs of a folder of descriptor files. It must be NULL, the default, for a
     * list, whose lines have their own options. Its `memory_bytes` is not used. */
    const pcell_match_options *pairs;
    /* Where to write all the jobs' matches as COLMAP's raw match list. Default: NULL. */
    const char *colmap_path;
    /* About the most that a process holds: half for the jobs under way, and half for the files that
     * later jobs need. A larger job still runs. Default: 2 GiB. */
    size_t memory_bytes;
} pcell_batch_options;

PCELL_API void pcell_batch_options_init(pcell_batch_options *options, size_t size);
#define pcell_batch_options_init(options)                                                          \
    pcell_batch_options_init(options, sizeof(pcell_batch_options))

typedef struct pcell_batch_report {
    size_t size;
    size_t jobs;
    size_t reused;          /* Those whose results the folder had already. */
    size_t not_converged;   /* Registrations, reused ones too. */
    size_t warned;          /* Those whose lines have warnings, reused ones too. */
    size_t failed;          /* The next run tries them again. */
    size_t system_failures; /* Those of them for which a device or the system is to blame. */
    size_t first_failed_job;
    char first_error[1024];

    /* As in pcell_usage, for the jobs of this run. The lease's own counts do not include them. */
    uint64_t cpu_segments;
    uint64_t cpu_worker_segments;
    uint64_t opencl_segments;
    uint64_t cuda_segments;
} pcell_batch_report;

PCELL_API void pcell_batch_report_init(pcell_batch_report *report, size_t size);
#define pcell_batch_report_init(report) pcell_batch_report_init(report, sizeof(pcell_batch_report))

/* Runs those jobs whose results `folder` lacks. `jobs` is a list, or a folder of descriptor files.
 * PCELL_OK means that every job has its line, though it may tell of a failure. The lease must not
 * be exclusive. `options` and `report` may be NULL. */
PCELL_API pcell_status pcell_batch_run(pcell_lease *lease, const char *jobs, const char *folder,
                                       const pcell_batch_options *options,
                                       pcell_batch_report *report);

/* The same, as one of a cluster's calls. Rank 0 keeps the results, and hands out the jobs as ranks
 * become free. All ranks must see the same files. */
PCELL_API pcell_status pcell_cluster_batch_run(pcell_cluster *cluster, const char *jobs,
                                               const char *folder,
                                               const pcell_batch_options *options,
                                               pcell_batch_report *report);

#endif
