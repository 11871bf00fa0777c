/* An allocator that fails when it is told to. The linker puts it under all the code that is linked
 * in, and under no shared library. Check allocates too, so assert nothing while it is watching. */
#ifndef TESTS_FAULTS_ALLOCATOR_H
#define TESTS_FAULTS_ALLOCATOR_H

#include <stdbool.h>
#include <stddef.h>

struct allocations {
    bool has_failed;
    size_t unfreed;
};

/* Lets this many allocations succeed, and fails the next one. With `stays_full`, all later ones. */
void allocator_watch(size_t successes, bool stays_full);

struct allocations allocator_stop(void);

#endif
