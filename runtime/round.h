/* A round: one pass of a codelet over a range. CPU threads claim its segments from a counter. */
#ifndef RUNTIME_ROUND_H
#define RUNTIME_ROUND_H

#include "runtime/ledger.h"
#include "support/memory.h"

#include <pointcell/dispatch.h>

#include <stdalign.h>
#include <stdatomic.h>

/* The segments from `first` up to, but not including, `end`. */
struct run {
    size_t first;
    size_t end;
};

static inline size_t run_length(struct run run)
{
    return run.end - run.first;
}

struct round {
    const pcell_codelet *codelet;
    pcell_code code;
    pcell_range range;
    pcell_isa isa;
    size_t buffer_count;
    pcell_binding bindings[PCELL_MAX_BUFFERS];
    pcell_mail *mail;
    struct ledger *ledger;
    struct run cpu_run;
    unsigned threads;           /* How many may take part, which sets the size of a claim. */
    atomic_bool is_interrupted; /* By the watcher of the caller's progress. */
    alignas(CACHE_LINE_BYTES) unsigned char params[PCELL_MAX_PARAM_BYTES];

    alignas(CACHE_LINE_BYTES) atomic_size_t claimed;
    atomic_size_t unfinished;
    atomic_bool out_of_memory;
    int64_t cpu_began; /* To be read once every thread has left the round. */
    int64_t cpu_ended;
};

/* Checks that there is such a codelet, and that the range can be cut into segments. */
pcell_status round_check(pcell_code code, pcell_range range);

/* Sets a zeroed round's codelet and range, which have passed that check. */
void round_open(struct round *round, pcell_code code, pcell_range range);

/* Checks that the bindings suit the codelet and the range, and readies the round to run. */
pcell_status round_prepare(struct round *round, const void *params, const pcell_binding *bindings);

/* Makes these segments the CPU's to claim. No thread may be at work on the round. */
void round_assign(struct round *round, struct run run);

/* How many items come before a segment. One past the last segment gives all. */
size_t round_items_before(const struct round *round, size_t segment);

/* Where a segment's part of a buffer starts. One past the last segment gives the end of all. */
size_t round_offset(const struct round *round, size_t buffer, size_t segment);

/* Does this buffer share memory with one that the codelet writes, or reads? */
bool round_writes(const struct round *round, const pcell_buffer *buffer);
bool round_reads(const struct round *round, const pcell_buffer *buffer);

/* Runs segments on this thread until none is left or, after the first, `deadline` has passed.
 * The caller is worker 0. */
void round_work(struct round *round, unsigned worker, int64_t deadline);

/* If a pulse is due, lets the calling thread's watcher interrupt the round, which has come to this
 * segment. Only tests change the interval. */
void round_pulse(struct round *round, size_t segment);
extern int64_t round_pulse_interval;

/* Drops the segments that nobody has claimed. */
void round_cancel(struct round *round);

/* Is this thread inside a codelet? */
bool round_is_nested(void);

/* What the whole round should take one CPU thread. 0 if unknown. */
static inline double round_nanoseconds(const struct round *round)
{
    const double nanoseconds = (double)round->range.count * round->range.item_nanoseconds;
    return nanoseconds > 0 ? nanoseconds : 0;
}

static inline bool role_is_input(pcell_role role)
{
    return role == PCELL_WHOLE_INPUT || role == PCELL_SPLIT_INPUT || role == PCELL_PARTIAL_INPUT ||
           role == PCELL_SPLIT_UPDATE;
}

static inline bool role_is_output(pcell_role role)
{
    return role == PCELL_SPLIT_OUTPUT || role == PCELL_PARTIAL_OUTPUT ||
           role == PCELL_SHARED_OUTPUT || role == PCELL_SPLIT_UPDATE || role == PCELL_MINIMUM;
}

static inline bool role_reaches_devices(pcell_role role)
{
    return role != PCELL_SCRATCH && role != PCELL_CPU_INPUT;
}

static inline bool role_is_partial(pcell_role role)
{
    return role == PCELL_PARTIAL_INPUT || role == PCELL_PARTIAL_OUTPUT;
}

static inline bool role_is_segmented(pcell_role role)
{
    return role == PCELL_SPLIT_INPUT || role == PCELL_SPLIT_OUTPUT || role == PCELL_SPLIT_UPDATE ||
           role_is_partial(role);
}

#endif
