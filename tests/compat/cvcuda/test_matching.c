/* The matcher's answers, for tensors in host memory. */
#include "tests/compat/cvcuda/calls.h"

#include <pointcell_cv/lease.h>

#include <math.h>

enum { DRAWN_CALLS = 300 };

static struct call small_call(void)
{
    return call_make(NVCV_DATA_TYPE_F32, (struct dimensions){2, {6, 9}, 4, 10});
}

static void check_and_free(struct call *call)
{
    assert_success(call_submit(call));
    assert_like_brute_force(call);
    call_free(call);
}

START_TEST(drawn_calls_agree_with_brute_force)
{
    struct call call = call_draw((uint64_t)_i);
    check_and_free(&call);
}
END_TEST

/* The original keeps one candidate for each index modulo 64. */
START_TEST(the_nearest_may_share_an_index_modulo_64)
{
    struct call call = call_make(NVCV_DATA_TYPE_U8, (struct dimensions){1, {1, 200}, 1, 3});
    call.k = 3;
    array_set(&call.arrays[SET1], 0, 0, 0, 0);
    for (int rank = 0; rank < call.k; rank++)
        array_set(&call.arrays[SET2], 0, 5 + 64 * rank, 0, rank);
    assert_success(call_submit(&call));
    for (int rank = 0; rank < call.k; rank++) {
        ck_assert_double_eq(array_get(&call.arrays[MATCHES], 0, rank, 1), 5 + 64 * rank);
        ck_assert_double_eq(array_get(&call.arrays[DISTANCES], 0, rank, 0), rank);
    }
    call_free(&call);
}
END_TEST

START_TEST(an_empty_set2_gives_no_match)
{
    struct call call = small_call();
    call.cross_check = _i;
    array_set(&call.arrays[NUM_SET2], 0, 0, 0, 0);
    check_and_free(&call);
}
END_TEST

START_TEST(a_count_too_large_for_32_bits_saturates)
{
    struct call call = small_call();
    call.k = 2;
    array_set(&call.arrays[NUM_SET1], 0, 0, 0, INT32_MAX);
    check_and_free(&call);
}
END_TEST

START_TEST(points_that_are_not_finite_match_nothing)
{
    struct call call = small_call();
    call.cross_check = _i;
    array_set(&call.arrays[SET1], 0, 2, 1, NAN);
    array_set(&call.arrays[SET2], 1, 0, 0, INFINITY);
    check_and_free(&call);
}
END_TEST

START_TEST(numbers_whose_squares_could_overflow_are_refused)
{
    struct call call = small_call();
    array_set(&call.arrays[SET2], 1, 3, 0, 1e30);
    assert_refused(call_submit(&call), "beyond 1e15");
    call_free(&call);
}
END_TEST

START_TEST(a_stride_of_0_repeats_a_sample_a_point_or_a_number)
{
    struct call call = small_call();
    call.arrays[SET2].data.buffer.strided.strides[_i] = 0;
    check_and_free(&call);
}
END_TEST

START_TEST(the_chosen_lease_does_the_work)
{
    pcell_lease *lease = NULL;
    assert_ok(pcell_lease_allocate(NULL, &lease));
    pcell_cv_use_lease(lease);
    struct call call = call_make(NVCV_DATA_TYPE_U8, (struct dimensions){2, {400, 700}, 32, 400});
    check_and_free(&call);

    pcell_usage usage;
    pcell_usage_init(&usage);
    assert_ok(pcell_lease_usage(lease, &usage));
    ck_assert_uint_gt(usage.cpu_segments, 0);
    pcell_cv_use_lease(NULL);
    pcell_lease_free(lease);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cvcuda matching");
    TCase *tests = add_case(suite, "answers");
    tcase_add_loop_test(tests, drawn_calls_agree_with_brute_force, 0, DRAWN_CALLS);
    tcase_add_test(tests, the_nearest_may_share_an_index_modulo_64);
    tcase_add_loop_test(tests, an_empty_set2_gives_no_match, 0, 2);
    tcase_add_test(tests, a_count_too_large_for_32_bits_saturates);
    tcase_add_loop_test(tests, points_that_are_not_finite_match_nothing, 0, 2);
    tcase_add_test(tests, numbers_whose_squares_could_overflow_are_refused);
    tcase_add_loop_test(tests, a_stride_of_0_repeats_a_sample_a_point_or_a_number, 0, 3);
    tcase_add_test(tests, the_chosen_lease_does_the_work);
    return suite;
}
