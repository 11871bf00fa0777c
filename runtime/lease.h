#ifndef RUNTIME_LEASE_H
#define RUNTIME_LEASE_H

#include "runtime/ledger.h"

/* What the ranks of a cluster do with a round. */
enum spreading {
    SPREAD_NOTHING,    /* Each runs all of it. */
    SPREAD_WORK,       /* Each runs a part, and has only that part's outputs. */
    SPREAD_AND_GATHER, /* Each runs a part, and then gets the others' outputs. */
    SPREADINGS
};

struct pcell_lease {
    pcell_lease_options options; /* With `isa` resolved. */
    struct ledger *ledger;
    const pcell_lease *whole;      /* The lease that this one was narrowed from, or NULL. */
    size_t only_device;            /* The one accelerator that it may use, or 0 for any. */
    struct pcell_cluster *cluster; /* NULL unless it is one of a cluster's views. */
    enum spreading spreading;
};

/* Fills in the lease that NULL stands for. It needs no freeing. */
pcell_status lease_default(pcell_lease *lease);

/* The part of a lease that is one device, of this kind and public index. It has the lease's ledger
 * and reservation, and needs no freeing. */
pcell_lease lease_narrowed(const pcell_lease *lease, pcell_device_kind kind, size_t device);

/* NULL stands for the default lease here too. */
struct ledger *lease_ledger(const pcell_lease *lease);

/* How many CPU threads may compute, the caller's among them. */
unsigned lease_threads(const pcell_lease *lease);

/* The same beside some accelerators. The worker that drives each keeps a core busy. */
unsigned lease_threads_beside(const pcell_lease *lease, unsigned accelerators);

/* Whose reserved workers serve the lease: its own, or NULL for the unreserved ones. */
const void *lease_owner(const pcell_lease *lease);

#endif
