#include "runtime/background.h"

#include "runtime/clock.h"
#include "runtime/guest.h"
#include "support/error.h"
#include "support/memory.h"

#include <pointcell/progress.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct background {
    pcell_status (*job)(void *argument);
    void *argument;
    pid_t process; /* A forked child has no such thread. */
    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t ended;
    atomic_bool is_cancelled;
    bool has_ended;
    pcell_status status;
    char error[ERROR_MESSAGE_BYTES];
};

static bool may_go_on(void *context, const char *activity, double share)
{
    (void)activity;
    (void)share;
    return !((const struct background *)context)->is_cancelled;
}

static void *run(void *argument)
{
    struct background *background = argument;
    pcell_progress_watch(may_go_on, background);
    background->status = background->job(background->argument);
    snprintf(background->error, sizeof background->error, "%s", pcell_last_error());
    pthread_mutex_lock(&background->mutex);
    background->has_ended = true;
    pthread_cond_broadcast(&background->ended);
    pthread_mutex_unlock(&background->mutex);
    return NULL;
}

pcell_status background_start(pcell_status (*job)(void *argument), void *argument,
                              struct background **background)
{
    struct background *started = memory_zeroed(1, sizeof *started);
    *background = NULL;
    if (!started)
        return PCELL_ERROR_MEMORY;
    *started = (struct background){
        .job = job,
        .argument = argument,
        .process = getpid(),
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .ended = PTHREAD_COND_INITIALIZER,
    };
    sigset_t callers;
    guest_block_signals(&callers);
    const int error = pthread_create(&started->thread, NULL, run, started);
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    if (error != 0) {
        memory_free(started);
        return FAIL(PCELL_ERROR_SYSTEM, "cannot start a thread: %s", strerror(error));
    }
    *background = started;
    return PCELL_OK;
}

pcell_status background_wait(struct background *background, int timeout_ms)
{
    if (background->process != getpid())
        return FAIL(PCELL_ERROR_SYSTEM, "the job stayed with the parent of a fork");
    const int64_t deadline = clock_deadline(timeout_ms);
    const struct timespec until = {.tv_sec = deadline / SECOND, .tv_nsec = deadline % SECOND};
    pthread_mutex_lock(&background->mutex);
    while (!background->has_ended && clock_now() < deadline)
        pthread_cond_clockwait(&background->ended, &background->mutex, CLOCK_MONOTONIC, &until);
    const bool has_ended = background->has_ended;
    pthread_mutex_unlock(&background->mutex);

    if (!has_ended)
        return FAIL(PCELL_TIMEOUT, "the job is still running");
    if (background->status != PCELL_OK)
        return FAIL(background->status, "%s", background->error);
    return PCELL_OK;
}

void background_cancel(struct background *background)
{
    if (background)
        background->is_cancelled = true;
}

void background_free(struct background *background)
{
    if (background && background->process == getpid())
        pthread_join(background->thread, NULL);
    memory_free(background);
}
