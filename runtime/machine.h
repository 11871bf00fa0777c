/* The CPU as hwloc sees it, read once, when first asked for. */
#ifndef RUNTIME_MACHINE_H
#define RUNTIME_MACHINE_H

#include <pthread.h>
#include <stdint.h>

enum { MACHINE_MOST_THREADS = 1024, MOST_ACCELERATORS = 16, MOST_DEVICES = 1 + MOST_ACCELERATORS };

struct machine {
    char name[128];
    unsigned threads; /* Those that the affinity mask and the CPU quota allow; at least 1. */
    uint64_t memory_bytes;
    uint64_t cache_bytes[3];
};

const struct machine *machine_get(void);

enum { NO_BUSY_CPU = -1 };

/* Lets the thread run on any allowed processor but `busy_cpu`. */
void machine_bind_thread(pthread_t thread, int busy_cpu);

/* Keeps the thread on the caller's processor, until it is bound anew. */
void machine_bind_thread_here(pthread_t thread);

#endif
