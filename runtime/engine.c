#include "runtime/engine.h"

#include "runtime/clock.h"
#include "runtime/guest.h"
#include "runtime/machine.h"
#include "runtime/startup.h"
#include "support/error.h"

#include <pthread.h>
#include <starpu.h>
#include <stdatomic.h>
#include <stdlib.h>

/* More CPU workers are not worth waiting long for: the running ones can do the work. */
enum { GROWTH_PATIENCE_MS = 50 };

/* A round on a device holds the engine until its mailbox is read, perhaps by the waiting thread. */
enum { DEVICE_PATIENCE_MS = 30000 };

/* Long enough for lingering helpers to leave; a codelet still at work must not hold up exit(). */
enum { EXIT_PATIENCE_MS = 200 };

/* A worker that stayed away from its idle loop for longer has had work. */
enum { LONGEST_IDLE_TURN = 10 * MICROSECOND };

enum engine_state { STOPPED, OWNED, BORROWED };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static _Atomic enum engine_state state;
static atomic_uint drainers;
static unsigned running_helpers;
static atomic_uint running_devices;
static atomic_uint life;
static unsigned holds;
static bool has_attachment;
static void (*_Atomic before_stop)(void);

static int idle_hook;
static atomic_bool is_lingering; /* One of the holds is for while_idle() to end. */
static _Atomic int64_t linger_until;

/* Waits, with the mutex let go, until nothing holds the engine. Returns false on a timeout. */
static bool drain(int timeout_ms)
{
    const int64_t since = clock_now();
    const int64_t deadline = clock_deadline(timeout_ms);
    drainers++;
    while (holds > 0 && clock_now() < deadline) {
        pthread_mutex_unlock(&mutex);
        clock_relax(since);
        pthread_mutex_lock(&mutex);
    }
    drainers--;
    return holds == 0;
}

/* Workers must be at rest before the process runs other libraries' destructors. */
static void rest_at_exit(void)
{
    if (guest_is_forked() || state != OWNED)
        return;
    pthread_mutex_lock(&mutex);
    drain(EXIT_PATIENCE_MS);
    pthread_mutex_unlock(&mutex);
}

/* StarPU calls this whenever a worker has nothing to do. Left to spin, it would take a core from
 * whoever has. */
static unsigned while_idle(void *unused)
{
    static _Thread_local int64_t idle_since;
    static _Thread_local int64_t last_turn;
    (void)unused;
    const int64_t now = clock_now();
    const bool is_due = now >= linger_until || engine_is_draining();
    if (is_lingering && is_due && atomic_exchange(&is_lingering, false))
        engine_release();

    if (now - last_turn > LONGEST_IDLE_TURN)
        idle_since = now;
    clock_relax(idle_since);
    last_turn = clock_now();
    return 1;
}

static void stop_drained(void)
{
    if (state == OWNED)
        starpu_resume(); /* Shutting down while paused aborts. */
    if (before_stop)
        before_stop();
    if (state == OWNED && running_devices)
        starpu_progression_hook_deregister(idle_hook);
    if (state == OWNED)
        startup_end();
    running_devices = 0;
    state = STOPPED;
}

static pcell_status start(struct engine_shape wanted)
{
    /* Restarting would lose what is on the devices, so they come with every CPU worker. */
    if (wanted.devices)
        wanted.helpers = machine_get()->threads - 1;
    TRY(startup_begin(wanted.helpers, wanted.devices));

    static bool registered;
    if (!registered)
        registered = atexit(rest_at_exit) == 0;
    if (wanted.devices)
        idle_hook = starpu_progression_hook_register(while_idle, NULL);
    starpu_pause();
    running_helpers = wanted.helpers;
    running_devices = wanted.devices;
    life++;
    state = OWNED;
    return PCELL_OK;
}

static bool lacks_devices(struct engine_shape wanted)
{
    return (wanted.devices & ~running_devices) != 0;
}

static bool is_outgrown(struct engine_shape wanted)
{
    const bool can_restart = state == OWNED && !has_attachment;
    return can_restart && (wanted.helpers > running_helpers || lacks_devices(wanted));
}

static int patience_for(struct engine_shape wanted)
{
    if (!lacks_devices(wanted))
        return GROWTH_PATIENCE_MS;
    return running_devices ? DEVICE_PATIENCE_MS : -1;
}

static pcell_status prepare(struct engine_shape wanted)
{
    /* Another thread may have restarted it during the wait. */
    if (is_outgrown(wanted) && drain(patience_for(wanted)) && is_outgrown(wanted)) {
        wanted.devices |= running_devices;
        stop_drained();
    }
    if (state == OWNED)
        return PCELL_OK;
    if (!starpu_is_initialized())
        return start(wanted);

    starpu_wait_initialized();
    state = BORROWED;
    return PCELL_OK;
}

/* Rounds that overlap would otherwise keep the engine held for ever. */
static void let_drainers_go_first(void)
{
    const int64_t since = clock_now();
    const int64_t deadline = clock_deadline(DEVICE_PATIENCE_MS);
    while (engine_is_draining() && clock_now() < deadline)
        clock_relax(since);
}

pcell_status engine_hold(struct engine_shape wanted, double *seconds)
{
    guest_watch_forks();
    if (wanted.devices)
        let_drainers_go_first();
    pthread_mutex_lock(&mutex);
    pcell_status status = PCELL_OK;
    if (state != OWNED || is_outgrown(wanted)) {
        const int64_t began = clock_now();
        status = prepare(wanted);
        *seconds += clock_seconds(clock_now() - began);
    }
    if (status == PCELL_OK && holds++ == 0 && state == OWNED)
        starpu_resume();
    pthread_mutex_unlock(&mutex);
    return status;
}

void engine_hold_again(void)
{
    pthread_mutex_lock(&mutex);
    holds++;
    pthread_mutex_unlock(&mutex);
}

void engine_release(void)
{
    pthread_mutex_lock(&mutex);
    if (--holds == 0 && state == OWNED)
        starpu_pause();
    pthread_mutex_unlock(&mutex);
}

void engine_release_soon(void)
{
    linger_until = clock_now() + ENGINE_LINGER;
    if (!running_devices || atomic_exchange(&is_lingering, true))
        engine_release();
}

void engine_before_stop(void (*release)(void))
{
    before_stop = release;
}

void engine_stop(void)
{
    pthread_mutex_lock(&mutex);
    if (!has_attachment && drain(-1) && !has_attachment)
        stop_drained();
    pthread_mutex_unlock(&mutex);
}

pcell_status engine_attach(void)
{
    pthread_mutex_lock(&mutex);
    const bool was_taken = has_attachment;
    has_attachment = true;
    pthread_mutex_unlock(&mutex);
    if (was_taken)
        return FAIL(PCELL_ERROR_ARGUMENT, "a process can have one cluster on StarPU-MPI at a time");
    return PCELL_OK;
}

void engine_run_attached(void (*step)(void *context), void *context)
{
    double seconds = 0;
    engine_hold((struct engine_shape){0}, &seconds); /* It is running, so this cannot fail. */
    pthread_mutex_lock(&mutex);
    if (startup_as_guest(step, context) != PCELL_OK)
        step(context);
    pthread_mutex_unlock(&mutex);
    engine_release();
}

void engine_detach(void)
{
    pthread_mutex_lock(&mutex);
    has_attachment = false;
    pthread_mutex_unlock(&mutex);
}

bool engine_is_started(void)
{
    return state != STOPPED;
}

unsigned engine_life(void)
{
    return life;
}

unsigned engine_devices(void)
{
    return running_devices;
}

bool engine_is_draining(void)
{
    return drainers > 0;
}

bool engine_thread_is_worker(void)
{
    return starpu_worker_get_id() >= 0;
}

bool engine_is_borrowed(void)
{
    return state == BORROWED;
}

unsigned engine_helpers(void)
{
    if (state == OWNED)
        return running_helpers;
    /* The host has chosen how many threads its StarPU may use. */
    const unsigned allowed = machine_get()->threads - 1;
    return starpu_cpu_worker_get_count() < allowed ? starpu_cpu_worker_get_count() : allowed;
}
