/* Reading and writing single elements. One index counts along the rows. Integers are rounded half
 * to even, and saturate. A read that fails gives zeros. */
#ifndef POINTCELL_CV_ELEMENTS_H
#define POINTCELL_CV_ELEMENTS_H

#include <pointcell_cv/checks.h>
#include <pointcell_cv/numbers.h>

typedef struct pcell_cv_element {
    uchar *at; /* NULL after a failure. */
    int type;
    const char *function; /* The call that it was found for. */
} pcell_cv_element;

CV_INLINE pcell_cv_element pcell_cv_element_in(const CvMat *mat, int row, int col,
                                               const char *function)
{
    pcell_cv_element element = {NULL, CV_MAT_TYPE(mat->type), function};
    const int is_inside = row >= 0 && row < mat->rows && col >= 0 && col < mat->cols;
    if (pcell_cv_check(is_inside, CV_StsOutOfRange, "the index is outside the array", function))
        element.at = CV_MAT_ELEM_PTR(*mat, row, col);
    return element;
}

CV_INLINE pcell_cv_element pcell_cv_find_2d(const CvArr *array, int row, int col,
                                            const char *function)
{
    const pcell_cv_element none = {NULL, 0, function};
    pcell_cv_view view;
    if (!pcell_cv_take(array, &view, function))
        return none;
    return pcell_cv_element_in(&view.mat, row, col, function);
}

CV_INLINE pcell_cv_element pcell_cv_find_1d(const CvArr *array, int index, const char *function)
{
    const pcell_cv_element none = {NULL, 0, function};
    pcell_cv_view view;
    if (!pcell_cv_take(array, &view, function))
        return none;
    const int cols = MAX(view.mat.cols, 1);
    return pcell_cv_element_in(&view.mat, index / cols, index % cols, function);
}

CV_INLINE int pcell_cv_check_channels(int type, int most, const char *function)
{
    return pcell_cv_check(CV_MAT_CN(type) <= most, CV_BadNumChannels,
                          "the array has too many channels for this call", function);
}

CV_INLINE uchar *pcell_cv_address(pcell_cv_element element, int *type)
{
    if (element.at && type)
        *type = element.type;
    return element.at;
}

CV_INLINE CvScalar pcell_cv_get(pcell_cv_element element, int most_channels)
{
    CvScalar value = cvScalarAll(0);
    if (!element.at || !pcell_cv_check_channels(element.type, most_channels, element.function))
        return value;
    for (int channel = 0; channel < CV_MAT_CN(element.type); channel++)
        value.val[channel] =
            pcell_cv_load(element.at + channel * CV_ELEM_SIZE1(element.type), element.type);
    return value;
}

CV_INLINE void pcell_cv_set(pcell_cv_element element, int most_channels, CvScalar value)
{
    if (element.at && pcell_cv_check_channels(element.type, most_channels, element.function))
        pcell_cv_store_scalar(element.at, element.type, value);
}

/* ---- Addresses ---- */

CV_INLINE uchar *cvPtr1D(const CvArr *array, int index, int *type CV_DEFAULT(NULL))
{
    return pcell_cv_address(pcell_cv_find_1d(array, index, __func__), type);
}

CV_INLINE uchar *cvPtr2D(const CvArr *array, int row, int col, int *type CV_DEFAULT(NULL))
{
    return pcell_cv_address(pcell_cv_find_2d(array, row, col, __func__), type);
}

/* ---- Elements of up to 4 channels ---- */

CV_INLINE CvScalar cvGet1D(const CvArr *array, int index)
{
    return pcell_cv_get(pcell_cv_find_1d(array, index, __func__), 4);
}

CV_INLINE CvScalar cvGet2D(const CvArr *array, int row, int col)
{
    return pcell_cv_get(pcell_cv_find_2d(array, row, col, __func__), 4);
}

CV_INLINE void cvSet1D(CvArr *array, int index, CvScalar value)
{
    pcell_cv_set(pcell_cv_find_1d(array, index, __func__), 4, value);
}

CV_INLINE void cvSet2D(CvArr *array, int row, int col, CvScalar value)
{
    pcell_cv_set(pcell_cv_find_2d(array, row, col, __func__), 4, value);
}

/* ---- Elements of one channel ---- */

CV_INLINE double cvGetReal1D(const CvArr *array, int index)
{
    return pcell_cv_get(pcell_cv_find_1d(array, index, __func__), 1).val[0];
}

CV_INLINE double cvGetReal2D(const CvArr *array, int row, int col)
{
    return pcell_cv_get(pcell_cv_find_2d(array, row, col, __func__), 1).val[0];
}

CV_INLINE void cvSetReal1D(CvArr *array, int index, double value)
{
    pcell_cv_set(pcell_cv_find_1d(array, index, __func__), 1, cvRealScalar(value));
}

CV_INLINE void cvSetReal2D(CvArr *array, int row, int col, double value)
{
    pcell_cv_set(pcell_cv_find_2d(array, row, col, __func__), 1, cvRealScalar(value));
}

/* These two are for inner loops: they check the indices, but trust the header. */
CV_INLINE double cvmGet(const CvMat *mat, int row, int col)
{
    return pcell_cv_get(pcell_cv_element_in(mat, row, col, __func__), 1).val[0];
}

CV_INLINE void cvmSet(CvMat *mat, int row, int col, double value)
{
    pcell_cv_set(pcell_cv_element_in(mat, row, col, __func__), 1, cvRealScalar(value));
}

#endif
