#include "batch/seats.h"

#include "runtime/machine.h"

#include <stdbool.h>

/* Each has a condition of its own, so that a free seat wakes one thread and not all. */
struct party_in_line {
    struct party_in_line *next;
    pthread_cond_t called;
    pthread_t thread;
    bool is_ushered; /* To the processor of a thread that left its seat. */
};

static void call_next(const struct seats *seats)
{
    if (seats->first && seats->free > 0)
        pthread_cond_signal(&seats->first->called);
}

void seats_take(struct seats *seats, unsigned count)
{
    struct party_in_line party = {.called = PTHREAD_COND_INITIALIZER, .thread = pthread_self()};
    pthread_mutex_lock(&seats->mutex);
    struct party_in_line **end = &seats->first;
    while (*end)
        end = &(*end)->next;
    *end = &party;
    while (seats->first != &party || seats->free < count)
        pthread_cond_wait(&party.called, &seats->mutex);
    seats->first = party.next;
    seats->free -= count;
    call_next(seats);
    pthread_mutex_unlock(&seats->mutex);
    pthread_cond_destroy(&party.called);
    if (party.is_ushered)
        machine_bind_thread(party.thread, NO_BUSY_CPU);
}

/* Linux may wake it behind a seated thread, and let this processor idle for milliseconds. */
static void usher(struct party_in_line *party)
{
    machine_bind_thread_here(party->thread);
    party->is_ushered = true;
}

void seats_return(struct seats *seats, unsigned count)
{
    pthread_mutex_lock(&seats->mutex);
    seats->free += count;
    if (seats->count > 1 && seats->first && !seats->first->is_ushered)
        usher(seats->first);
    call_next(seats);
    pthread_mutex_unlock(&seats->mutex);
}
