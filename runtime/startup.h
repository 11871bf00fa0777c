/* Starting and stopping a StarPU of our own, so that the host program notices as little as it can.
 * One thread at a time. */
#ifndef RUNTIME_STARTUP_H
#define RUNTIME_STARTUP_H

#include <pointcell/status.h>

/* `devices` are the kinds of accelerator that get workers. */
pcell_status startup_begin(unsigned cpu_workers, unsigned devices);

void startup_end(void);

/* Takes a step with StarPU's variables set, and then puts them and the signal handlers back. */
pcell_status startup_as_guest(void (*step)(void *context), void *context);

#endif
