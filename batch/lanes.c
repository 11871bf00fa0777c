#include "batch/lanes.h"

#include "batch/seats.h"
#include "batch/stock.h"
#include "runtime/background.h"
#include "runtime/clock.h"
#include "runtime/lease.h"
#include "support/memory.h"

#include <locale.h>
#include <semaphore.h>
#include <stdlib.h>
#include <sys/param.h>

struct lane {
    struct lanes *lanes;
    struct background *thread; /* NULL until it has had a job. */
    sem_t called;
    bool is_busy;
    atomic_bool has_ended;
    struct job job;
    struct outcome outcome;
};

struct lanes {
    struct lanes_setting setting;
    pcell_lease_options lease;
    unsigned workers;
    locale_t locale; /* That of the thread that opened them. */
    struct seats seats;
    struct stock stock;
    sem_t ended;
    atomic_bool is_closing;
    size_t busy;
    size_t busy_bytes;
    size_t count;
    struct lane all[];
};

/* ---- On a lane's thread ---- */

static void await_turn(void *context)
{
    struct lane *lane = context;
    seats_take(&lane->lanes->seats, lane->job.arguments.lease.workers);
}

static void end_turn(void *context)
{
    struct lane *lane = context;
    seats_return(&lane->lanes->seats, lane->job.arguments.lease.workers);
}

static pcell_status serve(void *context)
{
    struct lane *lane = context;
    struct lanes *lanes = lane->lanes;
    uselocale(lanes->locale);
    while (sem_wait(&lane->called) == 0 && !lanes->is_closing) {
        run_for_record(&lane->job, lanes->setting.cluster, &lane->outcome);
        lane->has_ended = true;
        sem_post(&lanes->ended);
    }
    return PCELL_OK;
}

/* ---- On the caller's ---- */

static size_t budget_for_jobs(const struct lanes *lanes)
{
    return MAX(lanes->setting.memory_bytes / 2, 1);
}

pcell_status lanes_open(struct lanes_setting setting, struct lanes **lanes)
{
    const unsigned workers = lease_threads(setting.lease);
    const size_t count = 2 * (size_t)workers + 1;
    struct lanes *opened = *lanes = memory_zeroed(1, sizeof *opened + count * sizeof(struct lane));
    if (!opened)
        return PCELL_ERROR_MEMORY;
    opened->setting = setting;
    opened->lease = setting.lease->options;
    opened->workers = workers;
    opened->locale = uselocale((locale_t)0);
    opened->seats = seats_of(workers);
    opened->count = count;
    sem_init(&opened->ended, 0, 0);
    for (struct lane *lane = opened->all; lane < opened->all + count; lane++) {
        lane->lanes = opened;
        sem_init(&lane->called, 0, 0);
    }
    return stock_open(&opened->stock, setting.inputs, setting.memory_bytes / 2);
}

void lanes_close(struct lanes *lanes)
{
    if (!lanes)
        return;
    lanes->is_closing = true;
    for (size_t i = 0; i < lanes->count; i++)
        background_cancel(lanes->all[i].thread);
    for (struct lane *lane = lanes->all; lane < lanes->all + lanes->count; lane++) {
        sem_post(&lane->called);
        background_free(lane->thread);
        sem_destroy(&lane->called);
        if (lane->is_busy)
            job_close(&lane->job);
        if (lane->has_ended)
            free(lane->outcome.record);
    }
    sem_destroy(&lanes->ended);
    stock_close(&lanes->stock);
    memory_free(lanes);
}

struct vacancy lanes_vacancy(const struct lanes *lanes)
{
    const size_t budget = budget_for_jobs(lanes);
    return (struct vacancy){lanes->busy, lanes->count - lanes->busy,
                            budget - MIN(lanes->busy_bytes, budget)};
}

/* One worker for each job wastes least, unless too few jobs are left, or fit in memory. */
static unsigned workers_for(const struct lanes *lanes, size_t bytes, size_t jobs_left)
{
    const size_t side_by_side = MIN(jobs_left, budget_for_jobs(lanes) / MAX(bytes, 1));
    return (unsigned)MAX(lanes->workers / MAX(side_by_side, 1), 1);
}

/* A job's own --workers stands, up to the batch's. Its --devices stands only where all drivers can
 * still be loaded: a batch that names devices may have hidden the others, and a rank has started.
 */
static void settle_lease(const struct lanes *lanes, unsigned workers, pcell_lease_options *lease)
{
    lease->workers = lease->workers > 0 ? MIN(lease->workers, lanes->workers) : workers;
    if (lanes->lease.devices || lanes->setting.cluster)
        lease->devices = lanes->lease.devices;
    lease->isa = lanes->lease.isa;
    lease->device_memory_bytes = lanes->lease.device_memory_bytes;
}

pcell_status lanes_start(struct lanes *lanes, size_t job, size_t jobs_left)
{
    struct lane *lane = lanes->all;
    while (lane->is_busy)
        lane++;
    if (!lane->thread)
        TRY(background_start(serve, lane, &lane->thread));
    const pcell_status status = job_list_get(lanes->setting.list, job, &lane->job);
    if (status != PCELL_OK) {
        job_close(&lane->job);
        return status;
    }
    const size_t bytes = lanes->setting.inputs->jobs[job].bytes;
    struct arguments *arguments = &lane->job.arguments;
    arguments->venue =
        (struct venue){.await_turn = await_turn, .end_turn = end_turn, .context = lane};
    const bool is_urgent = stock_lend(&lanes->stock, job, &lane->job);
    const unsigned workers = is_urgent ? lanes->workers : workers_for(lanes, bytes, jobs_left);
    settle_lease(lanes, workers, &arguments->lease);
    lane->outcome.job = job;
    lane->is_busy = true;
    lanes->busy++;
    lanes->busy_bytes += bytes;
    sem_post(&lane->called);
    return PCELL_OK;
}

bool lanes_collect(struct lanes *lanes, int64_t nanoseconds, struct outcome *outcome)
{
    const int64_t deadline = clock_now() + nanoseconds;
    const struct timespec until = {.tv_sec = deadline / SECOND, .tv_nsec = deadline % SECOND};
    if (sem_clockwait(&lanes->ended, CLOCK_MONOTONIC, &until) != 0)
        return false;
    struct lane *lane = lanes->all;
    while (!lane->has_ended)
        lane++;
    *outcome = lane->outcome;
    stock_take_back(&lanes->stock, &lane->job);
    job_close(&lane->job);
    lane->has_ended = false;
    lane->is_busy = false;
    lanes->busy--;
    lanes->busy_bytes -= lanes->setting.inputs->jobs[outcome->job].bytes;
    return true;
}
