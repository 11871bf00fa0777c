#include "runtime/roster.h"

#include "runtime/engine.h"
#include "runtime/guest.h"
#include "runtime/known_answers.h"
#include "runtime/reservation.h"
#include "support/error.h"

#include <stdio.h>
#include <sys/param.h>

/* Unasked, accelerators start once the CPU has spent about as long on their kind of work as
 * starting them takes. Then they are offered any round that outlasts a launch. */
enum { ACCELERATOR_START = 500 * MILLISECOND, WORTH_LAUNCHING = 50 * MICROSECOND };

static unsigned named_kinds(const pcell_lease *lease)
{
    return lease->options.devices & ACCELERATOR_KINDS;
}

/* A start that nobody asked for is tried only once. */
static atomic_bool has_failed_to_start;

/* The first to ask waits for the drivers to load, while other threads go on with the CPU. */
static unsigned kinds_found_so_far(void)
{
    static atomic_bool are_sought;
    static atomic_bool are_known;
    if (!are_known && atomic_exchange(&are_sought, true))
        return 0;
    const unsigned kinds = accelerator_default_kinds();
    are_known = true;
    return kinds;
}

/* Adds the round to the CPU's tally, and gives the kinds that a lease that names none should use.
 */
static unsigned tally_unasked_kinds(const pcell_lease *lease, const struct round *round)
{
    static _Atomic int64_t spent;
    const double work = round_nanoseconds(round);
    if (!round->codelet->cpu)
        return accelerator_default_kinds();
    if (has_failed_to_start || (work > 0 && work < WORTH_LAUNCHING))
        return 0;
    if (work > 0 && spent < ACCELERATOR_START && !engine_devices()) {
        spent += (int64_t)MIN(work / lease_threads(lease), ACCELERATOR_START);
        if (spent < ACCELERATOR_START)
            return 0;
    }
    return kinds_found_so_far();
}

/* Why this thread must keep away from the accelerators, or NULL. */
static const char *obstacle_for(const pcell_lease *lease)
{
    const void *owner = reservation_accelerator_owner();
    if (guest_is_forked())
        return "a forked process cannot use devices";
    if (round_is_nested())
        return "a call inside a codelet cannot use devices";
    if (engine_thread_is_worker())
        return "a call inside a StarPU task cannot use devices";
    if (owner && (!lease || owner != lease_owner(lease)))
        return "an exclusive lease holds the devices";
    return NULL;
}

static bool is_candidate(const pcell_lease *lease, const struct accelerator *accelerator)
{
    const unsigned named = named_kinds(lease);
    if (lease->only_device)
        return accelerator->index == lease->only_device;
    if (!named)
        return !accelerator_unused_because(accelerator);
    const bool has_named_twin = accelerator->is_also_cuda && (named & PCELL_DEVICE_CUDA);
    return (accelerator->backend->kind & named) && !has_named_twin;
}

/* Enlists the candidates whose arithmetic is sound. If only accelerators may run the round and none
 * is, the first of them runs it alone. */
static void enlist(const pcell_lease *lease, const pcell_codelet *codelet, struct roster *roster,
                   double *seconds)
{
    struct station *doubted = NULL;
    error_describe("the lease has no device for its kernel");
    for (size_t i = 0; i < accelerator_count(); i++) {
        const struct accelerator *accelerator = accelerator_at(i);
        if (!is_candidate(lease, accelerator) ||
            !(accelerator->backend->kind & codelet_kernel_kinds(codelet)))
            continue;
        struct station *station = NULL;
        if (station_open(accelerator, &station) == PCELL_OK &&
            known_answers_check(station, seconds) == PCELL_OK) {
            roster->stations[roster->count++] = station;
            continue;
        }
        doubted = doubted ? doubted : station;
        if (station || named_kinds(lease))
            ledger_warn(lease->ledger, accelerator->index, pcell_last_error());
    }
    const bool is_named_alone = named_kinds(lease) && !(lease->options.devices & PCELL_DEVICE_CPU);
    if (roster->count == 0 && doubted && is_named_alone)
        roster->stations[roster->count++] = doubted;
}

static pcell_status gather(const pcell_lease *lease, const struct round *round, unsigned kinds,
                           struct roster *roster)
{
    double seconds = 0;
    pcell_status status = stations_hold(kinds, &seconds);
    if (status == PCELL_OK) {
        enlist(lease, round->codelet, roster, &seconds);
        if (roster->count == 0)
            engine_release();
    }
    ledger_add_startup(lease->ledger, seconds);
    if (status != PCELL_ERROR_DEVICE || named_kinds(lease) || !roster->has_cpu)
        return status;
    has_failed_to_start = true;
    ledger_warn(lease->ledger, 0, pcell_last_error());
    return PCELL_OK;
}

static pcell_status refuse(const pcell_codelet *codelet, const char *reason)
{
    return FAIL(PCELL_ERROR_DEVICE, "codelet %s must run on a device, but %s", codelet->name,
                reason);
}

pcell_status roster_draw_up(const pcell_lease *lease, const struct round *round,
                            struct roster *roster)
{
    const pcell_codelet *codelet = round->codelet;
    const unsigned devices = lease->options.devices;
    const unsigned usable = codelet_kernel_kinds(codelet) & (devices ? devices : ACCELERATOR_KINDS);
    const bool must_stay_here = !usable || round_is_nested();
    roster->has_cpu = codelet->cpu && (!devices || (devices & PCELL_DEVICE_CPU) || must_stay_here);
    roster->count = 0;
    if (round->range.count == 0)
        return PCELL_OK;

    const char *obstacle = usable ? obstacle_for(lease) : "the lease has no device for its kernel";
    if (obstacle)
        return roster->has_cpu ? PCELL_OK : refuse(codelet, obstacle);
    const unsigned kinds = devices ? named_kinds(lease) : tally_unasked_kinds(lease, round);
    if (!kinds)
        return roster->has_cpu ? PCELL_OK : refuse(codelet, "none is in use unless it is named");

    TRY(gather(lease, round, kinds, roster));
    return roster->count > 0 || roster->has_cpu ? PCELL_OK : refuse(codelet, pcell_last_error());
}

static pcell_status try_out(const struct accelerator *accelerator)
{
    double seconds = 0;
    TRY(stations_hold(accelerator_default_kinds(), &seconds));
    struct station *station = NULL;
    pcell_status status = station_open(accelerator, &station);
    if (status == PCELL_OK)
        status = known_answers_check(station, &seconds);
    engine_release();
    return status;
}

void roster_explain_absence(const struct accelerator *accelerator, char *text, size_t room)
{
    const char *reason = accelerator_unused_because(accelerator);
    if (!reason && !obstacle_for(NULL) && try_out(accelerator) != PCELL_OK)
        reason = pcell_last_error();
    snprintf(text, room, "%s", reason ? reason : "");
}
