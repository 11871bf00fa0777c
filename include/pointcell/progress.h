/* Following a long call, and cancelling it. */
#ifndef POINTCELL_PROGRESS_H
#define POINTCELL_PROGRESS_H

#include <pointcell/status.h>

#include <stdbool.h>

/* `activity` is a few words for people, and `share` is how much of it is done, from 0 to 1.
 * Returning false ends the call with PCELL_CANCELLED. It must not call the library. */
typedef bool pcell_progress_function(void *context, const char *activity, double share);

/* Has the calling thread's later calls report to `function`, on that thread: between their
 * steps, and ten times a second while they compute. NULL ends that. */
PCELL_API void pcell_progress_watch(pcell_progress_function *function, void *context);

#endif
