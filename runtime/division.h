/* A round divided among the CPU and the accelerators, by their measured speeds. */
#ifndef RUNTIME_DIVISION_H
#define RUNTIME_DIVISION_H

#include "runtime/lease.h"
#include "runtime/round.h"

struct division;

/* Starts the accelerators on their shares of the round's run, and leaves it the CPU's. `*division`
 * is NULL if no accelerator could take part. */
pcell_status division_start(const pcell_lease *lease, struct round *round,
                            struct division **division);

/* How many accelerators have been given a share and not been waited for. */
unsigned division_busy_devices(const struct division *division);

bool division_is_done(const struct division *division);

/* Waits for the accelerators, once the CPU has ended its share. Later calls do nothing. */
void division_wait(struct division *division);

/* After the wait: gives the next run that a device has failed and the CPU may take over. */
bool division_take_failed_run(struct division *division, struct run *run);

/* After the wait: frees it, and reports a failure that the CPU has not made good. */
pcell_status division_end(struct division *division);

#endif
