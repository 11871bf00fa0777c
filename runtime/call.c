/* The call, param and mailbox steps of the dispatch flow. */
#include "runtime/call.h"

#include "runtime/board.h"
#include "runtime/clock.h"
#include "runtime/cluster/spread.h"
#include "runtime/crew.h"
#include "runtime/division.h"
#include "runtime/engine.h"
#include "runtime/guest.h"
#include "runtime/lease.h"
#include "runtime/machine.h"
#include "support/error.h"
#include "support/progress.h"

#include <stdio.h>
#include <string.h>

/* The work in a round that makes it worth starting StarPU, waking it, or sharing with helpers
 * that are already up. */
enum { WORTH_STARTING = 300 * MICROSECOND, WORTH_WAKING = 60 * MICROSECOND };
enum { WORTH_SHARING = 8 * MICROSECOND };

/* How long a timed wait leaves a round to helpers that do not come. */
enum { HELPER_PATIENCE = 100 * MILLISECOND };

enum call_state { OPENED, RUNNING, DELIVERED };

struct pcell_call {
    struct round round;
    struct run run; /* The segments that this process runs. */
    pcell_lease *lease;
    pcell_lease default_lease;
    enum call_state state;
    struct posting *posting; /* NULL if the calling thread has the CPU's share to itself. */
    int64_t posted_at;
    struct division *division; /* NULL if no accelerator could take part. */
    pcell_status device_status;
    char device_error[ERROR_MESSAGE_BYTES]; /* For each reading of the mailbox. */
    pcell_mail mail[];
};

pcell_status pcell_call_open(pcell_lease *lease, pcell_code code, pcell_range range,
                             pcell_call **call)
{
    if (!call)
        return FAIL(PCELL_ERROR_ARGUMENT, "the place for the call is NULL");
    *call = NULL;
    TRY(round_check(code, range));
    pcell_call *opened =
        memory_aligned(1, sizeof *opened + pcell_segment_count(range) * sizeof(pcell_mail));
    if (!opened)
        return PCELL_ERROR_MEMORY;
    memset(opened, 0, sizeof *opened);

    const pcell_status status = lease ? PCELL_OK : lease_default(&opened->default_lease);
    if (status != PCELL_OK) {
        memory_free(opened);
        return status;
    }
    opened->lease = lease ? lease : &opened->default_lease;
    round_open(&opened->round, code, range);
    opened->round.isa = opened->lease->options.isa;
    opened->round.mail = opened->mail;
    opened->round.ledger = opened->lease->ledger;
    opened->run = (struct run){0, pcell_segment_count(range)};
    *call = opened;
    return PCELL_OK;
}

void call_confine(pcell_call *call, struct run run)
{
    call->run = run;
}

const struct round *call_round(const pcell_call *call)
{
    return &call->round;
}

static bool is_worth_helpers(const struct round *round)
{
    if (run_length(round->cpu_run) < 2 || round_is_nested() || guest_is_forked())
        return false;
    const double work = round_nanoseconds(round);
    if (work == 0)
        return true;
    if (crew_is_awake(1))
        return work >= WORTH_SHARING;
    return work >= (engine_is_started() ? WORTH_WAKING : WORTH_STARTING);
}

static pcell_status start_helpers(pcell_call *call)
{
    struct round *round = &call->round;
    const unsigned accelerators = call->division ? division_busy_devices(call->division) : 0;
    const unsigned threads =
        is_worth_helpers(round) ? lease_threads_beside(call->lease, accelerators) : 1;
    if (threads == 1)
        return PCELL_OK;

    round->threads = threads;
    const void *owner = lease_owner(call->lease);
    call->posting = board_post(round, threads - 1, owner);
    if (!call->posting)
        return PCELL_OK;

    /* A reservation can be anywhere in the crew. */
    const unsigned helpers = (owner ? machine_get()->threads : threads) - 1;
    double seconds = 0;
    const pcell_status status = crew_summon(helpers, &seconds);
    ledger_add_startup(round->ledger, seconds);
    call->posted_at = clock_now();
    return status;
}

/* Waits for whoever is at work on the round. */
static void end_pass(pcell_call *call)
{
    if (call->posting)
        board_withdraw(call->posting);
    call->posting = NULL;
    if (call->division)
        division_wait(call->division);
}

static void end_round(pcell_call *call, enum call_state state)
{
    call->device_status = call->division ? division_end(call->division) : PCELL_OK;
    if (call->device_status != PCELL_OK)
        snprintf(call->device_error, sizeof call->device_error, "%s", pcell_last_error());
    call->division = NULL;
    call->state = state;
}

static void abandon_round(pcell_call *call)
{
    round_cancel(&call->round);
    end_pass(call);
    end_round(call, OPENED);
}

/* Gives the CPU the next run of segments that a device has failed, if there is one. */
static bool start_rerun(pcell_call *call)
{
    struct run run;
    if (!call->division || !division_take_failed_run(call->division, &run))
        return false;
    round_assign(&call->round, run);
    start_helpers(call); /* If they cannot come, the caller does it alone. */
    return true;
}

pcell_status pcell_call_param(pcell_call *call, const void *params, const pcell_binding *bindings)
{
    if (!call)
        return FAIL(PCELL_ERROR_ARGUMENT, "the call is NULL");
    if (call->state == RUNNING)
        return FAIL(PCELL_ERROR_ARGUMENT, "codelet %s: read the mailbox before the next round",
                    call->round.codelet->name);
    call->state = OPENED;
    TRY(round_prepare(&call->round, params, bindings));
    round_assign(&call->round, call->run);
    TRY(division_start(call->lease, &call->round, &call->division));

    call->state = RUNNING;
    const pcell_status status = start_helpers(call);
    if (status != PCELL_OK)
        abandon_round(call);
    return status;
}

static bool is_unattended(const pcell_call *call)
{
    return !call->posting ||
           (!board_is_attended(call->posting) && clock_now() - call->posted_at > HELPER_PATIENCE);
}

static bool wait_until(pcell_call *call, int64_t deadline)
{
    struct round *round = &call->round;
    const int64_t since = clock_now();
    for (;;) {
        if (is_unattended(call))
            round_work(round, 0, deadline);
        const bool devices_done = !call->division || division_is_done(call->division);
        if (round->unfinished == 0 && devices_done)
            return true;
        if (clock_now() >= deadline)
            return false;
        if (progress_is_watched() && !round_is_nested())
            round_pulse(round, round->claimed);
        clock_relax(since);
    }
}

/* Returns false if the time runs out first. */
static bool finish_round(pcell_call *call, int timeout_ms)
{
    const int64_t deadline = clock_deadline(timeout_ms);
    do {
        if (timeout_ms < 0)
            round_work(&call->round, 0, deadline);
        else if (!wait_until(call, deadline))
            return false;
        end_pass(call);
    } while (start_rerun(call));
    end_round(call, DELIVERED);
    return true;
}

static pcell_status deliver(const pcell_call *call, const pcell_mail **mail)
{
    const char *name = call->round.codelet->name;
    if (call->round.is_interrupted)
        return progress_fail();
    if (call->round.out_of_memory)
        return FAIL(PCELL_ERROR_MEMORY, "codelet %s: out of memory for its scratch", name);
    if (call->device_status != PCELL_OK)
        return FAIL(call->device_status, "%s", call->device_error);

    if (mail)
        *mail = call->mail;
    for (size_t i = call->run.first; i < call->run.end; i++)
        if (call->mail[i].status != 0)
            return FAIL(PCELL_ERROR_CODELET, "codelet %s failed with status %d in segment %zu",
                        name, call->mail[i].status, i);
    return PCELL_OK;
}

/* Did a fork leave the threads that work on this round behind in the parent? */
static bool is_orphaned(const pcell_call *call)
{
    return guest_is_forked() && (call->posting || call->division);
}

pcell_status pcell_call_mailbox(pcell_call *call, int timeout_ms, const pcell_mail **mail)
{
    if (mail)
        *mail = NULL;
    if (!call || call->state == OPENED)
        return FAIL(PCELL_ERROR_ARGUMENT, "no round has been started with pcell_call_param()");
    if (is_orphaned(call))
        return FAIL(PCELL_ERROR_SYSTEM, "codelet %s: its round stayed with the parent of a fork",
                    call->round.codelet->name);

    if (call->state == RUNNING && !finish_round(call, timeout_ms))
        return FAIL(PCELL_TIMEOUT, "codelet %s is still running", call->round.codelet->name);
    return deliver(call, mail);
}

void pcell_call_free(pcell_call *call)
{
    if (call && call->state == RUNNING && !is_orphaned(call))
        abandon_round(call);
    memory_free(call);
}

pcell_status call_run(pcell_call *call, const void *params, const pcell_binding *bindings,
                      uint64_t *answers)
{
    TRY(pcell_call_param(call, params, bindings));
    TRY(pcell_call_mailbox(call, PCELL_WAIT_FOREVER, NULL));
    for (size_t i = call->run.first; answers && i < call->run.end; i++)
        answers[i] = call->mail[i].answer;
    return PCELL_OK;
}

pcell_status pcell_run(pcell_lease *lease, pcell_code code, pcell_range range, const void *params,
                       const pcell_binding *bindings, uint64_t *answers)
{
    if (range.segment_length > 0 && lease_spreads(lease, pcell_segment_count(range)))
        return spread_run(lease, code, range, params, bindings, answers);
    pcell_call *call = NULL;
    TRY(pcell_call_open(lease, code, range, &call));
    const pcell_status status = call_run(call, params, bindings, answers);
    pcell_call_free(call);
    return status;
}
