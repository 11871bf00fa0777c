/* Statuses, error messages and the conventions that every header follows.
 *
 * - A call that can fail returns a pcell_status. After a failure, pcell_last_error() names the
 *   cause, and a handle that the call would have created is NULL.
 * - Arguments come in one order: the lease or cluster, the inputs, the options, and the outputs.
 *   A callback takes its context first. NULL options stand for the defaults.
 * - Views and arrays stay the caller's, and are not used after the call unless it says so. What a
 *   call creates is the caller's to free.
 * - A struct that starts with `size` is filled by its _init call first. The size lets a program
 *   built against this release run with a later one whose struct has grown.
 * - Every _free call accepts NULL.
 * - Any call may be made from any thread. A handle passed as const may be shared among threads.
 */
#ifndef POINTCELL_STATUS_H
#define POINTCELL_STATUS_H

#ifdef __cplusplus
#define PCELL_API extern "C" __attribute__((visibility("default")))
#else
#define PCELL_API extern __attribute__((visibility("default")))
#endif

typedef enum pcell_status {
    PCELL_OK = 0,
    PCELL_TIMEOUT = 1,        /* A wait ran out of time. It may be tried again. */
    PCELL_ERROR_ARGUMENT = 2, /* An argument, or the data it points to, cannot be used. */
    PCELL_ERROR_FILE = 3,     /* A file cannot be opened, or its content is malformed. */
    PCELL_ERROR_MEMORY = 4,
    PCELL_ERROR_DEVICE = 5,  /* A device is missing, or failed. */
    PCELL_ERROR_CODELET = 6, /* A codelet reported a failure. */
    PCELL_ERROR_SYSTEM = 7,  /* The operating system or StarPU failed: a full disk, say. */
    PCELL_CANCELLED = 8      /* By the function that watches progress, or by a job's _cancel. */
} pcell_status;

/* The cause of the calling thread's latest failure. Valid until that thread's next failure. */
PCELL_API const char *pcell_last_error(void);

/* The library's release, as "major.minor.patch". */
PCELL_API const char *pcell_version(void);

#endif
