/* The inline helpers that make, view and release arrays. */
#include "tests/compat/features/fixtures.h"

static bool is_view(const CvMat *view, int rows, int cols, const void *first, int step)
{
    const bool is_packed = step == cols * CV_ELEM_SIZE(view->type);
    return view->rows == rows && view->cols == cols && view->data.ptr == first &&
           view->step == step && !CV_IS_MAT_CONT(view->type) == !is_packed && !view->refcount;
}

START_TEST(makes_clones_and_releases_matrices)
{
    uint64_t seed = 1;
    const CvMat *gapped = random_mat(3, 5, CV_16S, 999, &seed);
    CvMat *clone = cvCloneMat(gapped);
    ck_assert(CV_IS_MAT(clone) && CV_IS_MAT_CONT(clone->type) && clone->step == 10);
    ck_assert_uint_eq((uintptr_t)clone->data.ptr % CV_MALLOC_ALIGN, 0);
    ck_assert_int_eq(cvGetElemType(clone), CV_16SC1);

    CvMat sharer = *clone;
    ck_assert_int_eq(cvIncRefData(&sharer), 2);
    cvReleaseMat(&clone);
    ck_assert_ptr_null(clone);
    cvReleaseMat(&clone);
    for (int i = 0; i < 15; i++)
        ck_assert_double_eq(cvGetReal1D(&sharer, i), cvGetReal1D(gapped, i));
    cvReleaseData(&sharer);
    assert_no_failure();
}
END_TEST

START_TEST(gives_headers_data_of_their_own_or_of_the_caller)
{
    float numbers[8];
    CvMat *mat = cvCreateMatHeader(2, 3, CV_32FC1);
    assert_reports(cvGetReal2D(mat, 0, 0), CV_StsNullPtr, "no data");
    cvCreateData(mat);
    assert_reports(cvCreateData(mat), CV_StsError, "already");
    assert_reports(cvSetData(mat, numbers, 8), CV_BadStep, "shorter");
    cvSetData(mat, numbers, 16);
    ck_assert(is_view(mat, 2, 3, numbers, 16));
    cvReleaseMat(&mat);

    IplImage *image = cvCreateImageHeader(cvSize(3, 2), IPL_DEPTH_32F, 1);
    cvSetData(image, numbers, CV_AUTOSTEP);
    ck_assert_ptr_eq(cvPtr2D(image, 1, 1, NULL), &numbers[4]);
    cvReleaseImageHeader(&image);
    assert_no_failure();
}
END_TEST

START_TEST(a_single_row_keeps_its_step)
{
    float numbers[] = {1, 2, 100, 3, 4};
    CvMat mat = cvMat(0, 0, CV_8UC1, NULL);
    cvInitMatHeader(&mat, 1, 2, CV_32FC1, numbers, 3 * sizeof *numbers);
    ck_assert(CV_IS_MAT_CONT(mat.type));
    mat.rows++;
    ck_assert_double_eq(cvSum(&mat).val[0], 10);
}
END_TEST

START_TEST(tells_kinds_of_matrices_apart)
{
    const CvMat *mask = gapped_mat(2, 2, CV_8SC1);
    const CvMat *pairs = gapped_mat(2, 2, CV_8SC2);
    const CvMat *empty = gapped_mat(0, 2, CV_32FC1);
    ck_assert(CV_IS_MAT(mask) && !CV_IS_MAT(empty));
    ck_assert(CV_IS_MASK_ARR(mask) && !CV_IS_MASK_ARR(pairs));
    ck_assert(CV_ARE_DEPTHS_EQ(mask, pairs) && !CV_ARE_DEPTHS_EQ(mask, empty));
    ck_assert(CV_ARE_CNS_EQ(mask, empty) && !CV_ARE_CNS_EQ(mask, pairs));
}
END_TEST

START_TEST(makes_and_clones_images_with_regions)
{
    IplImage *image = cvCreateImage(cvSize(7, 5), IPL_DEPTH_8U, 3);
    ck_assert(image->widthStep == 24 && image->imageSize == 120);
    ck_assert_str_eq(image->channelSeq, "BGR");
    cvSet(image, cvScalar(1, 2, 3, 0), NULL);
    cvSetImageCOI(image, 2);
    cvSetImageROI(image, cvRect(-2, 1, 6, 100));

    IplImage *clone = cvCloneImage(image);
    cvReleaseImage(&image);
    const CvRect roi = cvGetImageROI(clone);
    ck_assert(roi.x == 0 && roi.y == 1 && roi.width == 4 && roi.height == 4);
    ck_assert_double_eq(cvGet2D(clone, 3, 3).val[2], 3);

    CvMat header;
    int coi = 0;
    ck_assert(is_view(cvGetMat(clone, &header, &coi, 0), 4, 4, clone->imageData + 24, 24));
    ck_assert(coi == 2 && cvGetImageCOI(clone) == 2);
    assert_reports(cvSetImageCOI(clone, 4), CV_BadCOI, "channel");
    assert_reports(cvSetImageROI(clone, cvRect(8, 0, INT_MAX, 1)), CV_BadROISize, "outside");
    cvResetImageROI(clone);
    ck_assert(cvGetSize(clone).width == 7 && cvGetImageCOI(clone) == 0);
    cvReleaseImage(&clone);
    assert_no_failure();
}
END_TEST

START_TEST(views_parts_of_an_array)
{
    int numbers[5][6];
    CvMat mat = cvMat(5, 6, CV_32SC1, numbers);
    CvMat part;
    ck_assert_ptr_eq(cvGetMat(&mat, &part, NULL, 0), &mat);
    ck_assert(is_view(cvGetSubRect(&mat, &part, cvRect(1, 2, 4, 3)), 3, 4, &numbers[2][1], 24));
    ck_assert(is_view(cvGetRow(&part, &part, 1), 1, 4, &numbers[3][1], 16));
    ck_assert(is_view(cvGetRows(&mat, &part, 0, 5, 2), 3, 6, numbers, 48));
    ck_assert(is_view(cvGetRows(&mat, &part, 2, 2, 1), 0, 6, numbers[2], 24));
    ck_assert(is_view(cvGetCol(&mat, &part, 5), 5, 1, &numbers[0][5], 24));
    ck_assert(is_view(cvGetCols(&mat, &part, 1, 3), 5, 2, &numbers[0][1], 24));
    assert_no_failure();

    assert_fails(!cvGetSubRect(&mat, &part, cvRect(3, 0, 4, 1)), CV_StsOutOfRange, "inside");
    assert_fails(!cvGetRows(&mat, &part, 0, 5, 0), CV_StsOutOfRange, "inside");
    assert_fails(!cvGetRow(&mat, &part, INT_MAX), CV_StsOutOfRange, "inside");
    assert_fails(!cvGetCol(&mat, &part, -1), CV_StsOutOfRange, "inside");
    assert_fails(!cvGetCol(&mat, NULL, 0), CV_StsNullPtr, "header");
}
END_TEST

START_TEST(reshapes)
{
    CvMat *mat = cvCreateMat(4, 6, CV_8UC1);
    const CvMat *gapped = gapped_mat(4, 6, CV_8UC1);
    CvMat shape;
    ck_assert(is_view(cvReshape(mat, &shape, 3, 0), 4, 2, mat->data.ptr, 6));
    ck_assert(is_view(cvReshape(mat, &shape, 0, 2), 2, 12, mat->data.ptr, 12));
    ck_assert(is_view(cvReshape(mat, &shape, 4, 0), 6, 1, mat->data.ptr, 4));
    ck_assert(is_view(cvReshape(gapped, &shape, 2, 4), 4, 3, gapped->data.ptr, gapped->step));
    assert_fails(!cvReshape(gapped, &shape, 1, 2), CV_BadStep, "gaps");
    assert_fails(!cvReshape(mat, &shape, 1, 5), CV_StsBadArg, "divide");
    assert_fails(!cvReshape(mat, &shape, 1, -4), CV_StsBadArg, "divide");

    ck_assert_ptr_nonnull(cvReshape(mat, mat, 2, 1)->refcount);
    cvReleaseMat(&mat);
    assert_no_failure();
}
END_TEST

START_TEST(refuses_bad_headers)
{
    const CvSize size = {4, 4};
    IplImage image;
    assert_fails(!cvCreateMat(-1, 2, CV_8UC1), CV_StsBadSize, "negative");
    assert_fails(!cvCreateMat(1, INT_MAX, CV_64FC4), CV_StsBadSize, "2 GiB");
    assert_fails(!cvAlloc(SIZE_MAX), CV_StsNoMem, "memory");
    assert_fails(!cvCloneMat(NULL), CV_StsNullPtr, "NULL");
    assert_fails(!cvCloneImage(NULL), CV_StsNullPtr, "NULL");
    assert_fails(!cvCreateImage(size, 12, 1), CV_BadDepth, "depth");
    assert_fails(!cvCreateImage(size, IPL_DEPTH_8U, 0), CV_BadNumChannels, "channels");
    assert_fails(!cvCreateImage(cvSize(-1, 4), IPL_DEPTH_8U, 1), CV_BadROISize, "");
    assert_fails(!cvCreateImage(cvSize(50000, 50000), IPL_DEPTH_8U, 1), CV_StsNoMem, "2 GiB");
    assert_fails(!cvInitImageHeader(&image, size, IPL_DEPTH_8U, 1, 0, 3), CV_BadAlign, "4 nor 8");
    assert_fails(!cvInitImageHeader(&image, size, IPL_DEPTH_8U, 1, 2, 4), CV_BadOrigin, "origin");
    assert_reports(cvReleaseMat(NULL), CV_StsNullPtr, "NULL");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("headers");
    TCase *tests = add_case(suite, "helpers");
    tcase_add_test(tests, makes_clones_and_releases_matrices);
    tcase_add_test(tests, gives_headers_data_of_their_own_or_of_the_caller);
    tcase_add_test(tests, a_single_row_keeps_its_step);
    tcase_add_test(tests, tells_kinds_of_matrices_apart);
    tcase_add_test(tests, makes_and_clones_images_with_regions);
    tcase_add_test(tests, views_parts_of_an_array);
    tcase_add_test(tests, reshapes);
    tcase_add_test(tests, refuses_bad_headers);
    return suite;
}
