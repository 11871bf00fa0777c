#include "tests/compat/features/fixtures.h"

static const struct {
    int count;
    int dimensions;
    int depth;
    int query_depth;
    int k;
} searches[] = {
    {300, 1, CV_32F, CV_32F, 4}, {300, 2, CV_64F, CV_64F, 1},  {500, 3, CV_32F, CV_32F, 7},
    {200, 9, CV_64F, CV_64F, 3}, {150, 64, CV_32F, CV_32F, 2}, {100, 129, CV_64F, CV_64F, 2},
    {3, 3, CV_32F, CV_32F, 5},   {0, 4, CV_64F, CV_64F, 2},    {200, 3, CV_32F, CV_64F, 2},
    {200, 5, CV_64F, CV_32F, 2}, {90, 128, CV_32F, CV_8U, 2},
};

/* Small whole numbers tie often, and their sums are exact. */
START_TEST(finds_what_brute_force_does)
{
    enum { QUERIES = 21 };
    uint64_t seed = (uint64_t)_i;
    const int k = searches[_i].k;
    const int dimensions = searches[_i].dimensions;
    CvMat *features = random_mat(searches[_i].count, dimensions, searches[_i].depth, 12, &seed);
    const CvMat *queries = random_mat(QUERIES, dimensions, searches[_i].query_depth, 12, &seed);
    CvMat *indices = gapped_mat(QUERIES, k, CV_32SC1);
    CvMat *distances = gapped_mat(QUERIES, k, CV_64FC1);

    CvFeatureTree *tree = cvCreateKDTree(features);
    cvFindFeatures(tree, queries, indices, distances, k, 1);
    cvReleaseFeatureTree(tree);
    assert_no_failure();

    for (int i = 0; i < QUERIES * k; i++) {
        const struct neighbor expected = neighbor_at(queries, i / k, features, CV_L2, i % k);
        ck_assert_double_eq(cvGetReal1D(indices, i), expected.row);
        ck_assert_double_eq(cvGetReal1D(distances, i), expected.distance);
    }
    assert_unwritten_from(indices, QUERIES);
    assert_unwritten_from(distances, QUERIES);
}
END_TEST

START_TEST(keeps_its_own_copy_and_skips_nan)
{
    CvPoint2D32f points[] = {{NAN, 0}, {3, 4}, {30, 40}};
    CvPoint2D32f queries[] = {{0, 0}, {INFINITY, 0}};
    int indices[2];
    float distances[2];
    CvMat point_mat = cvMat(3, 1, CV_32FC2, points);
    CvMat query_mat = cvMat(2, 1, CV_32FC2, queries);
    CvMat index_mat = cvMat(2, 1, CV_32SC1, indices);
    CvMat distance_mat = cvMat(2, 1, CV_32FC1, distances);

    CvFeatureTree *tree = cvCreateKDTree(&point_mat);
    cvZero(&point_mat);
    cvFindFeatures(tree, &query_mat, &index_mat, &distance_mat, 1, 20);
    cvReleaseFeatureTree(tree);
    assert_no_failure();
    ck_assert(indices[0] == 1 && distances[0] == 5);
    ck_assert(indices[1] == -1 && distances[1] == 0);
}
END_TEST

START_TEST(refuses_bad_arguments)
{
    uint64_t seed = 1;
    CvMat *features = random_mat(10, 3, CV_32F, 9, &seed);
    CvMat *indices = gapped_mat(10, 2, CV_32SC1);
    CvMat *distances = gapped_mat(10, 2, CV_64FC1);
    CvFeatureTree *tree = cvCreateKDTree(features);
    void *foreign[4] = {0};

    assert_reports(cvCreateKDTree(NULL), CV_StsNullPtr, "is NULL");
    assert_reports(cvCreateKDTree(indices), CV_StsUnsupportedFormat, "not 32S");
    assert_reports(cvFindFeatures(NULL, features, indices, distances, 2, 0), CV_StsNullPtr, "tree");
    assert_reports(cvFindFeatures((CvFeatureTree *)foreign, features, indices, distances, 2, 0),
                   CV_StsUnsupportedFormat, "not from");
    assert_reports(cvFindFeatures(tree, features, indices, distances, 0, 0), CV_StsOutOfRange, "k");
    assert_reports(cvFindFeatures(tree, features, indices, distances, 3, 0), CV_StsUnmatchedSizes,
                   "10 x 3, not 10 x 2");
    assert_reports(cvFindFeatures(tree, gapped_mat(10, 4, CV_32F), indices, distances, 2, 0),
                   CV_StsUnmatchedSizes, "queries");
    assert_reports(cvFindFeatures(tree, features, distances, distances, 2, 0),
                   CV_StsUnmatchedFormats, "indices must be 32S");
    assert_reports(cvFindFeatures(tree, features, indices, NULL, 2, 0), CV_StsNullPtr, "distances");
    assert_unwritten_from(indices, 0);
    assert_unwritten_from(distances, 0);

    cvReleaseFeatureTree(tree);
    cvReleaseFeatureTree(NULL);
    assert_no_failure();
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("feature tree");
    TCase *tests = add_case(suite, "search");
    tcase_add_loop_test(tests, finds_what_brute_force_does, 0, COUNT_OF(searches));
    tcase_add_test(tests, keeps_its_own_copy_and_skips_nan);
    tcase_add_test(tests, refuses_bad_arguments);
    return suite;
}
