/* What the library leaves alone in the program that hosts it. */
#include "tests/runtime/blend.h"
#include "tests/runtime/process.h"

#include <dirent.h>
#include <fcntl.h>
#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Loop tests take their index as the choice of devices. */
enum { CPU_ALONE, WITH_OPENCL, DEVICE_CHOICES };

static void compute_on(int choice)
{
    const unsigned opencl = choice == WITH_OPENCL && have_opencl() ? PCELL_DEVICE_OPENCL : 0;
    pcell_lease *lease = shared_lease(PCELL_DEVICE_CPU | opencl, 0);
    assert_blends(lease, 10000, 100);
    pcell_lease_free(lease);
}

START_TEST(nothing_is_printed_even_while_calibrating)
{
    setenv("XDG_CACHE_HOME", scratch_path("cache"), 1);
    const int log = open(scratch_path("log"), O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
    const int real_errors = dup(STDERR_FILENO);
    ck_assert_int_ge(dup2(log, STDOUT_FILENO), 0);
    ck_assert_int_ge(dup2(log, STDERR_FILENO), 0);
    compute_on(_i);
    pcell_shutdown();
    fflush(NULL);
    dup2(real_errors, STDERR_FILENO);

    struct stat status;
    ck_assert_int_eq(fstat(log, &status), 0);
    ck_assert_int_eq(status.st_size, 0);
}
END_TEST

static void hosts_handler(int number)
{
    (void)number;
}

static void describe_signals(FILE *text)
{
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action = {0};
        sigaction(number, NULL, &action);
        fprintf(text, "signal %d: %jx %d\n", number, (uintmax_t)(uintptr_t)action.sa_handler,
                sigismember(&mask, number));
    }
}

static char *describe_process(void)
{
    char *description = NULL;
    size_t bytes = 0;
    FILE *text = open_memstream(&description, &bytes);
    describe_signals(text);
    for (char **entry = environ; *entry; entry++)
        fprintf(text, "%s\n", *entry);
    cpu_set_t cpus;
    sched_getaffinity(0, sizeof cpus, &cpus);
    fprintf(text, "%d cpus, locale %s\n", CPU_COUNT(&cpus), setlocale(LC_ALL, NULL));
    fclose(text);
    return description;
}

static void assert_process_is(const char *before)
{
    char *now = describe_process();
    size_t same = 0;
    while (before[same] && before[same] == now[same])
        same++;
    ck_assert_msg(before[same] == now[same], "\"%.60s\" became \"%.60s\"", before + same,
                  now + same);
    free(now);
}

START_TEST(signals_environment_affinity_and_locale_are_left_alone)
{
    signal(SIGINT, hosts_handler);
    signal(SIGSEGV, hosts_handler);
    signal(SIGPIPE, SIG_IGN);
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR2);
    pthread_sigmask(SIG_BLOCK, &blocked, NULL);
    setlocale(LC_ALL, "C.UTF-8");
    setenv("STARPU_SILENT", "2", 1);
    if (_i == WITH_OPENCL)
        setenv("HWLOC_PLUGINS_PATH", "/the/hosts/own", 1); /* PoCL overwrites it. */

    char *before = describe_process();
    compute_on(_i);
    assert_process_is(before);
    pcell_shutdown();
    assert_process_is(before);
    free(before);
}
END_TEST

static atomic_bool stop_reading;

static void *count_misread_variables(void *misreads)
{
    while (!stop_reading)
        *(int *)misreads += !getenv("HOSTS_VARIABLE") || getenv("NOBODYS_VARIABLE");
    return NULL;
}

START_TEST(other_threads_can_read_the_environment_during_a_start)
{
    setenv("HOSTS_VARIABLE", "1", 1);
    int misreads = 0;
    pthread_t reader;
    ck_assert_int_eq(pthread_create(&reader, NULL, count_misread_variables, &misreads), 0);
    for (int life = 0; life < 5; life++) {
        assert_squares(NULL, 10);
        pcell_shutdown();
    }
    stop_reading = true;
    pthread_join(reader, NULL);
    ck_assert_int_eq(misreads, 0);
}
END_TEST

START_TEST(small_work_never_starts_starpu)
{
    pcell_lease *one_worker = shared_lease(0, 1);
    assert_squares(one_worker, 1000);
    pcell_lease_free(one_worker);
    assert_squares(NULL, 1);

    const pcell_range cheap = {.count = 1000, .segment_length = 10, .item_nanoseconds = 50};
    assert_ok(pcell_run(NULL, squares_code(), cheap, NULL, NULL, NULL));
    ck_assert(!starpu_is_running());
}
END_TEST

/* Keeps the first `count` processors of the mask, for every thread: a sanitizer may have one. */
static cpu_set_t narrow_affinity(int count)
{
    cpu_set_t cpus;
    ck_assert_int_eq(sched_getaffinity(0, sizeof cpus, &cpus), 0);
    for (size_t cpu = CPU_SETSIZE - 1; CPU_COUNT(&cpus) > count; cpu--)
        CPU_CLR(cpu, &cpus);

    DIR *threads = opendir("/proc/self/task");
    ck_assert_ptr_nonnull(threads);
    for (const struct dirent *entry = readdir(threads); entry; entry = readdir(threads)) {
        const pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        ck_assert_int_eq(sched_setaffinity(thread, sizeof cpus, &cpus), 0);
    }
    closedir(threads);
    return cpus;
}

static int check_affinity(pcell_segment *segment)
{
    const cpu_set_t *allowed = segment->params;
    cpu_set_t cpus;
    sched_getaffinity(0, sizeof cpus, &cpus);
    CPU_OR(&cpus, &cpus, allowed);
    sleep_microseconds(200);
    return CPU_EQUAL(&cpus, allowed) ? 0 : 1;
}

START_TEST(work_stays_inside_the_affinity_mask)
{
    const cpu_set_t allowed = narrow_affinity(_i);
    ck_assert_uint_le(allowed_threads(), (unsigned)_i);
    const pcell_code code = code_of(
        (pcell_codelet){.name = "affinity", .param_bytes = sizeof allowed, .cpu = check_affinity});
    assert_ok(pcell_run(NULL, code, single_items(200), &allowed, NULL, NULL));
    ck_assert_uint_le(count_computing_threads(NULL), (unsigned)_i);
}
END_TEST

static const char *const bad_variables[][2] = {
    {"STARPU_NCPU", "abc"},    {"STARPU_NCPU", "-2"},   {"STARPU_NOPENCL", "1x"},
    {"STARPU_CALIBRATE", "y"}, {"STARPU_STATS", "yes"}, {"STARPU_NCUDA", "4294967294"},
};

START_TEST(a_variable_that_would_abort_starpu_is_named)
{
    if (!have_two_threads())
        return;
    const char *name = bad_variables[_i][0];
    setenv(name, bad_variables[_i][1], 1);
    assert_error(pcell_run(NULL, squares_code(), single_items(10), NULL, NULL, NULL),
                 PCELL_ERROR_ARGUMENT, name);
    unsetenv(name);
    assert_threads_meet(NULL, 2);
}
END_TEST

/* A worker that spun would use all of a core, or a fair share of it on a loaded machine. */
START_TEST(idle_workers_use_almost_no_cpu)
{
    compute_on(_i);
    ck_assert_double_lt(cpu_share_while_asleep(), 0.01);
}
END_TEST

START_TEST(idle_openmp_teams_use_almost_no_cpu)
{
    pretend_cores(16);
    assert_threads_meet(NULL, allowed_threads());
    ck_assert_double_lt(cpu_share_while_asleep(), 0.01);
}
END_TEST

static void add_tests_on(TCase *tests, int choice)
{
    tcase_add_loop_test(tests, nothing_is_printed_even_while_calibrating, choice, choice + 1);
    tcase_add_loop_test(tests, signals_environment_affinity_and_locale_are_left_alone, choice,
                        choice + 1);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("guest");
    TCase *tests = add_case(suite, "guest");
    add_tests_on(tests, CPU_ALONE);
    tcase_add_test(tests, other_threads_can_read_the_environment_during_a_start);
    tcase_add_test(tests, small_work_never_starts_starpu);
    tcase_add_loop_test(tests, work_stays_inside_the_affinity_mask, 1, 3);
    tcase_add_loop_test(tests, a_variable_that_would_abort_starpu_is_named, 0,
                        COUNT_OF(bad_variables));
    add_tests_on(add_tagged_case(suite, "with OpenCL", "opencl"), WITH_OPENCL);

    tests = add_tagged_case(suite, "idle", "resources");
    tcase_add_loop_test(tests, idle_workers_use_almost_no_cpu, CPU_ALONE, WITH_OPENCL);
    tests = add_tagged_case(suite, "idle with OpenCL", "resources opencl");
    tcase_add_loop_test(tests, idle_workers_use_almost_no_cpu, WITH_OPENCL, DEVICE_CHOICES);
    tests = add_tagged_case(suite, "idle with OpenMP", "resources openmp");
    tcase_add_test(tests, idle_openmp_teams_use_almost_no_cpu);
    return suite;
}
