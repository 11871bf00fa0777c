#include "tests/runtime/probes.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { NAP_MICROSECONDS = 200, MEETING_PATIENCE_SECONDS = 60 };

pcell_code code_of(pcell_codelet codelet)
{
    pcell_code code = pcell_codelet_find(codelet.name);
    codelet.size = sizeof codelet;
    if (code == 0)
        assert_ok(pcell_codelet_register(&codelet, &code));
    return code;
}

pcell_range single_items(size_t count)
{
    return (pcell_range){.count = count, .segment_length = 1};
}

static pcell_lease_options options_for(unsigned devices, unsigned workers)
{
    pcell_lease_options options;
    pcell_lease_options_init(&options);
    options.devices = devices;
    options.workers = workers;
    return options;
}

pcell_lease *shared_lease(unsigned devices, unsigned workers)
{
    const pcell_lease_options options = options_for(devices, workers);
    pcell_lease *lease = NULL;
    assert_ok(pcell_lease_allocate(&options, &lease));
    return lease;
}

pcell_status try_exclusive_lease(unsigned devices, unsigned workers, int timeout_ms,
                                 pcell_lease **lease)
{
    pcell_lease_options options = options_for(devices, workers);
    options.is_exclusive = true;
    options.timeout_ms = timeout_ms;
    return pcell_lease_allocate(&options, lease);
}

unsigned allowed_threads(void)
{
    pcell_device cpu;
    pcell_device_init(&cpu);
    assert_ok(pcell_device_describe(0, &cpu));
    return cpu.threads;
}

bool have_two_threads(void)
{
    if (allowed_threads() < 2) {
        printf("skipped: %s, since it needs two cores\n", tcase_name());
        fflush(stdout);
    }
    return allowed_threads() >= 2;
}

bool have_opencl(void)
{
    return has_devices(PCELL_DEVICE_OPENCL);
}

void pretend_cores(unsigned cores)
{
    char description[32];
    snprintf(description, sizeof description, "core:%u pu:1", cores);
    setenv("HWLOC_SYNTHETIC", description, 1);
}

void sleep_microseconds(long microseconds)
{
    const struct timespec span = {microseconds / 1000000, microseconds % 1000000 * 1000};
    nanosleep(&span, NULL);
}

/* ---- Squares ---- */

static int square(pcell_segment *segment)
{
    segment->answer = segment->index * segment->index;
    return 0;
}

pcell_code squares_code(void)
{
    return code_of((pcell_codelet){.name = "squares", .cpu = square});
}

void assert_squares(pcell_lease *lease, size_t segments)
{
    uint64_t *answers = calloc(segments, sizeof *answers);
    assert_ok(pcell_run(lease, squares_code(), single_items(segments), NULL, NULL, answers));
    for (size_t i = 0; i < segments; i++)
        if (answers[i] != i * i)
            ck_abort_msg("segment %zu has the wrong answer", i);
    free(answers);
}

/* ---- Who computes ---- */

struct meeting {
    atomic_uint *arrived;
    unsigned expected;
};

static int meet(pcell_segment *segment)
{
    const struct meeting *meeting = segment->params;
    const time_t deadline = time(NULL) + MEETING_PATIENCE_SECONDS;
    ++*meeting->arrived;
    while (*meeting->arrived < meeting->expected) {
        if (time(NULL) > deadline)
            return 1;
        sleep_microseconds(NAP_MICROSECONDS / 10);
    }
    return 0;
}

void assert_threads_meet(pcell_lease *lease, unsigned threads)
{
    atomic_uint arrived = 0;
    const struct meeting meeting = {&arrived, threads};
    const pcell_code code =
        code_of((pcell_codelet){.name = "meet", .param_bytes = sizeof meeting, .cpu = meet});
    assert_ok(pcell_run(lease, code, single_items(threads), &meeting, NULL, NULL));
}

static int name_thread(pcell_segment *segment)
{
    sleep_microseconds(NAP_MICROSECONDS);
    segment->answer = (uint64_t)gettid();
    return 0;
}

unsigned count_computing_threads(pcell_lease *lease)
{
    enum { SEGMENTS = 200 };
    uint64_t threads[SEGMENTS];
    const pcell_code code = code_of((pcell_codelet){.name = "name_thread", .cpu = name_thread});
    assert_ok(pcell_run(lease, code, single_items(SEGMENTS), NULL, NULL, threads));

    unsigned different = 0;
    for (size_t i = 0; i < SEGMENTS; i++) {
        size_t first_use = 0;
        while (threads[first_use] != threads[i])
            first_use++;
        different += first_use == i;
    }
    return different;
}

/* ---- The gate ---- */

static atomic_bool gate_is_open;
static atomic_uint arrivals;

static int wait_at_gate(pcell_segment *segment)
{
    arrivals++;
    while (!gate_is_open)
        sleep_microseconds(NAP_MICROSECONDS);
    segment->answer = 1;
    return 0;
}

pcell_call *start_gated_call(pcell_lease *lease, size_t segments)
{
    const pcell_code code = code_of((pcell_codelet){.name = "gate", .cpu = wait_at_gate});
    pcell_call *call = NULL;
    assert_ok(pcell_call_open(lease, code, single_items(segments), &call));
    assert_ok(pcell_call_param(call, NULL, NULL));
    return call;
}

void wait_for_arrival_at_gate(void)
{
    while (arrivals == 0)
        sleep_microseconds(NAP_MICROSECONDS);
}

unsigned arrivals_at_gate(void)
{
    return arrivals;
}

void open_gate(void)
{
    gate_is_open = true;
}
