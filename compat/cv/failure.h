/* Failures inside the OpenCV functions. Inner functions return a CV_ status and leave a cause; only
 * an entry point reports it, since it may pass the call on to OpenCV instead. */
#ifndef COMPAT_CV_FAILURE_H
#define COMPAT_CV_FAILURE_H

#include <pointcell/status.h>
#include <pointcell_cv/errors.h>

enum { CAUSE_BYTES = 512 };

void failure_describe(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Describes a failure and yields its status: `return CV_FAIL(CV_StsBadArg, "...", ...);` */
#define CV_FAIL(status, ...) (failure_describe(__VA_ARGS__), (status))

/* Passes a failure up. Only for functions that hold nothing to release. */
#define CV_TRY(call)                                                                               \
    do {                                                                                           \
        const CVStatus tried_status = (call);                                                      \
        if (tried_status != CV_StsOk)                                                              \
            return tried_status;                                                                   \
    } while (0)

/* The status and the cause for what a call into libpointcell returned. */
CVStatus failure_from(pcell_status status);

/* As malloc(), for `count` items. It describes a failure: the caller adds CV_StsNoMem. */
void *allocate_items(size_t count, size_t item_bytes);

/* Sets the thread's status, and calls the handler. */
void failure_raise(CVStatus status, const char *function, const char *cause, const char *file,
                   int line);

/* Reports the latest cause as a failure of `function`, unless the status is CV_StsOk. */
void failure_report(CVStatus status, const char *function);

#endif
