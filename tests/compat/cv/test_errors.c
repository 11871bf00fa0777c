/* Bad calls set a status, name the cause, change nothing and return. */
#include "tests/common/harness.h"

#include <opencv2/core/core_c.h>

#include <pthread.h>

static float numbers[64];

static void assert_refused(int status, const char *words)
{
    const char *cause = NULL;
    ck_assert_int_eq(cvGetErrInfo(NULL, &cause, NULL, NULL), status);
    ck_assert_msg(strstr(cause, words), "\"%s\" does not say \"%s\"", cause, words);
    ck_assert_mem_eq(numbers, (float[COUNT_OF(numbers)]){0}, sizeof numbers);
    cvSetErrStatus(CV_StsOk);
}

static CvMat mat_of(int rows, int cols, int type)
{
    return cvMat(rows, cols, type, numbers);
}

START_TEST(bad_headers)
{
    cvSum(NULL);
    assert_refused(CV_StsNullPtr, "the array is NULL");
    cvSum(numbers);
    assert_refused(CV_StsUnsupportedFormat, "neither a CvMat nor an IplImage");
    CvMat mat = cvMat(2, 2, CV_32FC1, NULL);
    cvSum(&mat);
    assert_refused(CV_StsNullPtr, "no data");
    mat = mat_of(-1, 2, CV_32FC1);
    cvSum(&mat);
    assert_refused(CV_StsBadSize, "negative");
    mat = mat_of(2, 2, CV_32FC1);
    mat.step = 4;
    cvSum(&mat);
    assert_refused(CV_BadStep, "shorter than a row");
    mat = mat_of(1, 1, CV_32FC(5));
    cvSum(&mat);
    assert_refused(CV_StsUnsupportedFormat, "5 channels");
}

START_TEST(bad_images)
{
    IplROI roi = {.xOffset = 1, .width = 4, .height = 1};
    IplImage image = {.nSize = sizeof image, .nChannels = 2, .width = 4, .height = 1, .roi = &roi};
    image.imageData = (char *)numbers;
    cvSum(&image);
    assert_refused(CV_BadDepth, "depth");
    image.depth = IPL_DEPTH_32F;
    cvSum(&image);
    assert_refused(CV_BadROISize, "region of interest");
    roi = (IplROI){.coi = 2, .width = 4, .height = 1};
    CvRNG rng = 7;
    cvRandArr(&rng, &image, CV_RAND_UNI, cvScalarAll(1), cvScalarAll(2));
    assert_refused(CV_BadCOI, "channel of interest");
    ck_assert_uint_eq(rng, 7);
}

START_TEST(bad_maps)
{
    CvMat points = mat_of(4, 1, CV_32FC3);
    CvMat other = mat_of(3, 1, CV_32FC3);
    const CvMat square = mat_of(3, 3, CV_32FC1);
    const CvMat wide = mat_of(3, 4, CV_32FC1);
    cvTransform(&points, &other, &square, NULL);
    assert_refused(CV_StsUnmatchedSizes, "the destination is 3 x 1, but the source is 4 x 1");
    other = mat_of(4, 1, CV_16SC3);
    cvTransform(&points, &other, &square, NULL);
    assert_refused(CV_StsUnmatchedFormats, "differ in depth");
    cvPerspectiveTransform(&other, &other, &square);
    assert_refused(CV_BadDepth, "integers");
    cvPerspectiveTransform(&points, &points, &square);
    assert_refused(CV_StsUnmatchedSizes, "must be 4 x 4");
    cvTransform(&points, &points, &square, &wide);
    assert_refused(CV_StsUnmatchedSizes, "the shift has 12 numbers");
    cvTransform(&points, &points, NULL, NULL);
    assert_refused(CV_StsNullPtr, "the matrix is NULL");
}

START_TEST(bad_statistics)
{
    const CvMat mat = mat_of(2, 3, CV_32FC1);
    const CvMat bytes = mat_of(3, 2, CV_8UC1);
    cvAvg(&mat, &mat);
    assert_refused(CV_StsBadMask, "CV_8UC1");
    cvAvg(&mat, &bytes);
    assert_refused(CV_StsUnmatchedSizes, "the mask is 3 x 2");
    cvNorm(&mat, &bytes, CV_L2, NULL);
    assert_refused(CV_StsUnmatchedFormats, "differ in type");
    cvNorm(&mat, NULL, 3, NULL);
    assert_refused(CV_StsBadFlag, "3 names none");
}

START_TEST(bad_covariances)
{
    const CvMat rows = mat_of(5, 3, CV_32FC1);
    CvMat square = mat_of(3, 3, CV_32FC1);
    const CvArr *samples[] = {&rows, &square};
    const int flags = CV_COVAR_NORMAL | CV_COVAR_ROWS;
    cvCalcCovarMatrix(samples, 0, &square, NULL, flags);
    assert_refused(CV_StsBadSize, "at least 1");
    cvCalcCovarMatrix(samples, 1, &square, NULL, flags | CV_COVAR_COLS);
    assert_refused(CV_StsBadFlag, "exclude");
    cvCalcCovarMatrix(samples, 1, &square, NULL, CV_COVAR_ROWS);
    assert_refused(CV_StsUnmatchedSizes, "must be 5 x 5");
    cvCalcCovarMatrix(samples, 1, &square, NULL, flags | CV_COVAR_USE_AVG);
    assert_refused(CV_StsNullPtr, "the mean is NULL");
    cvCalcCovarMatrix(samples, 1, &square, &square, flags);
    assert_refused(CV_StsUnmatchedSizes, "the mean has 9 numbers");
    cvCalcCovarMatrix(samples, 2, &square, NULL, CV_COVAR_NORMAL);
    assert_refused(CV_StsUnmatchedSizes, "a sample is 3 x 3");
}

static int count_sums(int status, const char *function, const char *cause, const char *file,
                      int line, void *count)
{
    (void)cause, (void)file, (void)line;
    *(int *)count += status == CV_StsNullPtr && strcmp(function, "cvSum") == 0;
    return 1; /* The original would end the program. */
}

START_TEST(the_handler_hears_of_failures_unless_silenced)
{
    int count = 0;
    void *previous = &count;
    ck_assert(!cvRedirectError(count_sums, &count, &previous));
    ck_assert_ptr_null(previous);
    cvSum(NULL);
    ck_assert_int_eq(cvSetErrMode(CV_ErrModeSilent), CV_ErrModeLeaf);
    cvSum(NULL);
    ck_assert_int_eq(count, 1);
    ck_assert(cvRedirectError(NULL, NULL, &previous) == count_sums);
    ck_assert_ptr_eq(previous, &count);
}

START_TEST(the_statuses_have_texts)
{
    for (int status = CV_StsOk; status >= CV_BadImageSize; status--)
        ck_assert_str_ne(cvErrorStr(status), "Unknown status");
    for (int status = CV_StsBadSize; status >= CV_StsAssert; status--)
        ck_assert_str_ne(cvErrorStr(status), "Unknown status");
    ck_assert_str_eq(cvErrorStr(1), "Unknown status");
}

static void *read_status(void *status)
{
    *(int *)status = cvGetErrStatus();
    return NULL;
}

START_TEST(a_status_stays_with_its_thread_until_it_is_cleared)
{
    const CvMat mat = mat_of(1, 1, CV_32FC1);
    cvError(CV_StsBadArg, "mine", "a cause of my own", "file.c", 3);
    cvSum(&mat);
    int elsewhere = 1;
    pthread_t thread;
    pthread_create(&thread, NULL, read_status, &elsewhere);
    pthread_join(thread, NULL);
    ck_assert_int_eq(elsewhere, CV_StsOk);
    ck_assert_str_eq(cvErrorStr(cvGetErrStatus()), "Bad argument");
    assert_refused(CV_StsBadArg, "my own");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("errors");
    TCase *all = add_case(suite, "all");
    tcase_add_test(all, bad_headers);
    tcase_add_test(all, bad_images);
    tcase_add_test(all, bad_maps);
    tcase_add_test(all, bad_statistics);
    tcase_add_test(all, bad_covariances);
    tcase_add_test(all, the_handler_hears_of_failures_unless_silenced);
    tcase_add_test(all, a_status_stays_with_its_thread_until_it_is_cleared);
    tcase_add_test(all, the_statuses_have_texts);
    return suite;
}
