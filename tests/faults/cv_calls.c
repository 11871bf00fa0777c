#include "tests/faults/calls.h"

#include <cvcuda/OpPairwiseMatcher.h>
#include <opencv/cv.h>

static CvMat rows_of(pcell_points points)
{
    return cvMat((int)points.count, 3, CV_64FC1, (void *)points.data);
}

/* Takes the thread's status, as one of the library's. */
static pcell_status outcome(struct call *call, const void *answer, size_t bytes)
{
    const int status = cvGetErrStatus();
    cvSetErrStatus(CV_StsOk);
    if (status != CV_StsOk)
        return FAIL(status == CV_StsNoMem ? PCELL_ERROR_MEMORY : PCELL_ERROR_ARGUMENT, "%s",
                    cvErrorStr(status));
    note_answer(call, answer, bytes);
    return PCELL_OK;
}

static pcell_status compute_on_points(struct call *call)
{
    double points[MOST_CALL_POINTS][3] = {{0}};
    double square[3][3] = {{0}};
    double middle[3] = {0};
    CvMat cloud = cvMat((int)call->source.count, 1, CV_64FC3, points);
    CvMat covariance = cvMat(3, 3, CV_64FC1, square);
    CvMat mean = cvMat(1, 3, CV_64FC1, middle);
    CvRNG random = cvRNG(1);
    cvRandArr(&random, &cloud, CV_RAND_NORMAL, cvScalarAll(0), cvScalarAll(1));
    TRY(outcome(call, points, sizeof points));

    const CvMat rows = rows_of(call->source);
    const CvArr *samples[] = {&rows};
    cvCalcCovarMatrix(samples, 1, &covariance, &mean, CV_COVAR_NORMAL | CV_COVAR_ROWS);
    TRY(outcome(call, square, sizeof square));
    cvTransform(&cloud, &cloud, &covariance, NULL);
    TRY(outcome(call, points, sizeof points));
    const CvScalar sum = cvSum(&cloud);
    return outcome(call, &sum, sizeof sum);
}

static pcell_status register_copies(struct call *call)
{
    double entries[4][4] = {{0}};
    CvMat transform = cvMat(4, 4, CV_64FC1, entries);
    const CvMat source = rows_of(call->source);
    const CvMat target = rows_of(call->target);
    CvMat *copy = cvCloneMat(&source);
    if (copy)
        cvRegisterICP(copy, &target, &transform, CV_ICP_PLANE_TO_PLANE,
                      cvTermCriteria(CV_TERMCRIT_ITER, 2, 0), 0, 0, NULL, NULL);
    cvReleaseMat(&copy);
    return outcome(call, entries, sizeof entries);
}

static pcell_status match_and_search(struct call *call)
{
    int pairs[MOST_CALL_POINTS][2] = {{0}};
    double gaps[MOST_CALL_POINTS][2] = {{0}};
    CvMat set = rows_of(call->source);
    CvMat indices = cvMat(set.rows, 2, CV_32SC1, pairs);
    CvMat distances = cvMat(set.rows, 2, CV_64FC1, gaps);
    cvMatchDescriptors(&set, &set, &indices, NULL, CV_L2, 1, 0, 0);
    TRY(outcome(call, pairs, sizeof pairs));
    CvFeatureTree *tree = cvCreateKDTree(&set);
    if (tree)
        cvFindFeatures(tree, &set, &indices, &distances, 2, 1);
    cvReleaseFeatureTree(tree);
    return outcome(call, gaps, sizeof gaps);
}

static pcell_status find_a_homography(struct call *call)
{
    double entries[3][3] = {{0}};
    CvMat homography = cvMat(3, 3, CV_64FC1, entries);
    const CvMat pixels = cvMat((int)call->source.count, 2, CV_64FC1, (void *)call->source.data);
    cvFindHomography(&pixels, &pixels, &homography, CV_RANSAC, 0.1, NULL);
    return outcome(call, entries, sizeof entries);
}

static NVCVStatus wrap(const void *array, NVCVDataType type, int64_t rows, NVCVTensorHandle *tensor)
{
    /* A row is two numbers of four bytes. */
    NVCVTensorData data = {.dtype = type, .rank = 3, .shape = {1, rows, 2}};
    data.bufferType = NVCV_TENSOR_BUFFER_STRIDED_CUDA;
    data.buffer.strided = (NVCVTensorBufferStrided){{8 * rows, 8, 4}, (void *)array};
    return nvcvTensorWrapDataConstruct(&data, NULL, NULL, tensor);
}

static pcell_status match_tensors(struct call *call)
{
    int32_t pairs[MOST_CALL_POINTS][2] = {{0}};
    const int64_t rows = (int64_t)call->source.count;
    NVCVTensorHandle set = NULL;
    NVCVTensorHandle matches = NULL;
    NVCVOperatorHandle matcher = NULL;
    NVCVStatus status = wrap(call->source.data, NVCV_DATA_TYPE_U32, rows, &set);
    if (status == NVCV_SUCCESS)
        status = wrap(pairs, NVCV_DATA_TYPE_S32, rows, &matches);
    if (status == NVCV_SUCCESS)
        status = cvcudaPairwiseMatcherCreate(&matcher, NVCV_BRUTE_FORCE);
    if (status == NVCV_SUCCESS)
        status = cvcudaPairwiseMatcherSubmit(matcher, NULL, set, set, NULL, NULL, matches, NULL,
                                             NULL, false, 1, NVCV_NORM_HAMMING);
    nvcvOperatorDestroy(matcher);
    nvcvTensorDecRef(set, NULL);
    nvcvTensorDecRef(matches, NULL);
    if (status == NVCV_ERROR_OUT_OF_MEMORY)
        return FAIL(PCELL_ERROR_MEMORY, "out of memory");
    note_answer(call, pairs, sizeof pairs);
    return status == NVCV_SUCCESS ? PCELL_OK
                                  : FAIL(PCELL_ERROR_ARGUMENT, "%s", nvcvStatusGetName(status));
}

const struct call_kind cv_calls[] = {
    {"the cv functions for points", compute_on_points, 0},
    {"cvRegisterICP", register_copies, 0},
    {"cvMatchDescriptors and cvFindFeatures", match_and_search, 0},
    {"cvFindHomography", find_a_homography, 0},
    {"the pairwise matcher", match_tensors, 0},
};
