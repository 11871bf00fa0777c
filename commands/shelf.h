/* What has been made of one file: its content, an index, a prepared target. Jobs that share the
 * file share its shelf, so that each thing is made once. */
#ifndef COMMANDS_SHELF_H
#define COMMANDS_SHELF_H

#include "commands/messages.h"

#include <pthread.h>
#include <stdatomic.h>

struct shelf {
    pthread_mutex_t mutex; /* Held while a thing is made, so that others wait for it. */
    struct shelved *first;
    atomic_size_t bytes;
    size_t budget_bytes;
};

#define EMPTY_SHELF ((struct shelf){.mutex = PTHREAD_MUTEX_INITIALIZER})

struct product {
    void *thing;
    size_t bytes; /* About the memory that it holds. */
};

/* `make` gives no warnings, since only the first job would hear them. */
struct recipe {
    enum exit_status (*make)(const void *ingredients, struct product *product);
    void (*discard)(void *thing);
};

/* Finds or makes a thing, which lasts until it is put back or the shelf is cleared. The label,
 * formatted as by printf(), must tell apart all that this recipe can make of the file. */
enum exit_status shelf_get(struct shelf *shelf, const struct recipe *recipe,
                           const void *ingredients, void **thing, const char *label, ...)
    __attribute__((format(printf, 5, 6)));

/* For things that come in countless kinds. Beyond its budget, the shelf now discards the others
 * that all their users have put back. */
void shelf_put_back(struct shelf *shelf, const void *thing);

/* Nobody else may be using the shelf during these two. */
void shelf_drop(struct shelf *shelf, const void *thing);
void shelf_clear(struct shelf *shelf);

#endif
