/* A test for each "must" and "may" in the matcher's specification, named after it. One that is said
 * of several tensors runs once for each. The stream's is in test_devices.c. */
#include "tests/compat/cvcuda/calls.h"

#include <stdio.h>

#define U8 NVCV_DATA_TYPE_U8
#define S32 NVCV_DATA_TYPE_S32
#define F32 NVCV_DATA_TYPE_F32
#define SHAPE(...) ((struct shape){{__VA_ARGS__}})

enum { N = 2, M = 12, D = 8, SLOTS = 20 };

static const int counts[] = {NUM_SET1, NUM_SET2, NUM_MATCHES};

/* Valid, until a test changes it. */
static struct call call;

static void make_call(void)
{
    call = call_make(U8, (struct dimensions){N, {M, M}, D, SLOTS});
}

static void free_call(void)
{
    call_free(&call);
}

static void replace(int role, NVCVDataType type, struct shape shape)
{
    array_free(&call.arrays[role]);
    call.arrays[role] = array_make(type, shape, PADDED_ROWS);
}

static void assert_blamed(int role, const char *duty)
{
    static const char *const names[ROLES] = {"set1",    "set2",       "numSet1",  "numSet2",
                                             "matches", "numMatches", "distances"};
    char words[NVCV_MAX_STATUS_MESSAGE_LENGTH];
    snprintf(words, sizeof words, "%s must %s", names[role], duty);
    assert_refused(call_submit(&call), words);
}

static void assert_answered(void)
{
    assert_success(call_submit(&call));
    assert_like_brute_force(&call);
}

/* ---- The handle ---- */

START_TEST(create_handle_must_not_be_null)
{
    assert_refused(cvcudaPairwiseMatcherCreate(NULL, NVCV_BRUTE_FORCE), "handle");
}
END_TEST

START_TEST(create_knows_only_brute_force)
{
    NVCVOperatorHandle matcher = NULL;
    assert_refused(cvcudaPairwiseMatcherCreate(&matcher, (NVCVPairwiseMatcherType)1), "algoChoice");
    ck_assert_ptr_null(matcher);
    nvcvOperatorDestroy(NULL);
}
END_TEST

START_TEST(submit_handle_must_not_be_null)
{
    assert_refused(cvcudaPairwiseMatcherSubmit(NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
                                               false, 1, NVCV_NORM_L2),
                   "handle must not be NULL");
}
END_TEST

/* ---- set1 and set2 ---- */

START_TEST(each_set_must_have_the_same_samples)
{
    replace(_i, U8, SHAPE(N + 1, M, D));
    assert_refused(call_submit(&call), "number of samples N");
}
END_TEST

START_TEST(each_set_must_have_the_same_depth_and_type)
{
    replace(_i, U8, SHAPE(N, M, D + 1));
    assert_refused(call_submit(&call), "depth D");
    replace(_i, F32, SHAPE(N, M, D));
    assert_refused(call_submit(&call), "set2 must have set1's data type");
}
END_TEST

START_TEST(each_set_must_be_u8_u32_or_f32)
{
    const NVCVDataType others[] = {NVCV_DATA_TYPE_S8, NVCV_DATA_TYPE_U16, S32, NVCV_DATA_TYPE_F64,
                                   NVCV_DATA_TYPE_2F32};
    for (int i = 0; i < COUNT_OF(others); i++) {
        replace(_i, others[i], SHAPE(N, M, D));
        assert_blamed(_i, "have U8, U32 or F32 data type");
    }
}
END_TEST

START_TEST(each_set_must_be_given_with_rank_3)
{
    replace(_i, U8, SHAPE(N, M));
    assert_blamed(_i, "have rank 3");
    replace(_i, U8, SHAPE(N, M, D, 1));
    assert_blamed(_i, "have rank 3");
    array_free(&call.arrays[_i]);
    assert_blamed(_i, "not be NULL");
}
END_TEST

START_TEST(each_set_must_fit_32_bit_indices)
{
    call.arrays[_i].data.shape[1] = INT32_MAX + 1LL;
    assert_refused(call_submit(&call), "too large");
}
END_TEST

/* ---- numSet1, numSet2 and numMatches ---- */

START_TEST(each_count_must_have_the_same_samples)
{
    replace(counts[_i], S32, SHAPE(N + 1));
    assert_blamed(counts[_i], "have set1's number of samples N");
}
END_TEST

START_TEST(each_count_must_have_one_element_per_sample)
{
    replace(counts[_i], S32, SHAPE(N, 2));
    assert_blamed(counts[_i], "have a number of channels C = 1");
    replace(counts[_i], S32, SHAPE(N, 1, 1));
    assert_blamed(counts[_i], "have rank 1 or 2");
    replace(counts[_i], S32, SHAPE(N, 1));
    assert_answered();
}
END_TEST

START_TEST(each_count_must_be_s32)
{
    replace(counts[_i], NVCV_DATA_TYPE_U32, SHAPE(N));
    assert_blamed(counts[_i], "have S32 data type");
}
END_TEST

START_TEST(each_num_set_may_be_null_for_the_whole_capacity)
{
    array_free(&call.arrays[_i]);
    assert_answered();
    ck_assert_double_eq(array_get(&call.arrays[NUM_MATCHES], 0, 0, 0), M);
}
END_TEST

START_TEST(num_matches_may_be_null_without_cross_check)
{
    array_free(&call.arrays[NUM_MATCHES]);
    assert_answered();
    call.cross_check = true;
    assert_blamed(NUM_MATCHES, "not be NULL");
}
END_TEST

START_TEST(num_matches_may_be_greater_than_the_capacity)
{
    replace(MATCHES, S32, SHAPE(N, 1, 2));
    array_free(&call.arrays[DISTANCES]);
    call.cross_check = _i;
    assert_answered();
    ck_assert_double_gt(array_get(&call.arrays[NUM_MATCHES], 0, 0, 0), 1);
}
END_TEST

/* ---- matches ---- */

START_TEST(matches_must_have_the_same_samples)
{
    replace(MATCHES, S32, SHAPE(N + 1, SLOTS, 2));
    assert_blamed(MATCHES, "have set1's number of samples N");
}
END_TEST

START_TEST(matches_must_have_as_many_slots_as_matches_are_allowed)
{
    const int allowed = _i;
    replace(MATCHES, S32, SHAPE(N, allowed, 2));
    replace(DISTANCES, F32, SHAPE(N, allowed));
    call.k = 2;
    assert_answered();
}
END_TEST

START_TEST(matches_must_have_2_attributes)
{
    replace(MATCHES, S32, SHAPE(N, SLOTS, 3));
    assert_blamed(MATCHES, "have a number of attributes A = 2");
}
END_TEST

START_TEST(matches_must_be_s32)
{
    replace(MATCHES, F32, SHAPE(N, SLOTS, 2));
    assert_blamed(MATCHES, "have S32 data type");
}
END_TEST

START_TEST(matches_must_be_given_with_rank_3)
{
    replace(MATCHES, S32, SHAPE(N, SLOTS));
    assert_blamed(MATCHES, "have rank 3");
    array_free(&call.arrays[MATCHES]);
    assert_blamed(MATCHES, "not be NULL");
}
END_TEST

/* ---- distances ---- */

START_TEST(distances_must_have_the_same_samples)
{
    replace(DISTANCES, F32, SHAPE(N + 1, SLOTS));
    assert_blamed(DISTANCES, "have set1's number of samples N");
}
END_TEST

START_TEST(distances_must_have_the_capacity_of_matches)
{
    replace(DISTANCES, F32, SHAPE(N, SLOTS + 1));
    assert_blamed(DISTANCES, "have the matches' capacity M");
}
END_TEST

START_TEST(distances_must_have_one_channel)
{
    replace(DISTANCES, F32, SHAPE(N, SLOTS, 2));
    assert_blamed(DISTANCES, "have a number of channels C = 1");
    replace(DISTANCES, F32, SHAPE(N));
    assert_blamed(DISTANCES, "have rank 2 or 3");
    replace(DISTANCES, F32, SHAPE(N, SLOTS, 1));
    assert_answered();
}
END_TEST

START_TEST(distances_must_be_f32)
{
    replace(DISTANCES, NVCV_DATA_TYPE_F64, SHAPE(N, SLOTS));
    assert_blamed(DISTANCES, "have F32 data type");
}
END_TEST

START_TEST(distances_may_be_null)
{
    array_free(&call.arrays[DISTANCES]);
    assert_answered();
}
END_TEST

/* ---- crossCheck, matchesPerPoint and normType ---- */

START_TEST(a_cross_checked_match_must_be_the_best_both_ways)
{
    call.cross_check = true;
    assert_answered();
    ck_assert_double_lt(array_get(&call.arrays[NUM_MATCHES], 0, 0, 0), M);
}
END_TEST

START_TEST(matches_per_point_must_be_from_1_to_64)
{
    const int outside[] = {-1, 0, 65};
    for (int i = 0; i < COUNT_OF(outside); i++) {
        call.k = outside[i];
        assert_refused(call_submit(&call), "matchesPerPoint must be from 1 to 64");
    }
    call.k = 64;
    assert_answered();
}
END_TEST

START_TEST(matches_per_point_must_be_1_with_cross_check)
{
    call.cross_check = true;
    call.k = 2;
    assert_refused(call_submit(&call), "must be 1 with crossCheck");
}
END_TEST

START_TEST(the_other_norms_are_refused)
{
    call.norm = (NVCVNormType)_i;
    assert_refused(call_submit(&call), "normType");
}
END_TEST

START_TEST(hamming_is_refused_for_floats)
{
    replace(SET1, F32, SHAPE(N, M, D));
    replace(SET2, F32, SHAPE(N, M, D));
    call.norm = NVCV_NORM_HAMMING;
    assert_refused(call_submit(&call), "Hamming");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cvcuda specification");
    TCase *tests = add_case(suite, "sentences");
    tcase_add_checked_fixture(tests, make_call, free_call);
    tcase_add_test(tests, create_handle_must_not_be_null);
    tcase_add_test(tests, create_knows_only_brute_force);
    tcase_add_test(tests, submit_handle_must_not_be_null);
    tcase_add_loop_test(tests, each_set_must_have_the_same_samples, SET1, SET2 + 1);
    tcase_add_loop_test(tests, each_set_must_have_the_same_depth_and_type, SET1, SET2 + 1);
    tcase_add_loop_test(tests, each_set_must_be_u8_u32_or_f32, SET1, SET2 + 1);
    tcase_add_loop_test(tests, each_set_must_be_given_with_rank_3, SET1, SET2 + 1);
    tcase_add_loop_test(tests, each_set_must_fit_32_bit_indices, SET1, SET2 + 1);
    tcase_add_loop_test(tests, each_count_must_have_the_same_samples, 0, COUNT_OF(counts));
    tcase_add_loop_test(tests, each_count_must_have_one_element_per_sample, 0, COUNT_OF(counts));
    tcase_add_loop_test(tests, each_count_must_be_s32, 0, COUNT_OF(counts));
    tcase_add_loop_test(tests, each_num_set_may_be_null_for_the_whole_capacity, NUM_SET1,
                        NUM_SET2 + 1);
    tcase_add_test(tests, num_matches_may_be_null_without_cross_check);
    tcase_add_loop_test(tests, num_matches_may_be_greater_than_the_capacity, 0, 2);
    tcase_add_test(tests, matches_must_have_the_same_samples);
    tcase_add_loop_test(tests, matches_must_have_as_many_slots_as_matches_are_allowed, 1,
                        2 * M + 2);
    tcase_add_test(tests, matches_must_have_2_attributes);
    tcase_add_test(tests, matches_must_be_s32);
    tcase_add_test(tests, matches_must_be_given_with_rank_3);
    tcase_add_test(tests, distances_must_have_the_same_samples);
    tcase_add_test(tests, distances_must_have_the_capacity_of_matches);
    tcase_add_test(tests, distances_must_have_one_channel);
    tcase_add_test(tests, distances_must_be_f32);
    tcase_add_test(tests, distances_may_be_null);
    tcase_add_test(tests, a_cross_checked_match_must_be_the_best_both_ways);
    tcase_add_test(tests, matches_per_point_must_be_from_1_to_64);
    tcase_add_test(tests, matches_per_point_must_be_1_with_cross_check);
    tcase_add_loop_test(tests, the_other_norms_are_refused, NVCV_NORM_C, NVCV_NORM_HUBER + 1);
    tcase_add_test(tests, hamming_is_refused_for_floats);
    return suite;
}
