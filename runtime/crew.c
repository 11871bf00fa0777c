#include "runtime/crew.h"

#include "runtime/board.h"
#include "runtime/clock.h"
#include "runtime/engine.h"
#include "runtime/machine.h"
#include "runtime/reservation.h"

#include <starpu.h>

#ifdef _OPENMP
#include <omp.h>
#endif

/* One for each of StarPU's CPU workers. */
struct team {
    atomic_bool on_duty;
    unsigned first_helper;
    unsigned size;
    int busy_cpu; /* Where the caller that summoned it was running. */
    pthread_t leader;
    unsigned leader_life; /* The engine's life in which that thread was its worker. */
    _Atomic int64_t last_work;
    atomic_uint ready_to_leave;
};

static struct team teams[STARPU_MAXCPUS];
static atomic_uint helpers_on_duty;

/* A team leaves as one. If a member that was busy stayed on, the team would count as on duty
 * while the cores of those that had left idled. Returns false if work comes first. */
static bool leave_with_team(struct team *team, unsigned helper, unsigned members)
{
    const int64_t since = clock_now();
    for (unsigned ready = ++team->ready_to_leave; ready < members; ready = team->ready_to_leave) {
        if (!engine_is_draining() && board_has_work(reservation_owner(helper)) &&
            atomic_compare_exchange_strong(&team->ready_to_leave, &ready, ready - 1))
            return false;
        clock_relax(since);
    }
    return true;
}

static void serve(struct team *team, unsigned helper, unsigned members)
{
    /* Another program's tasks may be queued behind this one. */
    const bool borrowed = engine_is_borrowed();
    if (!borrowed)
        machine_bind_thread(pthread_self(), team->busy_cpu);

    const int64_t linger = borrowed ? 0 : ENGINE_LINGER;
    int64_t idle_since = clock_now();
    bool is_due_to_leave = false;
    do {
        if (board_help(reservation_owner(helper), helper))
            team->last_work = idle_since = clock_now();
        else
            clock_relax(idle_since);
        is_due_to_leave = engine_is_draining() || clock_now() - team->last_work >= linger;
    } while (!is_due_to_leave || !leave_with_team(team, helper, members));

    /* The next caller may be on the very processor that this binding leaves to it. */
    if (!borrowed)
        machine_bind_thread(pthread_self(), NO_BUSY_CPU);
}

static void fan_out(struct team *team)
{
    team->last_work = clock_now();
    team->ready_to_leave = 0;
#ifdef _OPENMP
    if (team->size > 1) {
#pragma omp parallel num_threads(team->size)
        serve(team, team->first_helper + (unsigned)omp_get_thread_num(),
              (unsigned)omp_get_num_threads());
        return;
    }
#endif
    serve(team, team->first_helper, 1);
}

static bool has_work(unsigned first_helper, unsigned helpers)
{
    for (unsigned helper = first_helper; helper < first_helper + helpers; helper++)
        if (board_has_work(reservation_owner(helper)))
            return true;
    return false;
}

/* Goes off duty, unless a round was posted by a caller that still saw the team on duty. */
static bool retire(struct team *team)
{
    const unsigned first_helper = team->first_helper;
    const unsigned size = team->size;
    helpers_on_duty -= size;
    team->on_duty = false;
    if (engine_is_draining() || !has_work(first_helper, size) ||
        atomic_exchange(&team->on_duty, true))
        return true;
    helpers_on_duty += size;
    return false;
}

static void run_team(void *buffers[], void *argument)
{
    (void)buffers;
    struct team *team = argument;
    team->leader = pthread_self();
    team->leader_life = engine_life();
    do
        fan_out(team);
    while (!retire(team));
    engine_release();
}

static struct starpu_codelet team_codelet = {
    .where = STARPU_CPU,
    .cpu_funcs = {run_team},
    .name = "pointcell_helper",
};

/* The caller can do the whole round, so a task that cannot be submitted only costs time. */
static void send_team(struct team *team, int worker)
{
    struct starpu_task *task = starpu_task_create();
    task->cl = &team_codelet;
    task->cl_arg = team;
    task->execute_on_a_specific_worker = 1;
    task->workerid = (unsigned)worker;

    helpers_on_duty += team->size;
    engine_hold_again();
    if (starpu_task_submit(task) == 0)
        return;
    task->destroy = 0;
    starpu_task_destroy(task);
    helpers_on_duty -= team->size;
    team->on_duty = false;
    engine_release();
}

/* Linux often wakes a thread on its waker's processor. It would wait there for milliseconds, until
 * the caller's time slice ended, before it could move itself. */
static void move_leader_aside(const struct team *team)
{
    if (!engine_is_borrowed() && team->leader_life == engine_life())
        machine_bind_thread(team->leader, team->busy_cpu);
}

static void send_teams(void)
{
    int workers[STARPU_MAXCPUS];
    const unsigned helpers = engine_helpers();
    const unsigned available = starpu_cpu_worker_get_count();
    const unsigned count = helpers < available ? helpers : available;
    starpu_worker_get_ids_by_type(STARPU_CPU_WORKER, workers, STARPU_MAXCPUS);

    for (unsigned i = 0; i < count; i++) {
        struct team *team = &teams[i];
        if (atomic_exchange(&team->on_duty, true))
            continue;
        team->first_helper = helpers * i / count;
        team->size = helpers * (i + 1) / count - team->first_helper;
        team->busy_cpu = sched_getcpu();
        move_leader_aside(team);
        send_team(team, workers[i]);
    }
}

bool crew_is_awake(unsigned helpers)
{
    return helpers_on_duty >= helpers;
}

pcell_status crew_summon(unsigned helpers, double *seconds)
{
    if (crew_is_awake(helpers) || engine_is_draining())
        return PCELL_OK;
    const pcell_status status = engine_hold((struct engine_shape){.helpers = helpers}, seconds);
    if (status == PCELL_OK) {
        send_teams();
        engine_release();
    }
    return status;
}
