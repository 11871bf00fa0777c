/* A count of the threads that may compute. Those who ask for seats get them in turn. */
#ifndef BATCH_SEATS_H
#define BATCH_SEATS_H

#include <pthread.h>

struct seats {
    pthread_mutex_t mutex;
    unsigned count;
    unsigned free;
    struct party_in_line *first;
};

static inline struct seats seats_of(unsigned count)
{
    return (struct seats){PTHREAD_MUTEX_INITIALIZER, count, count, NULL};
}

void seats_take(struct seats *seats, unsigned count);
void seats_return(struct seats *seats, unsigned count);

#endif
