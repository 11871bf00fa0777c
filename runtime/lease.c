#include "runtime/lease.h"

#include "runtime/accelerators.h"
#include "runtime/clock.h"
#include "runtime/isa.h"
#include "runtime/reservation.h"
#include "support/error.h"
#include "support/memory.h"
#include "support/sized.h"

static const pcell_lease_options default_options = {
    .isa = PCELL_ISA_BEST,
    .timeout_ms = PCELL_WAIT_FOREVER,
};

static struct ledger default_ledger = {.mutex = PTHREAD_MUTEX_INITIALIZER};

void(pcell_lease_options_init)(pcell_lease_options *options, size_t size)
{
    sized_init(options, size, &default_options, sizeof default_options);
}

pcell_status lease_default(pcell_lease *lease)
{
    *lease = (pcell_lease){.options = default_options, .ledger = &default_ledger};
    return isa_choose(PCELL_ISA_BEST, &lease->options.isa);
}

pcell_lease lease_narrowed(const pcell_lease *lease, pcell_device_kind kind, size_t device)
{
    pcell_lease part = {
        .options = lease->options, .ledger = lease->ledger, .whole = lease, .only_device = device};
    part.options.devices = kind;
    return part;
}

struct ledger *lease_ledger(const pcell_lease *lease)
{
    return lease ? lease->ledger : &default_ledger;
}

unsigned lease_threads(const pcell_lease *lease)
{
    const unsigned asked = lease->options.workers;
    if (asked == 1)
        return 1;

    static atomic_bool discovered;
    if (!discovered) {
        const int64_t began = clock_now();
        machine_get();
        ledger_add_startup(lease->ledger, clock_seconds(clock_now() - began));
        discovered = true;
    }
    const unsigned allowed = machine_get()->threads;
    return asked > 0 && asked < allowed ? asked : allowed;
}

unsigned lease_threads_beside(const pcell_lease *lease, unsigned accelerators)
{
    const unsigned threads = lease_threads(lease);
    if (lease->options.workers > 0)
        return threads;
    return threads > accelerators ? threads - accelerators : 1;
}

const void *lease_owner(const pcell_lease *lease)
{
    if (!lease->options.is_exclusive)
        return NULL;
    return lease->whole ? lease->whole : lease;
}

static pcell_status check_devices(unsigned devices)
{
    if (devices > (PCELL_DEVICE_CPU | ACCELERATOR_KINDS))
        return FAIL(PCELL_ERROR_ARGUMENT, "%u is not a set of device kinds", devices);
    return accelerators_check_present(devices);
}

static pcell_status set_up(pcell_lease *lease, const pcell_lease_options *options)
{
    pcell_lease_options *own = &lease->options;
    *own = default_options;
    TRY(sized_read(options, own, sizeof *own, "pcell_lease_options"));
    TRY(isa_choose(own->isa, &own->isa));
    TRY(check_devices(own->devices));
    const bool names_accelerators = own->devices & ACCELERATOR_KINDS;
    if (own->is_exclusive)
        TRY(reservation_take(lease, lease_threads(lease), names_accelerators, own->timeout_ms));
    ledger_open(lease->ledger, own->is_traced);
    return PCELL_OK;
}

pcell_status pcell_lease_allocate(const pcell_lease_options *options, pcell_lease **lease)
{
    if (!lease)
        return FAIL(PCELL_ERROR_ARGUMENT, "the place for the lease is NULL");
    *lease = NULL;
    struct {
        pcell_lease lease;
        struct ledger ledger;
    } *both = memory_zeroed(1, sizeof *both);
    if (!both)
        return PCELL_ERROR_MEMORY;
    both->lease.ledger = &both->ledger;

    const pcell_status status = set_up(&both->lease, options);
    if (status == PCELL_OK)
        *lease = &both->lease;
    else
        memory_free(both);
    return status;
}

pcell_status pcell_lease_describe(const pcell_lease *lease, pcell_lease_options *options)
{
    TRY(sized_check(options, sizeof *options, "pcell_lease_options"));
    pcell_lease unnamed;
    if (!lease)
        TRY(lease_default(&unnamed));
    sized_write(options, lease ? &lease->options : &unnamed.options, sizeof *options);
    return PCELL_OK;
}

void pcell_lease_free(pcell_lease *lease)
{
    if (!lease)
        return;
    if (lease->options.is_exclusive)
        reservation_return(lease);
    ledger_close(lease->ledger);
    memory_free(lease);
}
