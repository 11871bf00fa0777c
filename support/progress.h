/* Telling the calling thread's watcher, if it has one, how far a long call has come. */
#ifndef SUPPORT_PROGRESS_H
#define SUPPORT_PROGRESS_H

#include <pointcell/status.h>

#include <stdint.h>

/* Fails if the watcher cancels. An unknown total is 0. */
pcell_status progress_report(const char *activity, uint64_t done, uint64_t total);

#endif
