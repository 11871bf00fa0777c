#include "tests/compat/features/fixtures.h"

static const struct setting {
    int depth;
    int norm;
    int k;
    double ratio;
    int flags;
    int candidates;
} settings[] = {
    {CV_8U, CV_L2, 1, 0, 0, 90},
    {CV_32F, CV_L2, 3, 0, 0, 90},
    {CV_64F, CV_L1, 2, 0, 0, 90},
    {CV_8U, CV_HAMMING, 4, 0, 0, 90},
    {CV_32S, CV_HAMMING, 1, 0, CV_MATCH_CROSS_CHECK, 90},
    {CV_8U, CV_L1, 1, 0.875, 0, 90},
    {CV_32F, CV_L1, 1, 0.9375, CV_MATCH_CROSS_CHECK, 90},
    {CV_32F, CV_L2, 5, 0, 0, 2},
    {CV_8U, CV_L2, 1, 0, 0, 0},
};

static bool is_kept(const struct setting *setting, const CvMat *set1, int row, const CvMat *set2,
                    struct neighbor match)
{
    if (match.row < 0)
        return false;
    const double runner_up = neighbor_at(set1, row, set2, setting->norm, 1).distance;
    const bool is_distinct = setting->ratio == 0 || match.distance < setting->ratio * runner_up;
    const bool is_mutual = neighbor_at(set2, match.row, set1, setting->norm, 0).row == row;
    return is_distinct && (is_mutual || !(setting->flags & CV_MATCH_CROSS_CHECK));
}

START_TEST(matches_as_brute_force_does)
{
    enum { ROWS = 40, DIMENSIONS = 11 };
    const struct setting *setting = &settings[_i];
    const int k = setting->k;
    uint64_t seed = (uint64_t)_i;
    const CvMat *set1 = random_mat(ROWS, DIMENSIONS, setting->depth, 256, &seed);
    const CvMat *set2 = random_mat(setting->candidates, DIMENSIONS, setting->depth, 256, &seed);
    CvMat *matches = gapped_mat(ROWS * k, 1, CV_32SC2);
    CvMat *distances = _i % 2 ? gapped_mat(1, ROWS * k, CV_32F) : gapped_mat(ROWS * k, 1, CV_64F);

    const int count = cvMatchDescriptors(set1, set2, matches, distances, setting->norm, k,
                                         setting->ratio, setting->flags);
    assert_no_failure();

    int expected = 0;
    for (int i = 0; i < ROWS * k; i++) {
        const int row = i / k;
        const struct neighbor match = neighbor_at(set1, row, set2, setting->norm, i % k);
        if (!is_kept(setting, set1, row, set2, match))
            continue;
        ck_assert_double_eq(cvGet1D(matches, expected).val[0], row);
        ck_assert_double_eq(cvGet1D(matches, expected).val[1], match.row);
        ck_assert_double_eq_tol(cvGetReal1D(distances, expected), match.distance, 1e-4);
        expected++;
    }
    ck_assert_int_eq(count, expected);
    ck_assert(count > 0 || setting->candidates == 0);
    assert_unwritten_from(matches, count);
}
END_TEST

START_TEST(takes_an_empty_set_and_no_distances)
{
    const CvMat none = cvMat(0, 4, CV_8UC1, NULL);
    const CvMat *some = gapped_mat(3, 4, CV_8UC1);
    CvMat *matches = gapped_mat(3, 2, CV_32SC1);
    ck_assert_int_eq(cvMatchDescriptors(&none, some, matches, NULL, CV_L2, 1, 0, 0), 0);
    ck_assert_int_eq(cvMatchDescriptors(some, some, matches, NULL, CV_L2, 1, 0, 0), 3);
    assert_no_failure();
}
END_TEST

#define assert_refused(status, words, ...)                                                         \
    assert_fails(cvMatchDescriptors(__VA_ARGS__) == -1, status, words)

START_TEST(refuses_bad_arguments)
{
    uint64_t seed = 1;
    const CvMat *set = random_mat(6, 4, CV_32F, 9, &seed);
    const CvMat *bytes = gapped_mat(6, 4, CV_8UC1);
    const CvMat *wider = gapped_mat(6, 5, CV_32FC1);
    CvMat *out = gapped_mat(6, 2, CV_32SC1);
    CvMat *few = gapped_mat(5, 1, CV_32FC1);

    assert_refused(CV_StsNullPtr, "set 2", set, NULL, out, NULL, CV_L2, 1, 0, 0);
    assert_refused(CV_StsBadFlag, "norm", set, set, out, NULL, CV_C, 1, 0, 0);
    assert_refused(CV_StsBadFlag, "flags", set, set, out, NULL, CV_L2, 1, 0, 2);
    assert_refused(CV_StsOutOfRange, "1 to 64", set, set, out, NULL, CV_L2, 65, 0, 0);
    assert_refused(CV_StsBadArg, "k of 1", set, set, out, NULL, CV_L2, 2, 0.8, 0);
    assert_refused(CV_StsBadArg, "ratio", set, set, out, NULL, CV_L2, 1, 1.5, 0);
    assert_refused(CV_StsUnsupportedFormat, "8U or 32S", set, set, out, NULL, CV_HAMMING, 1, 0, 0);
    assert_refused(CV_StsUnsupportedFormat, "32F or 64F", out, out, out, NULL, CV_L2, 1, 0, 0);
    assert_refused(CV_StsUnmatchedFormats, "set 2", set, bytes, out, NULL, CV_L2, 1, 0, 0);
    assert_refused(CV_StsUnmatchedSizes, "set 2", set, wider, out, NULL, CV_L2, 1, 0, 0);
    assert_refused(CV_StsUnmatchedFormats, "matches", set, set, few, NULL, CV_L2, 1, 0, 0);
    assert_refused(CV_StsUnmatchedSizes, "room for 12", set, set, out, NULL, CV_L2, 2, 0, 0);
    assert_refused(CV_StsUnmatchedSizes, "distances", set, set, out, few, CV_L2, 1, 0, 0);
    assert_unwritten_from(out, 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("descriptors");
    TCase *tests = add_case(suite, "matching");
    tcase_add_loop_test(tests, matches_as_brute_force_does, 0, COUNT_OF(settings));
    tcase_add_test(tests, takes_an_empty_set_and_no_distances);
    tcase_add_test(tests, refuses_bad_arguments);
    return suite;
}
