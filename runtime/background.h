/* A thread that stands in for the caller, so that a job of many rounds can run while the real one
 * does something else. It ends with the job. */
#ifndef RUNTIME_BACKGROUND_H
#define RUNTIME_BACKGROUND_H

#include <pointcell/status.h>

struct background;

pcell_status background_start(pcell_status (*job)(void *argument), void *argument,
                              struct background **background);

/* Gives the job's status and message, or PCELL_TIMEOUT. A negative timeout has no limit. */
pcell_status background_wait(struct background *background, int timeout_ms);

/* Has the job's current call, and its later ones, end with PCELL_CANCELLED. NULL is ignored. */
void background_cancel(struct background *background);

/* Waits for the job first. */
void background_free(struct background *background);

#endif
