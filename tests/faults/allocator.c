#include "tests/faults/allocator.h"

#include <errno.h>
#include <pthread.h>
#include <starpu.h>
#include <stdlib.h>

/* NOLINTBEGIN(*-reserved-identifier,cert-dcl*,*-identifier-naming): the linker chooses these. */
void *__real_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t bytes);
void *__real_realloc(void *block, size_t bytes);
int __real_posix_memalign(void **block, size_t alignment, size_t bytes);
void __real_free(void *block);
int __real_starpu_task_submit(struct starpu_task *task);
void __real_starpu_task_destroy(struct starpu_task *task);

void *__wrap_malloc(size_t bytes);
void *__wrap_calloc(size_t count, size_t bytes);
void *__wrap_realloc(void *block, size_t bytes);
int __wrap_posix_memalign(void **block, size_t alignment, size_t bytes);
void __wrap_free(void *block);
int __wrap_starpu_task_submit(struct starpu_task *task);
void __wrap_starpu_task_destroy(struct starpu_task *task);

enum { MOST_BLOCKS = 1 << 16 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct watch {
    bool is_on;
    bool stays_full;
    size_t successes_left;
    struct allocations seen;
} watch;
static void *blocks[MOST_BLOCKS];

void allocator_watch(size_t successes, bool stays_full)
{
    pthread_mutex_lock(&mutex);
    watch = (struct watch){true, stays_full, successes, {0}};
    pthread_mutex_unlock(&mutex);
}

struct allocations allocator_stop(void)
{
    pthread_mutex_lock(&mutex);
    const struct allocations seen = watch.seen;
    watch = (struct watch){0};
    pthread_mutex_unlock(&mutex);
    return seen;
}

static bool must_fail(void)
{
    pthread_mutex_lock(&mutex);
    const bool fails =
        watch.is_on && (watch.seen.has_failed ? watch.stays_full : watch.successes_left-- == 0);
    watch.seen.has_failed |= fails;
    pthread_mutex_unlock(&mutex);
    if (fails)
        errno = ENOMEM;
    return fails;
}

static void *remember(void *block)
{
    pthread_mutex_lock(&mutex);
    if (watch.seen.unfreed == MOST_BLOCKS)
        abort();
    if (watch.is_on && block)
        blocks[watch.seen.unfreed++] = block;
    pthread_mutex_unlock(&mutex);
    return block;
}

/* Blocks from before the watch, and those that libc has allocated, are not on the list. */
static void forget(const void *block)
{
    pthread_mutex_lock(&mutex);
    size_t place = watch.seen.unfreed;
    while (place > 0 && blocks[place - 1] != block)
        place--;
    if (place > 0)
        blocks[place - 1] = blocks[--watch.seen.unfreed];
    pthread_mutex_unlock(&mutex);
}

void *__wrap_malloc(size_t bytes)
{
    return must_fail() ? NULL : remember(__real_malloc(bytes));
}

void *__wrap_calloc(size_t count, size_t bytes)
{
    return must_fail() ? NULL : remember(__real_calloc(count, bytes));
}

void *__wrap_realloc(void *block, size_t bytes)
{
    if (must_fail())
        return NULL;
    forget(block);
    return remember(__real_realloc(block, bytes));
}

int __wrap_posix_memalign(void **block, size_t alignment, size_t bytes)
{
    const int error = must_fail() ? ENOMEM : __real_posix_memalign(block, alignment, bytes);
    if (error == 0)
        remember(*block);
    return error;
}

void __wrap_free(void *block)
{
    forget(block);
    __real_free(block);
}

/* StarPU frees these with the task. */
static void hand_over(const struct starpu_task *task)
{
    forget(task->dyn_handles);
    forget(task->dyn_modes);
}

int __wrap_starpu_task_submit(struct starpu_task *task)
{
    hand_over(task);
    return __real_starpu_task_submit(task);
}

void __wrap_starpu_task_destroy(struct starpu_task *task)
{
    hand_over(task);
    __real_starpu_task_destroy(task);
}
/* NOLINTEND(*-reserved-identifier,cert-dcl*,*-identifier-naming) */
