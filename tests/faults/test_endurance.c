/* Many mixed calls, from many threads, and in tight places. */
#include "tests/faults/calls.h"

#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_THREADS = 8, WARM_UP_CALLS = 4000, SOAK_CALLS = 100000, SOAK_POINTS = 48 };

struct caller {
    pthread_t thread;
    struct call call;
    const uint64_t *answers;
    size_t next;
    size_t count;
    size_t wrong;
};

static const uint64_t *answers_for(size_t points)
{
    const struct call call = call_on(NULL, points, "reference");
    uint64_t *answers = test_memory(CALL_COUNT, sizeof *answers);
    for (int number = 0; number < CALL_COUNT; number++)
        assert_ok(make_call(call_kind(number), call, &answers[number]));
    return answers;
}

/* Files wait for the disk, and a global start is long at any size, so later laps seldom have them.
 */
static int kind_of_turn(size_t turn)
{
    enum { LAPS_BETWEEN_SLOW_CALLS = 128 };
    const int number = (int)(turn % CALL_COUNT);
    const bool is_slow =
        number >= COMPUTING_CALL_COUNT || strcmp(call_kind(number)->name, "a global start") == 0;
    if (!is_slow || turn / CALL_COUNT % LAPS_BETWEEN_SLOW_CALLS == 0)
        return number;
    return -1;
}

static void *make_calls(void *context)
{
    struct caller *caller = context;
    for (size_t made = 0; made < caller->count; caller->next++) {
        const int number = kind_of_turn(caller->next);
        if (number < 0)
            continue;
        uint64_t hash = 0;
        const pcell_status status = make_call(call_kind(number), caller->call, &hash);
        caller->wrong += status != PCELL_OK || hash != caller->answers[number];
        made++;
    }
    return NULL;
}

static struct caller *callers_for(size_t threads, size_t points)
{
    const uint64_t *answers = answers_for(points);
    struct caller *callers = test_memory(threads, sizeof *callers);
    for (size_t i = 0; i < threads; i++) {
        const char name[] = {(char)('a' + i), '\0'};
        callers[i] = (struct caller){.call = call_on(NULL, points, name), .answers = answers};
    }
    return callers;
}

static void call_together(struct caller *callers, size_t threads, size_t calls_in_all)
{
    for (struct caller *caller = callers; caller < callers + threads; caller++) {
        caller->count = calls_in_all / threads;
        ck_assert_int_eq(pthread_create(&caller->thread, NULL, make_calls, caller), 0);
    }
    for (struct caller *caller = callers; caller < callers + threads; caller++) {
        pthread_join(caller->thread, NULL);
        ck_assert_uint_eq(caller->wrong, 0);
    }
}

START_TEST(eight_threads_get_the_answers_of_one)
{
    struct caller *callers = callers_for(MOST_THREADS, MOST_CALL_POINTS);
    call_together(callers, MOST_THREADS, (size_t)MOST_THREADS * CALL_COUNT);
}
END_TEST

START_TEST(one_core_serves_every_call)
{
    cpu_set_t one_core;
    CPU_ZERO(&one_core);
    CPU_SET((size_t)sched_getcpu(), &one_core);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one_core, &one_core), 0);
    call_together(callers_for(2, MOST_CALL_POINTS), 2, (size_t)2 * CALL_COUNT);
}
END_TEST

START_TEST(a_child_forked_after_use_gets_the_same_answers)
{
    struct caller *caller = callers_for(1, MOST_CALL_POINTS);
    caller->count = CALL_COUNT;
    const pid_t child = fork();
    if (child == 0) {
        make_calls(caller);
        _exit(caller->wrong > 0);
    }
    int status = -1;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
}
END_TEST

static size_t resident_bytes(void)
{
    char text[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    ck_assert_ptr_nonnull(fgets(text, sizeof text, file));
    fclose(file);
    return strtoul(strchr(text, ' '), NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

static size_t allocated_bytes(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* The smallest leak in one kind of call would add up to more than the heap's slack. */
START_TEST(a_hundred_thousand_calls_keep_memory_flat)
{
    enum { THREADS = 4, HEAP_SLACK = 96 << 10, RESIDENT_SLACK = 16 << 20 };
    struct caller *callers = callers_for(THREADS, SOAK_POINTS);
    call_together(callers, THREADS, WARM_UP_CALLS);
    const size_t allocated = allocated_bytes();
    const size_t resident = resident_bytes();
    call_together(callers, THREADS, SOAK_CALLS);
    ck_assert_uint_le(allocated_bytes(), allocated + HEAP_SLACK);
    ck_assert_uint_le(resident_bytes(), resident + RESIDENT_SLACK);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("endurance");
    TCase *tests = add_case(suite, "threads");
    tcase_add_test(tests, eight_threads_get_the_answers_of_one);
    tcase_add_test(tests, one_core_serves_every_call);
    tests = add_case(suite, "forks");
    tcase_set_tags(tests, "fork");
    tcase_add_test(tests, a_child_forked_after_use_gets_the_same_answers);
    tests = add_case(suite, "memory");
    tcase_set_tags(tests, "resources");
    tcase_add_test(tests, a_hundred_thousand_calls_keep_memory_flat);
    return suite;
}
