/* The inline helpers that read, write, fill and copy elements. */
#include "tests/compat/features/fixtures.h"

START_TEST(rounds_and_saturates_at_each_depth)
{
    static const double stored[][4] = {
        [CV_8U] = {0, 255, 2, 0},
        [CV_8S] = {-128, 127, 2, -4},
        [CV_16U] = {0, 65535, 2, 0},
        [CV_16S] = {-32768, 32767, 2, -4},
        [CV_32S] = {INT_MIN, INT_MAX, 2, -4},
        [CV_32F] = {-1e10, 1e10, 2.5, -3.5},
        [CV_64F] = {-1e10, 1e10, 2.5, -3.5},
    };
    CvMat *mat = gapped_mat(2, 3, CV_MAKETYPE(_i, 4));
    cvSet1D(mat, 4, cvScalar(-1e10, 1e10, 2.5, -3.5));
    const CvScalar read = cvGet2D(mat, 1, 1);
    ck_assert_mem_eq(read.val, stored[_i], sizeof read.val);

    int type = 0;
    ck_assert_ptr_eq(cvPtr1D(mat, 4, &type), mat->data.ptr + mat->step + CV_ELEM_SIZE(mat->type));
    ck_assert_int_eq(type, CV_MAKETYPE(_i, 4));
    assert_no_failure();
}
END_TEST

START_TEST(rounds_numbers)
{
    ck_assert(cvRound(0.5) == 0 && cvRound(1.5) == 2 && cvRound(-2.5) == -2);
    ck_assert(cvFloor(-0.1) == -1 && cvFloor(3) == 3 && cvCeil(-0.9) == 0 && cvCeil(3.1) == 4);
    const CvPoint point = cvPointFrom32f(cvPoint2D32f(1.6, -1.6));
    ck_assert(point.x == 2 && point.y == -2);
}
END_TEST

START_TEST(fills_and_copies_under_a_mask)
{
    enum { ROWS = 5, COLS = 7 };
    uint64_t seed = 3;
    const CvMat *mask = random_mat(ROWS, COLS, CV_8U, 3, &seed);
    const CvMat *source = random_mat(ROWS, COLS, _i, 100, &seed);
    CvMat *filled = gapped_mat(ROWS, COLS, _i);
    CvMat *copied = gapped_mat(ROWS, COLS, _i);
    CvMat *converted = gapped_mat(ROWS, COLS, CV_32F);
    cvZero(filled);
    cvSet(filled, cvRealScalar(9), mask);
    cvSetIdentity(copied, cvRealScalar(101));
    cvCopy(source, copied, mask);
    cvConvertScale(source, converted, 0.5, -3);
    assert_no_failure();

    for (int i = 0; i < ROWS * COLS; i++) {
        const double value = cvGetReal1D(source, i);
        const double identity = i / COLS == i % COLS ? 101 : 0;
        ck_assert_double_eq(cvGetReal1D(filled, i), cvGetReal1D(mask, i) != 0 ? 9 : 0);
        ck_assert_double_eq(cvGetReal1D(copied, i), cvGetReal1D(mask, i) != 0 ? value : identity);
        ck_assert_double_eq(cvGetReal1D(converted, i), value / 2 - 3);
    }
    assert_unwritten_from(filled, ROWS);
    assert_unwritten_from(copied, ROWS);
}
END_TEST

START_TEST(converting_keeps_the_sign_of_zero)
{
    const CvMat narrow = cvMat(1, 1, CV_32FC1, (float[]){-0.0F});
    CvMat *wide = gapped_mat(1, 1, CV_64FC1);
    cvConvert(&narrow, wide);
    ck_assert(signbit(cvGetReal1D(wide, 0)));
}
END_TEST

START_TEST(copies_channels_of_interest)
{
    IplImage *image = cvCreateImage(cvSize(3, 2), IPL_DEPTH_16S, 3);
    CvMat *plane = gapped_mat(2, 3, CV_16SC1);
    cvSet(image, cvScalar(-1, -2, -3, 0), NULL);
    cvSetImageCOI(image, 3);
    cvCopy(image, plane, NULL);
    cvSetImageCOI(image, 1);
    cvCopy(plane, image, NULL);
    assert_no_failure();

    const CvScalar last = cvGet2D(image, 1, 2);
    ck_assert(last.val[0] == -3 && last.val[1] == -2 && last.val[2] == -3);
    assert_reports(cvZero(image), CV_BadCOI, "channel of interest");
    cvReleaseImage(&image);
}
END_TEST

START_TEST(refuses_bad_arguments)
{
    CvMat *mat = gapped_mat(2, 3, CV_32FC1);
    CvMat *pairs = gapped_mat(2, 3, CV_32FC2);
    CvMat *wide = gapped_mat(2, 3, CV_8UC(5));
    CvMat *tall = gapped_mat(3, 2, CV_8UC1);
    assert_reports(cvSetReal2D(mat, 2, 0, 1), CV_StsOutOfRange, "index");
    assert_reports(cvSetReal1D(mat, -1, 1), CV_StsOutOfRange, "index");
    assert_reports(cvmSet(mat, 0, 3, 1), CV_StsOutOfRange, "index");
    assert_fails(!cvPtr1D(mat, 6, NULL), CV_StsOutOfRange, "index");
    assert_fails(cvGetReal2D(pairs, 0, 0) == 0, CV_BadNumChannels, "too many");
    assert_reports(cvSet2D(wide, 0, 0, cvScalarAll(1)), CV_BadNumChannels, "too many");
    assert_reports(cvSet(wide, cvScalarAll(1), NULL), CV_BadNumChannels, "too many");
    assert_reports(cvSet(mat, cvScalarAll(1), pairs), CV_StsBadMask, "bytes");
    assert_reports(cvSet(mat, cvScalarAll(1), tall), CV_StsUnmatchedSizes, "size");
    assert_reports(cvCopy(pairs, mat, NULL), CV_StsUnmatchedFormats, "type");
    assert_reports(cvConvert(pairs, mat), CV_StsUnmatchedFormats, "channels");
    assert_reports(cvZero(NULL), CV_StsNullPtr, "NULL");
    assert_unwritten_from(mat, 0);
    assert_unwritten_from(wide, 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("elements");
    TCase *tests = add_case(suite, "helpers");
    tcase_add_loop_test(tests, rounds_and_saturates_at_each_depth, CV_8U, CV_64F + 1);
    tcase_add_test(tests, rounds_numbers);
    tcase_add_loop_test(tests, fills_and_copies_under_a_mask, CV_8U, CV_64F + 1);
    tcase_add_test(tests, converting_keeps_the_sign_of_zero);
    tcase_add_test(tests, copies_channels_of_interest);
    tcase_add_test(tests, refuses_bad_arguments);
    return suite;
}
