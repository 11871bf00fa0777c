/* Device tensors and streams. This program holds its own copy of the runtime's CUDA memory code,
 * built against a mock of CUDA, whose pcell_memory_ calls displace libpointcell's. */
#include "tests/compat/cvcuda/calls.h"
#include "tests/compat/cvcuda/mock/cuda_runtime_api.h"

#include <pointcell/memory.h>

enum { DRAWN_CALLS = 100 };

static struct call small_call(void)
{
    return call_make(NVCV_DATA_TYPE_U8, (struct dimensions){2, {9, 9}, 4, 10});
}

static void start_copy(const struct array *to, const struct array *from)
{
    ck_assert_int_eq(
        cudaMemcpyAsync(to->buffer, from->buffer, from->bytes, cudaMemcpyDefault, mock_stream()),
        cudaSuccess);
}

static struct array start_upload(const struct array *array)
{
    void *buffer = NULL;
    assert_ok(pcell_memory_allocate(array->bytes, &buffer));
    const struct array uploaded = array_moved_to(array, buffer);
    start_copy(&uploaded, array);
    return uploaded;
}

static NVCVStatus construct(int64_t bytes, NVCVTensorHandle *tensor)
{
    NVCVTensorRequirements needs;
    assert_success(
        nvcvTensorCalcRequirements(1, &bytes, NVCV_DATA_TYPE_U8, NVCV_TENSOR_W, 0, 0, &needs));
    return nvcvTensorConstruct(&needs, NULL, tensor);
}

START_TEST(device_tensors_follow_the_stream_and_agree_with_brute_force)
{
    struct call call = call_draw((uint64_t)_i);
    struct call moved = call;
    moved.stream = mock_stream();
    uint64_t seed = (uint64_t)_i;
    for (int role = 0; role < ROLES; role++) {
        const bool stays_on_host = random_below(&seed, 4) == 0;
        if (call.arrays[role].buffer && !stays_on_host)
            moved.arrays[role] = start_upload(&call.arrays[role]);
    }
    assert_success(call_submit(&moved));

    for (int role = 0; role < ROLES; role++) {
        if (moved.arrays[role].buffer != call.arrays[role].buffer)
            start_copy(&call.arrays[role], &moved.arrays[role]);
    }
    cudaStreamSynchronize(mock_stream());
    assert_like_brute_force(&call);
    call_free(&call);
}
END_TEST

START_TEST(host_tensors_follow_the_stream_too)
{
    struct call call = small_call();
    call.stream = mock_stream();
    array_free(&call.arrays[NUM_SET1]);
    array_free(&call.arrays[NUM_SET2]);
    start_copy(&call.arrays[SET1], &call.arrays[SET2]);
    assert_success(call_submit(&call));
    ck_assert_double_eq(array_get(&call.arrays[DISTANCES], 0, 0, 0), 0);
    call_free(&call);
}
END_TEST

START_TEST(the_stream_must_be_valid)
{
    struct call call = small_call();
    call.stream = (cudaStream_t)&call;
    assert_failure(call_submit(&call), NVCV_ERROR_DEVICE, "the stream");
    call_free(&call);
}
END_TEST

START_TEST(any_copy_that_fails_is_reported)
{
    struct call call = small_call();
    struct call moved = call;
    moved.stream = mock_stream();
    for (int role = 0; role < ROLES; role++)
        moved.arrays[role] = start_upload(&call.arrays[role]);
    for (int successes = 0;; successes++) {
        mock_fail_copy_after(successes);
        const NVCVStatus status = call_submit(&moved);
        if (status == NVCV_SUCCESS) {
            ck_assert_int_ge(successes, ROLES);
            break;
        }
        assert_failure(status, NVCV_ERROR_DEVICE, "CUDA cannot start a copy");
    }
    call_free(&call);
}
END_TEST

START_TEST(constructed_tensors_take_device_memory_while_it_lasts)
{
    NVCVTensorHandle tensor = NULL;
    NVCVTensorData data;
    assert_success(construct(100, &tensor));
    assert_success(nvcvTensorExportData(tensor, &data));
    ck_assert(pcell_memory_is_on_device(data.buffer.strided.basePtr));
    assert_success(nvcvTensorDecRef(tensor, NULL));
    assert_failure(construct(MOCK_DEVICE_BYTES, &tensor), NVCV_ERROR_OUT_OF_MEMORY,
                   "managed memory");
}
END_TEST

START_TEST(without_a_device_the_host_serves)
{
    mock_remove_device();
    struct call call = small_call();
    call.stream = (cudaStream_t)&call;
    assert_success(call_submit(&call));
    assert_like_brute_force(&call);
    call_free(&call);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cvcuda devices");
    TCase *tests = add_case(suite, "mock");
    tcase_add_loop_test(tests, device_tensors_follow_the_stream_and_agree_with_brute_force, 0,
                        DRAWN_CALLS);
    tcase_add_test(tests, host_tensors_follow_the_stream_too);
    tcase_add_test(tests, the_stream_must_be_valid);
    tcase_add_test(tests, any_copy_that_fails_is_reported);
    tcase_add_test(tests, constructed_tensors_take_device_memory_while_it_lasts);
    tcase_add_test(tests, without_a_device_the_host_serves);
    return suite;
}
