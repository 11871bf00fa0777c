/* What every computing command does about devices, before its work and after. */
#ifndef COMMANDS_DEVICE_USE_H
#define COMMANDS_DEVICE_USE_H

#include "commands/json.h"

#include <pointcell/workers.h>

/* Spares the time that loading drivers takes, if the job will not use them. Call it before the
 * first computing call. `devices` is as in a lease's options. */
void hide_unused_drivers(unsigned devices, bool is_small_job);

/* Reports failed kernels, doubtful arithmetic, and named devices that did nothing. */
void warn_about_devices(const pcell_lease *lease, unsigned devices);

/* The segments by kind of device, and each device's part. */
json_t *json_of_segments(pcell_usage usage);
json_t *json_of_devices(const pcell_lease *lease);

/* Shorthands for a device that is known to exist. */
pcell_device description_of(size_t device);
pcell_device_usage part_of(const pcell_lease *lease, size_t device);
pcell_usage lease_usage(const pcell_lease *lease);

#endif
