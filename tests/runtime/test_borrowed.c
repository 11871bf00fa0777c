/* A host program that runs a StarPU of its own. */
#include "tests/runtime/blend.h"
#include "tests/runtime/process.h"

#include <starpu.h>

static void blend_in_task(void *buffers[], void *lease)
{
    (void)buffers;
    assert_blends(lease, 1000, 10);
}

/* It would never end on a StarPU that was paused. */
static void run_hosts_task(pcell_lease *lease)
{
    static struct starpu_codelet codelet = {.cpu_funcs = {blend_in_task}};
    struct starpu_task *task = starpu_task_create();
    task->cl = &codelet;
    task->cl_arg = lease;
    task->synchronous = 1;
    ck_assert_int_eq(starpu_task_submit(task), 0);
}

START_TEST(the_hosts_starpu_is_used_but_never_paused_or_stopped)
{
    if (!have_two_threads())
        return;
    start_hosts_starpu(0);
    assert_threads_meet(NULL, 2);
    ck_assert_uint_le(count_computing_threads(NULL), 2);
    run_hosts_task(NULL);

    pcell_shutdown();
    ck_assert(starpu_is_running());
    run_hosts_task(NULL);
    starpu_shutdown();
    ck_assert(!starpu_is_running());
}
END_TEST

START_TEST(the_host_and_the_library_can_take_turns)
{
    if (!have_two_threads())
        return;
    assert_threads_meet(NULL, 2);
    pcell_shutdown();
    start_hosts_starpu(0);
    run_hosts_task(NULL);
    starpu_shutdown();
    assert_threads_meet(NULL, 2);
}
END_TEST

START_TEST(the_hosts_devices_are_used_except_from_inside_its_tasks)
{
    if (!have_opencl())
        return;
    start_hosts_starpu(1);
    pcell_lease *lease = shared_lease(PCELL_DEVICE_CPU | PCELL_DEVICE_OPENCL, 0);
    run_hosts_task(lease);
    ck_assert_uint_eq(usage_of(lease).opencl_segments, 0);
    assert_blends(lease, 1000, 10);
    ck_assert_uint_gt(usage_of(lease).opencl_segments, 0);
    pcell_lease_free(lease);
    pcell_shutdown();
    starpu_shutdown();
}
END_TEST

START_TEST(a_host_without_device_workers_is_an_error_for_a_device_lease)
{
    if (!have_opencl())
        return;
    start_hosts_starpu(0);
    pcell_lease *lease = shared_lease(PCELL_DEVICE_OPENCL, 0);
    struct blend blend = blend_create(100, 10);
    assert_error(blend_run(&blend, lease), PCELL_ERROR_DEVICE, "StarPU has no OpenCL worker");
    blend_free(&blend);
    pcell_lease_free(lease);
    starpu_shutdown();
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("borrowed");
    TCase *tests = add_case(suite, "borrowed");
    tcase_add_test(tests, the_hosts_starpu_is_used_but_never_paused_or_stopped);
    tcase_add_test(tests, the_host_and_the_library_can_take_turns);

    tests = add_tagged_case(suite, "with OpenCL", "opencl");
    tcase_add_test(tests, the_hosts_devices_are_used_except_from_inside_its_tasks);
    tcase_add_test(tests, a_host_without_device_workers_is_an_error_for_a_device_lease);
    return suite;
}
