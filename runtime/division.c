#include "runtime/division.h"

#include "runtime/engine.h"
#include "runtime/plan.h"
#include "runtime/roster.h"
#include "runtime/share.h"
#include "runtime/speeds.h"

#include <stdio.h>

enum { FEW_SEGMENTS = 8 };

struct division {
    const pcell_lease *lease;
    struct round *round;
    bool has_cpu;
    bool is_waited_for;
    size_t count;
    struct share shares[]; /* Some may be empty. */
};

static struct runner cpu_runner(void)
{
    return (struct runner){0, starpu_worker_get_by_type(STARPU_CPU_WORKER, 0)};
}

static struct runner runner_of(const struct share *share)
{
    return (struct runner){share->station->accelerator->index, share->station->worker};
}

/* ---- Dividing ---- */

/* Its speed is learnt per thread. Until then, the caller's estimate stands in. */
static struct party cpu_party(const struct division *division)
{
    const struct round *round = division->round;
    const double learnt = speeds_pace(round, cpu_runner());
    const double estimate = round_nanoseconds(round) / (double)pcell_segment_count(round->range);
    const unsigned threads = lease_threads_beside(division->lease, (unsigned)division->count);
    return (struct party){.pace = (learnt > 0 ? learnt : estimate) / threads};
}

static struct party device_party(const struct division *division, struct share *share)
{
    const struct runner runner = runner_of(share);
    const bool is_named = division->lease->options.devices != 0;
    return (struct party){
        .pace = speeds_pace(division->round, runner),
        .delay = share_upload_time(share),
        .must_run = is_named && division->round->ledger->accounts[runner.device].segments == 0,
    };
}

/* Whoever is left out is never measured again, and the time of a few segments is mostly that of the
 * launch. So now and then such a party gets twice as many and one more, on trial. */
static void grant_trials(const struct division *division, struct party *parties, size_t count,
                         double round_time)
{
    struct party *busiest = parties;
    for (size_t i = 1; i < count; i++)
        busiest = parties[i].segments > busiest->segments ? &parties[i] : busiest;

    for (size_t i = 0; i < count; i++) {
        const struct runner runner =
            i < division->count ? runner_of(&division->shares[i]) : cpu_runner();
        const size_t extra = parties[i].segments + 1;
        const double cost = parties[i].delay + parties[i].pace * (double)extra;
        if (extra <= FEW_SEGMENTS && busiest->segments > extra &&
            speeds_is_due_a_trial(division->round, runner, round_time, cost)) {
            parties[i].segments += extra;
            busiest->segments -= extra;
        }
    }
}

/* The shares are laid from the end, which leaves the CPU the start. */
static void divide(struct division *division)
{
    struct party parties[MOST_DEVICES];
    size_t count = 0;
    for (; count < division->count; count++)
        parties[count] = device_party(division, &division->shares[count]);
    if (division->has_cpu)
        parties[count++] = cpu_party(division);

    const struct run whole = division->round->cpu_run;
    grant_trials(division, parties, count, plan_divide(parties, count, run_length(whole)));
    size_t end = whole.end;
    for (size_t i = division->count; i-- > 0;) {
        division->shares[i].run = (struct run){end - parties[i].segments, end};
        end -= parties[i].segments;
    }
    round_assign(division->round, (struct run){whole.first, end});
}

static struct division *create(const pcell_lease *lease, struct round *round,
                               const struct roster *roster)
{
    struct division *division =
        memory_zeroed(1, sizeof *division + roster->count * sizeof(struct share));
    if (!division)
        return NULL;
    *division = (struct division){lease, round, roster->has_cpu, false, roster->count};
    for (size_t i = 0; i < roster->count; i++) {
        division->shares[i].round = round;
        division->shares[i].station = roster->stations[i];
        division->shares[i].memory_cap = lease->options.device_memory_bytes;
    }
    return division;
}

static bool has_work(const struct share *share)
{
    return run_length(share->run) > 0;
}

pcell_status division_start(const pcell_lease *lease, struct round *round,
                            struct division **division)
{
    struct roster roster;
    *division = NULL;
    TRY(roster_draw_up(lease, round, &roster));
    if (roster.count == 0)
        return PCELL_OK;
    *division = create(lease, round, &roster);
    if (!*division) {
        engine_release();
        return PCELL_ERROR_MEMORY;
    }
    divide(*division);
    for (size_t i = 0; i < roster.count; i++)
        if (has_work(&(*division)->shares[i]))
            share_start(&(*division)->shares[i]);
    return PCELL_OK;
}

/* ---- Waiting ---- */

unsigned division_busy_devices(const struct division *division)
{
    unsigned busy = 0;
    for (size_t i = 0; i < division->count && !division->is_waited_for; i++)
        busy += has_work(&division->shares[i]);
    return busy;
}

bool division_is_done(const struct division *division)
{
    for (size_t i = 0; i < division->count; i++)
        if (has_work(&division->shares[i]) && !division->shares[i].is_done)
            return false;
    return true;
}

/* A round that was cancelled has no end. */
static void learn_from_cpu(const struct round *round)
{
    const size_t segments = run_length(round->cpu_run);
    const size_t threads = round->threads < segments ? round->threads : segments;
    const double nanoseconds = (double)(round->cpu_ended - round->cpu_began) * (double)threads;
    if (segments > 0 && round->cpu_ended > 0)
        speeds_learn(round, cpu_runner(), round->cpu_run, nanoseconds);
}

void division_wait(struct division *division)
{
    if (division->is_waited_for)
        return;
    division->is_waited_for = true;
    learn_from_cpu(division->round);
    for (struct share *share = division->shares; share < division->shares + division->count;
         share++) {
        if (!has_work(share))
            continue;
        share_finish(share);
        if (share->status == PCELL_OK && share->is_warm)
            speeds_learn(share->round, runner_of(share), share->run,
                         (double)share_nanoseconds(share));
    }
}

/* ---- Failures ---- */

/* Results that arrived in part may have replaced the very inputs that a second run needs. */
static bool has_spoilt_inputs(const struct share *share)
{
    const struct round *round = share->round;
    for (size_t i = 0; i < round->buffer_count && share->tiles.is_half_copied; i++)
        if (role_is_input(round->codelet->roles[i]) &&
            round_writes(round, round->bindings[i].buffer))
            return true;
    return false;
}

bool division_take_failed_run(struct division *division, struct run *run)
{
    struct ledger *ledger = division->round->ledger;
    for (size_t i = 0; i < division->count && division->has_cpu; i++) {
        struct share *share = &division->shares[i];
        if (share->status == PCELL_OK || has_spoilt_inputs(share))
            continue;
        *run = share->tiles.left;
        share->status = PCELL_OK;

        char warning[sizeof share->error + WARNING_BYTES];
        snprintf(warning, sizeof warning, "the CPU took over %s, since %s",
                 share->round->codelet->name, share->error);
        const size_t device = runner_of(share).device;
        ledger_warn(ledger, device, warning);
        ledger->accounts[device].failed_segments += run_length(*run);
        return true;
    }
    return false;
}

pcell_status division_end(struct division *division)
{
    pcell_status status = PCELL_OK;
    for (size_t i = 0; i < division->count && status == PCELL_OK; i++) {
        const struct share *share = &division->shares[i];
        if (share->status != PCELL_OK)
            status = FAIL(share->status, "codelet %s on %s: %s", share->round->codelet->name,
                          share->station->accelerator->facts.description.name, share->error);
    }
    memory_free(division);
    engine_release_soon();
    return status;
}
