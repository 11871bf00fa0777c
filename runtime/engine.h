/* StarPU's life cycle. It starts when first held, and is paused whenever nothing holds it, since
 * its idle workers spin. Every task of ours, and every use of a data handle, is under a hold. */
#ifndef RUNTIME_ENGINE_H
#define RUNTIME_ENGINE_H

#include "runtime/clock.h"

#include <pointcell/status.h>

#include <stdbool.h>

/* How long workers stay up after a round, for the next one to find them ready. */
enum { ENGINE_LINGER = 3 * MILLISECOND };

struct engine_shape {
    unsigned helpers; /* CPU threads beside the caller. */
    unsigned devices; /* Kinds of accelerator. */
};

/* Takes a hold, on a StarPU of at least this shape where possible. Only what has been asked for
 * is started, so a larger request restarts it. Adds the time spent starting to `*seconds`. */
pcell_status engine_hold(struct engine_shape wanted, double *seconds);

/* Takes another hold. The caller must have one. */
void engine_hold_again(void);

/* Ends a hold. Our own tasks may call this as their last act. */
void engine_release(void);

/* Ends a hold, but lets the accelerators' workers linger. */
void engine_release_soon(void);

/* Names the function that gives up what lives in StarPU, before every stop or restart. */
void engine_before_stop(void (*release)(void));

/* Waits for the holds to end, and stops a StarPU that we started. */
void engine_stop(void);

/* Starts and stops something that lives on StarPU, which is not stopped or restarted in between.
 * There is room for one. Attaching needs a hold. */
pcell_status engine_attach(void);
void engine_detach(void);

/* Between those two: starts or stops what is attached. It cannot fail, since other ranks wait. */
void engine_run_attached(void (*step)(void *context), void *context);

/* These need no hold. */
bool engine_is_started(void);
unsigned engine_life(void);         /* How often we have started it, each time with new threads. */
bool engine_is_borrowed(void);      /* The host program started this StarPU. */
unsigned engine_devices(void);      /* Those of a StarPU that we started. */
bool engine_is_draining(void);      /* Tasks should end soon: someone waits for the holds to end. */
bool engine_thread_is_worker(void); /* Inside a task, where StarPU aborts on any wait. */

/* This needs one. */
unsigned engine_helpers(void);

#endif
