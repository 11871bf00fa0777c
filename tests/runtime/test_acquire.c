/* A host program's data handles, as buffers. */
#include "tests/runtime/probes.h"
#include "tests/runtime/process.h"

#include <pointcell/starpu.h>

enum { COUNT = 4096, HALF = COUNT / 2 };

static uint32_t numbers[COUNT];
static uint32_t results[COUNT];

#ifdef __SANITIZE_ADDRESS__
/* StarPU 1.3 leaks 48 bytes for each task that waits for a handle's release, with or without us. */
const char *__lsan_default_suppressions(void) __attribute__((visibility("default")));
const char *__lsan_default_suppressions(void)
{
    return "leak:libstarpu";
}
#endif

/* ---- The host's side ---- */

static starpu_data_handle_t register_vector(uint32_t *content)
{
    starpu_data_handle_t handle = NULL;
    starpu_vector_data_register(&handle, STARPU_MAIN_RAM, (uintptr_t)content, COUNT,
                                sizeof *content);
    return handle;
}

/* Item i is i. */
static starpu_data_handle_t register_numbers(void)
{
    for (uint32_t i = 0; i < COUNT; i++)
        numbers[i] = i;
    return register_vector(numbers);
}

/* It is slow, so that whoever does not wait for it sees the old values. */
static void add_one(void *buffers[], void *unused)
{
    (void)unused;
    sleep_microseconds(20000);
    const struct starpu_vector_interface *vector = buffers[0];
    uint32_t *items = (uint32_t *)vector->ptr; /* NOLINT(performance-no-int-to-ptr) */
    for (size_t i = 0; i < vector->nx; i++)
        items[i]++;
}

static void submit_add_one(starpu_data_handle_t handle)
{
    static struct starpu_codelet codelet = {
        .cpu_funcs = {add_one},
        .nbuffers = 1,
        .modes = {STARPU_RW},
    };
    ck_assert_int_eq(starpu_task_insert(&codelet, STARPU_RW, handle, 0), 0);
}

static unsigned device_node(void)
{
    const int worker = starpu_worker_get_by_type(STARPU_OPENCL_WORKER, 0);
    return starpu_worker_get_memory_node((unsigned)worker);
}

static bool is_on_device(starpu_data_handle_t handle)
{
    int is_valid = 0;
    starpu_data_query_status(handle, (int)device_node(), NULL, &is_valid, NULL);
    return is_valid;
}

static void partition_in_two(starpu_data_handle_t handle)
{
    struct starpu_data_filter halves = {.filter_func = starpu_vector_filter_block, .nchildren = 2};
    starpu_data_partition(handle, &halves);
}

static void stop_both(void)
{
    pcell_shutdown();
    starpu_shutdown();
}

/* ---- Our side: twice each item, read through a split role and a whole one ---- */

static const char KERNEL[] =
    "PCELL_KERNEL void twice(pcell_share share, PCELL_GLOBAL uint32_t *split,\n"
    "                        PCELL_GLOBAL uint32_t *whole, PCELL_GLOBAL uint32_t *out)\n"
    "{\n"
    "    for (uint32_t i = pcell_thread(); i < pcell_count(share); i += pcell_threads())\n"
    "        PCELL_PART(uint32_t, share, 2, out)[i] =\n"
    "            PCELL_PART(uint32_t, share, 0, split)[i] + whole[pcell_first(share) + i];\n"
    "}\n";

static int twice_on_cpu(pcell_segment *segment)
{
    const uint32_t *split = segment->buffers[0];
    const uint32_t *whole = segment->buffers[1];
    uint32_t *out = segment->buffers[2];
    for (size_t i = 0; i < segment->count; i++)
        out[i] = split[i] + whole[segment->first + i];
    return 0;
}

static pcell_status run_twice(pcell_lease *lease, pcell_buffer *in, pcell_buffer *out, size_t count)
{
    const pcell_code code = code_of((pcell_codelet){
        .name = "twice",
        .roles = {PCELL_SPLIT_INPUT, PCELL_WHOLE_INPUT, PCELL_SPLIT_OUTPUT},
        .cpu = twice_on_cpu,
        .gpu = KERNEL,
        .group_size = 8,
    });
    const pcell_binding bindings[] = {{in, sizeof(uint32_t)}, {in, 0}, {out, sizeof(uint32_t)}};
    const pcell_range range = {.count = count, .segment_length = 256};
    return pcell_run(lease, code, range, NULL, bindings, NULL);
}

static pcell_buffer *acquire(starpu_data_handle_t handle, enum starpu_data_access_mode mode)
{
    pcell_buffer *buffer = NULL;
    assert_ok(pcell_buffer_acquire(handle, mode, &buffer));
    return buffer;
}

static void assert_sequence(const uint32_t *items, size_t count, uint32_t first, uint32_t step)
{
    for (uint32_t i = 0; i < count; i++)
        if (items[i] != first + i * step)
            ck_abort_msg("item %u is %u, not %u", i, items[i], first + i * step);
}

/* Asserts that a codelet finds `first`, `first` + 1 and so on in the buffer. */
static void assert_counts_from(pcell_lease *lease, pcell_buffer *in, size_t count, uint32_t first)
{
    pcell_buffer *out = NULL;
    assert_ok(pcell_buffer_create(count * sizeof(uint32_t), &out));
    assert_ok(run_twice(lease, in, out, count));
    assert_sequence(pcell_buffer_read(out), count, 2 * first, 2);
    pcell_buffer_free(out);
}

static pcell_lease *lease_on(pcell_device_kind kind)
{
    return capped_lease(kind, 0);
}

static void assert_refused(starpu_data_handle_t handle, enum starpu_data_access_mode mode,
                           const char *words)
{
    pcell_buffer *buffer = (pcell_buffer *)numbers;
    assert_error(pcell_buffer_acquire(handle, mode, &buffer), PCELL_ERROR_ARGUMENT, words);
    ck_assert_ptr_null(buffer);
}

/* ---- Tests ---- */

static void assert_runs_between_the_hosts_tasks(pcell_device_kind kind)
{
    starpu_data_handle_t input = register_numbers();
    starpu_data_handle_t output = register_vector(results);
    submit_add_one(input);
    pcell_buffer *in = acquire(input, STARPU_R);
    pcell_buffer *out = acquire(output, STARPU_W);
    submit_add_one(input);
    submit_add_one(output);

    assert_ok(run_twice(lease_on(kind), in, out, COUNT));
    pcell_buffer_free(in);
    pcell_buffer_free(out);
    starpu_data_unregister(input);
    starpu_data_unregister(output);
    assert_sequence(numbers, COUNT, 2, 1);
    assert_sequence(results, COUNT, 3, 2);
}

START_TEST(a_call_comes_after_the_earlier_tasks_and_before_the_later_ones)
{
    start_hosts_starpu(0);
    assert_runs_between_the_hosts_tasks(PCELL_DEVICE_CPU);
    stop_both();
}
END_TEST

START_TEST(variables_matrices_and_handles_without_a_home_are_taken)
{
    start_hosts_starpu(0);
    const uintptr_t address = (uintptr_t)numbers;
    starpu_data_handle_t handles[3];
    starpu_variable_data_register(&handles[0], STARPU_MAIN_RAM, address, sizeof numbers);
    starpu_matrix_data_register(&handles[1], STARPU_MAIN_RAM, address, 2, 2, HALF, sizeof *numbers);
    starpu_vector_data_register(&handles[2], -1, 0, COUNT, sizeof *numbers);

    for (int i = 0; i < COUNT_OF(handles); i++) {
        pcell_buffer *buffer = acquire(handles[i], STARPU_W);
        uint32_t *items = pcell_buffer_write(buffer);
        for (uint32_t j = 0; j < COUNT; j++)
            items[j] = (uint32_t)i + j;
        pcell_buffer_free(buffer);

        buffer = acquire(handles[i], STARPU_R);
        assert_counts_from(lease_on(PCELL_DEVICE_CPU), buffer, COUNT, (uint32_t)i);
        assert_error(run_twice(NULL, buffer, buffer, COUNT + 1), PCELL_ERROR_ARGUMENT, "too few");
        pcell_buffer_free(buffer);
        starpu_data_unregister(handles[i]);
    }
    stop_both();
}
END_TEST

START_TEST(what_was_acquired_for_reading_cannot_be_written)
{
    start_hosts_starpu(0);
    starpu_data_handle_t handle = register_numbers();
    pcell_buffer *buffer = acquire(handle, STARPU_R);
    ck_assert_ptr_eq(pcell_buffer_read(buffer), numbers);
    ck_assert_ptr_null(pcell_buffer_write(buffer));
    assert_error(run_twice(NULL, buffer, buffer, COUNT), PCELL_ERROR_ARGUMENT, "only for reading");
    pcell_buffer_free(buffer);
    starpu_data_unregister(handle);
    stop_both();
}
END_TEST

/* Unregistering would wait for ever for a handle that had stayed acquired. */
START_TEST(unsuitable_handles_are_refused_and_left_free)
{
    start_hosts_starpu(0);
    const uintptr_t address = (uintptr_t)numbers;
    starpu_data_handle_t handle = NULL;
    assert_refused(NULL, STARPU_R, "NULL");

    starpu_matrix_data_register(&handle, STARPU_MAIN_RAM, address, 4, 3, 10, sizeof *numbers);
    assert_refused(handle, STARPU_R, "padded");
    starpu_data_unregister(handle);

    starpu_void_data_register(&handle);
    assert_refused(handle, STARPU_R, "no vector, variable or matrix");
    starpu_data_unregister(handle);

    handle = register_numbers();
    assert_refused(handle, STARPU_SCRATCH, "mode");
    partition_in_two(handle);
    assert_refused(handle, STARPU_R, "partitioned");
    starpu_data_unpartition(handle, STARPU_MAIN_RAM);
    starpu_data_unregister(handle);
    stop_both();
}
END_TEST

static void acquire_in_task(void *buffers[], void *handle)
{
    (void)buffers;
    assert_refused(handle, STARPU_R, "a task or a codelet");
}

START_TEST(a_task_cannot_acquire)
{
    static struct starpu_codelet codelet = {.cpu_funcs = {acquire_in_task}};
    start_hosts_starpu(0);
    starpu_data_handle_t handle = register_numbers();
    struct starpu_task *task = starpu_task_create();
    task->cl = &codelet;
    task->cl_arg = handle;
    task->synchronous = 1;
    ck_assert_int_eq(starpu_task_submit(task), 0);
    starpu_data_unregister(handle);
    stop_both();
}
END_TEST

START_TEST(the_starpu_must_be_the_hosts)
{
    starpu_data_handle_t never_looked_at = (starpu_data_handle_t)numbers;
    assert_refused(never_looked_at, STARPU_R, "running");
    if (!have_two_threads())
        return;
    assert_threads_meet(NULL, 2);
    assert_refused(never_looked_at, STARPU_R, "call pcell_shutdown() before starpu_init()");
}
END_TEST

START_TEST(a_device_keeps_that_order_too)
{
    if (!have_opencl())
        return;
    start_hosts_starpu(1);
    assert_runs_between_the_hosts_tasks(PCELL_DEVICE_OPENCL);
    stop_both();
}
END_TEST

/* Gives the bytes that the call had to send. */
static uint64_t read_on_device(starpu_data_handle_t handle, enum starpu_data_access_mode mode,
                               size_t count, uint32_t first)
{
    pcell_lease *lease = lease_on(PCELL_DEVICE_OPENCL);
    pcell_buffer *buffer = acquire(handle, mode);
    assert_counts_from(lease, buffer, count, first);
    pcell_buffer_free(buffer);
    ck_assert_uint_eq(usage_of(lease).cpu_segments, 0);

    uint64_t bytes = 0;
    for (size_t device = 1; device < pcell_lease_device_count(lease); device++)
        bytes += device_usage_of(lease, device).bytes_sent;
    return bytes;
}

START_TEST(a_vector_on_a_device_serves_both_sides_until_it_is_written)
{
    if (!have_opencl())
        return;
    start_hosts_starpu(1);
    starpu_data_handle_t handle = register_numbers();
    ck_assert_int_eq(starpu_data_fetch_on_node(handle, device_node(), 0), 0);
    ck_assert_uint_eq(read_on_device(handle, STARPU_R, COUNT, 0), 0);

    submit_add_one(handle);
    ck_assert_uint_eq(read_on_device(handle, STARPU_R, COUNT, 1), sizeof numbers);
    ck_assert(is_on_device(handle));

    ck_assert_uint_ge(read_on_device(handle, STARPU_RW, COUNT, 1), sizeof numbers);
    ck_assert(!is_on_device(handle));
    starpu_data_unregister(handle);
    stop_both();
}
END_TEST

START_TEST(the_parts_of_a_vector_on_a_device_are_read_at_their_own_place)
{
    if (!have_opencl())
        return;
    start_hosts_starpu(1);
    starpu_data_handle_t handle = register_numbers();
    ck_assert_int_eq(starpu_data_fetch_on_node(handle, device_node(), 0), 0);
    partition_in_two(handle);
    read_on_device(starpu_data_get_child(handle, 0), STARPU_R, HALF, 0);
    read_on_device(starpu_data_get_child(handle, 1), STARPU_R, HALF, HALF);
    starpu_data_unpartition(handle, STARPU_MAIN_RAM);
    starpu_data_unregister(handle);
    stop_both();
}
END_TEST

START_TEST(a_writer_that_starpu_does_not_order_waits_too)
{
    if (!have_opencl())
        return;
    start_hosts_starpu(1);
    starpu_data_handle_t handle = register_numbers();
    starpu_data_set_sequential_consistency_flag(handle, 0);
    pcell_buffer *buffer = acquire(handle, STARPU_R);
    submit_add_one(handle);
    assert_counts_from(lease_on(PCELL_DEVICE_OPENCL), buffer, COUNT, 0);
    pcell_buffer_free(buffer);
    starpu_task_wait_for_all();
    starpu_data_unregister(handle);
    assert_sequence(numbers, COUNT, 1, 1);
    stop_both();
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("acquire");
    TCase *tests = add_case(suite, "acquire");
    tcase_add_test(tests, a_call_comes_after_the_earlier_tasks_and_before_the_later_ones);
    tcase_add_test(tests, variables_matrices_and_handles_without_a_home_are_taken);
    tcase_add_test(tests, what_was_acquired_for_reading_cannot_be_written);
    tcase_add_test(tests, unsuitable_handles_are_refused_and_left_free);
    tcase_add_test(tests, a_task_cannot_acquire);
    tcase_add_test(tests, the_starpu_must_be_the_hosts);

    tests = add_tagged_case(suite, "with OpenCL", "opencl");
    tcase_add_test(tests, a_device_keeps_that_order_too);
    tcase_add_test(tests, a_vector_on_a_device_serves_both_sides_until_it_is_written);
    tcase_add_test(tests, the_parts_of_a_vector_on_a_device_are_read_at_their_own_place);
    tcase_add_test(tests, a_writer_that_starpu_does_not_order_waits_too);
    return suite;
}
