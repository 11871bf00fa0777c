/* Which accelerators get work, how much, and what is kept between runs. */
#include "runtime/engine.h"
#include "tests/common/faults.h"
#include "tests/runtime/blend.h"
#include "tests/runtime/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { BOTH = PCELL_DEVICE_CPU | PCELL_DEVICE_OPENCL, SEGMENTS = 40 };

/* Thousands of times what a segment takes the CPU. */
enum { CRAWL_MICROSECONDS = 5000 };

/* Runs a round said to take the CPU this long, and returns how many segments the device ran. */
static uint64_t device_segments_in(pcell_lease *lease, double seconds)
{
    const uint64_t before = usage_of(lease).opencl_segments;
    struct blend blend = blend_create(SEGMENTS, 1);
    blend.range.item_nanoseconds = seconds * 1e9 / SEGMENTS;
    blend_assert_round(&blend, lease);
    blend_free(&blend);
    return usage_of(lease).opencl_segments - before;
}

static const char *absence_of(size_t index)
{
    static pcell_device device;
    pcell_device_init(&device);
    assert_ok(pcell_device_describe(index, &device));
    return device.unused_because;
}

START_TEST(a_device_that_is_the_cpu_works_only_when_named)
{
    if (!watch_devices(1))
        return;
    ck_assert_ptr_nonnull(strstr(absence_of(1), "it is the CPU"));
    ck_assert_uint_eq(device_segments_in(NULL, 1000), 0);
    ck_assert_uint_eq(engine_devices(), 0);
    ck_assert_uint_gt(device_segments_in(capped_lease(BOTH, 0), 1e-9), 0);
}

START_TEST(unasked_a_gpu_starts_only_for_much_work_and_leaves_small_rounds_alone)
{
    if (!watch_devices(1))
        return;
    pretend_gpus();
    pcell_lease *lease = test_lease(1, PCELL_ISA_BEST);
    ck_assert_uint_eq(device_segments_in(lease, 0.2), 0);
    ck_assert_uint_eq(device_segments_in(lease, 0.2), 0);
    ck_assert(!engine_is_started());
    ck_assert_uint_gt(device_segments_in(lease, 0.2), 0);
    ck_assert_uint_eq(device_segments_in(lease, 1e-5), 0);
    ck_assert_uint_eq(device_segments_in(capped_lease(PCELL_DEVICE_CPU, 0), 1000), 0);
}

START_TEST(a_device_with_other_bits_runs_only_when_named_alone)
{
    if (!watch_devices(1))
        return;
    pretend_gpus();
    spoil_results(true);
    ck_assert_ptr_nonnull(strstr(absence_of(1), "are not the CPU's to the bit"));
    spoil_results(false);

    const unsigned choices[] = {0, BOTH, PCELL_DEVICE_OPENCL};
    for (int i = 0; i < COUNT_OF(choices); i++) {
        pcell_lease *lease = capped_lease(choices[i], 0);
        ck_assert_uint_eq(device_segments_in(lease, 1000),
                          choices[i] == PCELL_DEVICE_OPENCL ? SEGMENTS : 0);
        ck_assert_ptr_nonnull(strstr(device_usage_of(lease, 1).warning, "not the CPU's"));
    }
}

static void learn_that_the_device_crawls(void)
{
    pcell_lease *lease = capped_lease(BOTH, 0);
    slow_kernels_by(CRAWL_MICROSECONDS);
    ck_assert_uint_gt(device_segments_in(lease, 0), 1);
    for (int round = 0; round < 4; round++)
        device_segments_in(lease, 0);
    ck_assert_uint_le(device_segments_in(lease, 0), 1);
}

START_TEST(a_slow_device_loses_its_share)
{
    if (watch_devices(1))
        learn_that_the_device_crawls();
}

static void use_an_empty_cache(void)
{
    ck_assert_int_eq(mkdir(scratch_path("cache"), S_IRWXU), 0);
    const char *shared = getenv("XDG_CACHE_HOME");
    if (shared)
        setenv("POCL_CACHE_DIR", shared, 0);
    setenv("XDG_CACHE_HOME", scratch_path("cache"), 1);
    setenv("STARPU_CALIBRATE", "0", 1);
}

static const char models[] = "cache/pointcell/*/codelets/*/*";

START_TEST(speeds_are_kept_between_runs_unless_their_file_is_damaged)
{
    use_an_empty_cache();
    if (!watch_devices(1))
        return;
    learn_that_the_device_crawls();
    pcell_shutdown();
    ck_assert_uint_eq(device_segments_in(capped_lease(BOTH, 0), 0), 1);
    pcell_shutdown();

    ck_assert_uint_eq(each_match(models, cut_short), 1);
    ck_assert_uint_gt(device_segments_in(capped_lease(BOTH, 0), 0), 1);
}

START_TEST(a_shutdown_survives_the_loss_of_its_folder)
{
    use_an_empty_cache();
    if (!watch_devices(1))
        return;
    learn_that_the_device_crawls();
    ck_assert_int_eq(rename(scratch_path("cache"), scratch_path("gone")), 0);
    pcell_shutdown();
    ck_assert_uint_gt(device_segments_in(capped_lease(BOTH, 0), 0), 1);
}

START_TEST(binaries_are_reused_and_a_damaged_one_is_built_again)
{
    static const char binaries[] = "cache/pointcell/opencl/*";
    use_an_empty_cache();
    if (!watch_devices(1))
        return;
    pcell_lease *lease = capped_lease(PCELL_DEVICE_OPENCL, 0);
    assert_blends(lease, 100, 10);
    pcell_shutdown();
    ck_assert_uint_eq(each_match(binaries, backdate), 2); /* With the test of arithmetic. */
    assert_blends(lease, 100, 10);
    pcell_shutdown();
    each_match(binaries, assert_still_backdated);

    each_match(binaries, cut_short);
    assert_blends(lease, 100, 10);
}

START_TEST(a_trace_accounts_for_every_segment)
{
    if (!watch_devices(1))
        return;
    pcell_lease_options options;
    pcell_lease_options_init(&options);
    options.devices = BOTH;
    options.is_traced = true;
    pcell_lease *lease = test_lease_with(&options);
    const uint64_t on_device = device_segments_in(lease, 0);

    const size_t count = pcell_lease_tasks(lease, NULL, 0);
    pcell_task *tasks = test_memory(count, sizeof *tasks);
    ck_assert_uint_eq(pcell_lease_tasks(lease, tasks, count), count);
    uint64_t segments[2] = {0};
    for (const pcell_task *task = tasks; task < tasks + count; task++) {
        ck_assert_str_eq(task->codelet, "blend");
        ck_assert(task->device < 2 && task->start >= 0 && task->end >= task->start);
        segments[task->device] += task->segments;
    }
    ck_assert_uint_eq(segments[0], SEGMENTS - on_device);
    ck_assert_uint_eq(segments[1], on_device);
    ck_assert_uint_eq(pcell_lease_device_count(lease), 2);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("scheduling");
    TCase *tests = add_tagged_case(suite, "choices", "opencl");
    tcase_add_test(tests, a_trace_accounts_for_every_segment);

    tests = add_tagged_case(suite, "on PoCL", "opencl unsimulated");
    tcase_add_test(tests, a_device_that_is_the_cpu_works_only_when_named);
    tcase_add_test(tests, unasked_a_gpu_starts_only_for_much_work_and_leaves_small_rounds_alone);
    tcase_add_test(tests, a_device_with_other_bits_runs_only_when_named_alone);
    tcase_add_test(tests, a_slow_device_loses_its_share);
    tcase_add_test(tests, speeds_are_kept_between_runs_unless_their_file_is_damaged);
    tcase_add_test(tests, a_shutdown_survives_the_loss_of_its_folder);
    tcase_add_test(tests, binaries_are_reused_and_a_damaged_one_is_built_again);
    return suite;
}
