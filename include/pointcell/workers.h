/* The machine's processors, and leases on them: the allocate and free steps of the dispatch flow.
 *
 * Every computing call takes a lease as its first argument. NULL stands for the default one: all
 * allowed CPU cores, joined by the accelerators where they gain, and shared. StarPU starts inside
 * the process when work first needs it.
 */
#ifndef POINTCELL_WORKERS_H
#define POINTCELL_WORKERS_H

#include <pointcell/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PCELL_WAIT_FOREVER (-1)

/* Kinds of device, as bits that can be combined. */
typedef enum pcell_device_kind {
    PCELL_DEVICE_CPU = 1,
    PCELL_DEVICE_OPENCL = 2,
    PCELL_DEVICE_CUDA = 4
} pcell_device_kind;

/* Instruction sets, narrowest first. Results are the same on all of them. */
typedef enum pcell_isa {
    PCELL_ISA_GENERIC = 0, /* 128 bits: SSE2 or NEON. */
    PCELL_ISA_AVX2 = 1,
    PCELL_ISA_AVX512 = 2,
    PCELL_ISA_BEST = 255
} pcell_isa;

/* "generic", "avx2" or "avx512": the words that the variable POINTCELL_ISA takes. */
PCELL_API const char *pcell_isa_name(pcell_isa isa);

typedef struct pcell_device {
    size_t size;
    pcell_device_kind kind;
    char name[128];
    unsigned threads;        /* CPU: those that affinity and quota allow. Others: compute units. */
    uint64_t memory_bytes;   /* 0 if unknown. */
    uint64_t cache_bytes[3]; /* CPU: one L1 data, L2 and L3 cache. 0 if unknown. */
    pcell_isa isa;           /* CPU: the instruction set in use. */
    /* Why a lease that names no devices leaves this one out; "" if it does not. */
    char unused_because[160];
} pcell_device;

PCELL_API void pcell_device_init(pcell_device *device, size_t size);
#define pcell_device_init(device) pcell_device_init(device, sizeof(pcell_device))

/* Counts the devices. Device 0 is the CPU. This loads the installed drivers. */
PCELL_API pcell_status pcell_device_count(size_t *count);

/* To fill in `unused_because`, this may start an accelerator and test its arithmetic. */
PCELL_API pcell_status pcell_device_describe(size_t index, pcell_device *device);

/* A set of workers that calls may use. One lease can serve several threads at once. */
typedef struct pcell_lease pcell_lease;

typedef struct pcell_lease_options {
    size_t size;
    /* pcell_device_kind bits. A named kind must be present, and takes part in work of any size.
     * 0 stands for the CPU, joined by the accelerators where they make a call faster. */
    unsigned devices;
    /* The most CPU threads that compute, the caller's among them; 0 for all that are allowed. */
    unsigned workers;
    /* The widest instruction set to use. POINTCELL_ISA and the processor cap it further. */
    pcell_isa isa;
    /* Reserves the workers, waiting while other exclusive leases hold them. Shared leases never
     * wait: they use the workers that nobody reserved, and always their calling thread. */
    bool is_exclusive;
    /* How long an exclusive lease waits before PCELL_TIMEOUT. Default: PCELL_WAIT_FOREVER. */
    int timeout_ms;
    /* The most that one call keeps on a device; larger work is streamed. 0 for what it has. */
    uint64_t device_memory_bytes;
    /* Records who ran what and when, for pcell_lease_tasks(). */
    bool is_traced;
} pcell_lease_options;

PCELL_API void pcell_lease_options_init(pcell_lease_options *options, size_t size);
#define pcell_lease_options_init(options)                                                          \
    pcell_lease_options_init(options, sizeof(pcell_lease_options))

/* Leases workers. `options` may be NULL for the defaults. */
PCELL_API pcell_status pcell_lease_allocate(const pcell_lease_options *options,
                                            pcell_lease **lease);

/* Gives the options that a lease was allocated with, and the instruction set that it uses. */
PCELL_API pcell_status pcell_lease_describe(const pcell_lease *lease, pcell_lease_options *options);

/* Returns the workers. The lease's calls must have been freed. */
PCELL_API void pcell_lease_free(pcell_lease *lease);

/* Who did the work of a lease's finished calls. For NULL, of all those made without a lease. */
typedef struct pcell_usage {
    size_t size;
    uint64_t cpu_segments;
    uint64_t cpu_worker_segments; /* The part of cpu_segments that StarPU's workers ran. */
    uint64_t opencl_segments;
    uint64_t cuda_segments;
    double startup_seconds; /* Time that the calls spent starting StarPU and building kernels. */
} pcell_usage;

PCELL_API void pcell_usage_init(pcell_usage *usage, size_t size);
#define pcell_usage_init(usage) pcell_usage_init(usage, sizeof(pcell_usage))

PCELL_API pcell_status pcell_lease_usage(const pcell_lease *lease, pcell_usage *usage);

/* One device's part in a lease's finished calls. */
typedef struct pcell_device_usage {
    size_t size;
    uint64_t segments;
    uint64_t tasks;
    double seconds; /* Spent computing, summed over its workers. */
    uint64_t bytes_sent;
    uint64_t bytes_received;
    /* Segments that it could not run and the CPU ran instead, and the latest cause. */
    uint64_t failed_segments;
    /* That cause, or a doubt about the device's arithmetic; "" if there is nothing to report. */
    char warning[256];
} pcell_device_usage;

PCELL_API void pcell_device_usage_init(pcell_device_usage *usage, size_t size);
#define pcell_device_usage_init(usage) pcell_device_usage_init(usage, sizeof(pcell_device_usage))

/* How many devices, from device 0 on, cover all that the lease has used. Loads no driver. */
PCELL_API size_t pcell_lease_device_count(const pcell_lease *lease);

/* `device` is an index for pcell_device_describe(). */
PCELL_API pcell_status pcell_lease_device_usage(const pcell_lease *lease, size_t device,
                                                pcell_device_usage *usage);

/* One worker's stretch of work on one round. */
typedef struct pcell_task {
    const char *codelet;
    size_t device;   /* An index for pcell_device_describe(). */
    unsigned worker; /* Which of that device's threads. */
    uint64_t segments;
    double start; /* Seconds since the lease was allocated. */
    double end;
} pcell_task;

/* Copies up to `room` of a tracing lease's tasks, in no set order, and returns how many it has. */
PCELL_API size_t pcell_lease_tasks(const pcell_lease *lease, pcell_task *tasks, size_t room);

/* Stops the StarPU that the library started, once the calls in flight have ended, and saves the
 * accelerators' measured speeds for later runs; the next call starts it again. It is also needed
 * before a program's own starpu_init(). A StarPU that the program started first is used as it is,
 * and never paused or stopped; if devices were used, call this before its starpu_shutdown(). A
 * round on a device is in flight until its mailbox is read. */
PCELL_API void pcell_shutdown(void);

#endif
