/* Filling and copying arrays, on the calling thread. A mask has one byte for each element, and
 * leaves out those where it is 0. */
#ifndef POINTCELL_CV_FILLS_H
#define POINTCELL_CV_FILLS_H

#include <pointcell_cv/elements.h>

CV_INLINE int pcell_cv_take_all_channels(const CvArr *array, CvMat *mat, const char *function)
{
    pcell_cv_view view;
    if (!pcell_cv_take(array, &view, function))
        return 0;
    *mat = view.mat;
    return pcell_cv_check(view.coi == 0, CV_BadCOI, "the image has a channel of interest",
                          function);
}

CV_INLINE int pcell_cv_check_sizes(const CvMat *first, const CvMat *second, const char *function)
{
    return pcell_cv_check(CV_ARE_SIZES_EQ(first, second), CV_StsUnmatchedSizes,
                          "the arrays differ in size", function);
}

/* No mask gives a matrix with no data. */
CV_INLINE int pcell_cv_take_mask(const CvArr *mask, const CvMat *masked, CvMat *mat,
                                 const char *function)
{
    *mat = cvMat(0, 0, CV_8UC1, NULL);
    return !mask || (pcell_cv_take_all_channels(mask, mat, function) &&
                     pcell_cv_check(CV_IS_MASK_ARR(mat), CV_StsBadMask,
                                    "the mask's elements are not single bytes", function) &&
                     pcell_cv_check_sizes(mat, masked, function));
}

CV_INLINE int pcell_cv_is_chosen(const CvMat *mask, int row, int col)
{
    return !mask->data.ptr || CV_MAT_ELEM(*mask, uchar, row, col) != 0;
}

CV_INLINE size_t pcell_cv_row_bytes(const CvMat *mat)
{
    return (size_t)mat->cols * (size_t)CV_ELEM_SIZE(mat->type);
}

CV_INLINE void cvSetZero(CvArr *array)
{
    CvMat mat;
    if (!pcell_cv_take_all_channels(array, &mat, __func__))
        return;
    for (int row = 0; row < mat.rows; row++)
        memset(CV_MAT_ELEM_PTR(mat, row, 0), 0, pcell_cv_row_bytes(&mat));
}
#define cvZero cvSetZero

CV_INLINE void cvSet(CvArr *array, CvScalar value, const CvArr *mask CV_DEFAULT(NULL))
{
    CvMat mat;
    CvMat chosen;
    uchar element[sizeof value];
    if (!pcell_cv_take_all_channels(array, &mat, __func__) ||
        !pcell_cv_check_channels(mat.type, 4, __func__) ||
        !pcell_cv_take_mask(mask, &mat, &chosen, __func__))
        return;
    pcell_cv_store_scalar(element, mat.type, value);
    for (int row = 0; row < mat.rows; row++)
        for (int col = 0; col < mat.cols; col++)
            if (pcell_cv_is_chosen(&chosen, row, col))
                memcpy(CV_MAT_ELEM_PTR(mat, row, col), element, (size_t)CV_ELEM_SIZE(mat.type));
}

CV_INLINE void cvSetIdentity(CvArr *array, CvScalar diagonal CV_DEFAULT(cvRealScalar(1)))
{
    CvMat mat;
    if (!pcell_cv_take_all_channels(array, &mat, __func__) ||
        !pcell_cv_check_channels(mat.type, 4, __func__))
        return;
    cvSetZero(&mat);
    for (int i = 0; i < MIN(mat.rows, mat.cols); i++)
        pcell_cv_store_scalar(CV_MAT_ELEM_PTR(mat, i, i), mat.type, diagonal);
}

/* The type of an element's channel of interest, or of all of it. */
CV_INLINE int pcell_cv_type_of_interest(const pcell_cv_view *view)
{
    return view->coi ? CV_MAT_DEPTH(view->mat.type) : CV_MAT_TYPE(view->mat.type);
}

CV_INLINE uchar *pcell_cv_place_of_interest(const pcell_cv_view *view, int row, int col)
{
    const int channel = view->coi ? view->coi - 1 : 0;
    return CV_MAT_ELEM_PTR(view->mat, row, col) + channel * CV_ELEM_SIZE1(view->mat.type);
}

/* An image with a channel of interest counts as that channel alone. */
CV_INLINE void cvCopy(const CvArr *source, CvArr *destination, const CvArr *mask CV_DEFAULT(NULL))
{
    pcell_cv_view from;
    pcell_cv_view to;
    CvMat chosen;
    if (!pcell_cv_take(source, &from, __func__) || !pcell_cv_take(destination, &to, __func__) ||
        !pcell_cv_check_sizes(&from.mat, &to.mat, __func__) ||
        !pcell_cv_take_mask(mask, &to.mat, &chosen, __func__))
        return;
    const int type = pcell_cv_type_of_interest(&to);
    if (!PCELL_CV_CHECK(pcell_cv_type_of_interest(&from) == type, CV_StsUnmatchedFormats,
                        "the arrays differ in type"))
        return;
    const int run = mask || from.coi || to.coi ? 1 : to.mat.cols;
    const size_t run_bytes = (size_t)run * (size_t)CV_ELEM_SIZE(type);
    for (int row = 0; row < to.mat.rows; row++)
        for (int col = 0; col < to.mat.cols; col += run)
            if (pcell_cv_is_chosen(&chosen, row, col))
                memmove(pcell_cv_place_of_interest(&to, row, col),
                        pcell_cv_place_of_interest(&from, row, col), run_bytes);
}

/* Copies to any depth, multiplying by `scale` and then adding `shift`. */
CV_INLINE void cvConvertScale(const CvArr *source, CvArr *destination, double scale CV_DEFAULT(1),
                              double shift CV_DEFAULT(0))
{
    CvMat from;
    CvMat to;
    if (!pcell_cv_take_all_channels(source, &from, __func__) ||
        !pcell_cv_take_all_channels(destination, &to, __func__) ||
        !pcell_cv_check_sizes(&from, &to, __func__) ||
        !PCELL_CV_CHECK(CV_MAT_CN(from.type) == CV_MAT_CN(to.type), CV_StsUnmatchedFormats,
                        "the arrays differ in channels"))
        return;
    const int is_plain = scale == 1 && shift == 0; /* Adding 0 would lose the sign of -0. */
    for (int row = 0; row < to.rows; row++) {
        for (int i = 0; i < to.cols * CV_MAT_CN(to.type); i++) {
            const uchar *input = CV_MAT_ELEM_PTR_FAST(from, row, i, CV_ELEM_SIZE1(from.type));
            uchar *output = CV_MAT_ELEM_PTR_FAST(to, row, i, CV_ELEM_SIZE1(to.type));
            const double value = pcell_cv_load(input, from.type);
            pcell_cv_store(output, to.type, is_plain ? value : value * scale + shift);
        }
    }
}
#define cvScale cvConvertScale
#define cvCvtScale cvConvertScale
#define cvConvert(source, destination) cvConvertScale(source, destination, 1, 0)

#endif
