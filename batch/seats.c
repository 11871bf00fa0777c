#include "batch/seats.h"

/* Each has a condition of its own, so that a free seat wakes one thread and not all. */
struct party_in_line {
    struct party_in_line *next;
    pthread_cond_t called;
};

static void call_next(const struct seats *seats)
{
    if (seats->first && seats->free > 0)
        pthread_cond_signal(&seats->first->called);
}

void seats_take(struct seats *seats, unsigned count)
{
    struct party_in_line party = {NULL, PTHREAD_COND_INITIALIZER};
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
}

void seats_return(struct seats *seats, unsigned count)
{
    pthread_mutex_lock(&seats->mutex);
    seats->free += count;
    call_next(seats);
    pthread_mutex_unlock(&seats->mutex);
}
