/* Headers for an array or a part of it, which share its data. Each call returns the header, or NULL
 * if it fails. Of an image, they see the region of interest. */
#ifndef POINTCELL_CV_VIEWS_H
#define POINTCELL_CV_VIEWS_H

#include <pointcell_cv/checks.h>

CV_INLINE CvSize cvGetSize(const CvArr *array)
{
    pcell_cv_view view;
    return pcell_cv_take_header(array, &view, __func__) ? cvSize(view.mat.cols, view.mat.rows)
                                                        : cvSize(0, 0);
}

/* Gives -1 if it fails. */
CV_INLINE int cvGetElemType(const CvArr *array)
{
    pcell_cv_view view;
    return pcell_cv_take_header(array, &view, __func__) ? CV_MAT_TYPE(view.mat.type) : -1;
}

/* A matrix is returned itself, and `header` is left alone. */
CV_INLINE CvMat *cvGetMat(const CvArr *array, CvMat *header, int *coi CV_DEFAULT(NULL),
                          int allows_more_dimensions CV_DEFAULT(0))
{
    pcell_cv_view view;
    (void)allows_more_dimensions;
    if (!pcell_cv_check_given(header, __func__) || !pcell_cv_take(array, &view, __func__))
        return NULL;
    if (coi)
        *coi = view.coi;
    if (CV_IS_MAT_HDR(array))
        return (CvMat *)array;
    *header = view.mat;
    return header;
}

/* Every `row_gap`-th row of a rectangle. */
CV_INLINE CvMat *pcell_cv_part(const CvMat *whole, CvMat *header, CvRect rect, int row_gap,
                               const char *function)
{
    const int is_inside = pcell_cv_is_inside(rect.x, rect.width, whole->cols) &&
                          pcell_cv_is_inside(rect.y, rect.height, whole->rows);
    if (!pcell_cv_check(is_inside && row_gap > 0, CV_StsOutOfRange,
                        "the part is not inside the array", function))
        return NULL;
    const int rows = rect.height / row_gap + (rect.height % row_gap != 0);
    const int64 step = rows > 1 ? (int64)whole->step * row_gap : 0;
    if (!pcell_cv_check(step < CV_AUTOSTEP, CV_BadStep, "the rows are too far apart", function))
        return NULL;
    const CvMat part =
        cvMat(rows, rect.width, whole->type, CV_MAT_ELEM_PTR(*whole, rect.y, rect.x));
    return pcell_cv_describe(header, part, (int)step, function) ? header : NULL;
}

CV_INLINE CvMat *cvGetSubRect(const CvArr *array, CvMat *header, CvRect rect)
{
    pcell_cv_view view;
    if (!pcell_cv_take(array, &view, __func__))
        return NULL;
    return pcell_cv_part(&view.mat, header, rect, 1, __func__);
}
#define cvGetSubArr cvGetSubRect

/* The length from `first` up to `end`, or -1 if that is no range. */
CV_INLINE int pcell_cv_length(int first, int end)
{
    return first >= 0 && first <= end ? end - first : -1;
}

/* From `first` up to, but not including, `end`. */
CV_INLINE CvMat *cvGetRows(const CvArr *array, CvMat *header, int first, int end,
                           int row_gap CV_DEFAULT(1))
{
    pcell_cv_view view;
    if (!pcell_cv_take(array, &view, __func__))
        return NULL;
    const CvRect rows = cvRect(0, first, view.mat.cols, pcell_cv_length(first, end));
    return pcell_cv_part(&view.mat, header, rows, row_gap, __func__);
}

CV_INLINE CvMat *cvGetCols(const CvArr *array, CvMat *header, int first, int end)
{
    pcell_cv_view view;
    if (!pcell_cv_take(array, &view, __func__))
        return NULL;
    const CvRect cols = cvRect(first, 0, pcell_cv_length(first, end), view.mat.rows);
    return pcell_cv_part(&view.mat, header, cols, 1, __func__);
}

CV_INLINE CvMat *cvGetRow(const CvArr *array, CvMat *header, int row)
{
    return cvGetRows(array, header, row, row < INT_MAX ? row + 1 : -1, 1);
}

CV_INLINE CvMat *cvGetCol(const CvArr *array, CvMat *header, int col)
{
    return cvGetCols(array, header, col, col < INT_MAX ? col + 1 : -1);
}

/* The same numbers with other channels or rows; 0 keeps either. But where a row does not divide
 * into the new elements, 0 rows gives each its own. `header` may be the array itself. */
CV_INLINE CvMat *cvReshape(const CvArr *array, CvMat *header, int channels, int rows CV_DEFAULT(0))
{
    pcell_cv_view view;
    if (!pcell_cv_take(array, &view, __func__) ||
        !PCELL_CV_CHECK(view.coi == 0, CV_BadCOI, "the image has a channel of interest") ||
        !PCELL_CV_CHECK(channels >= 0 && channels <= CV_CN_MAX, CV_BadNumChannels,
                        "the channels are not from 0 to 512"))
        return NULL;
    const CvMat old = view.mat;
    const int new_channels = channels ? channels : CV_MAT_CN(old.type);
    const int64 old_row_numbers = (int64)old.cols * CV_MAT_CN(old.type);
    const int64 numbers = old_row_numbers * old.rows;
    const int64 natural_rows = old_row_numbers % new_channels ? numbers / new_channels : old.rows;
    const int64 new_rows = rows ? rows : natural_rows;
    const int64 new_cols = (new_rows > 0 ? numbers / new_rows : old_row_numbers) / new_channels;
    const int keeps_rows = new_rows == old.rows;
    if (!PCELL_CV_CHECK(keeps_rows || CV_IS_MAT_CONT(old.type), CV_BadStep,
                        "the rows have gaps, so their number cannot change") ||
        !PCELL_CV_CHECK(new_rows * new_cols * new_channels == numbers &&
                            MAX(new_rows, new_cols) <= INT_MAX,
                        CV_StsBadArg, "the numbers do not divide into that shape"))
        return NULL;
    const CvMat shape =
        cvMat((int)new_rows, (int)new_cols, CV_MAKETYPE(old.type, new_channels), old.data.ptr);
    if (!pcell_cv_describe(header, shape, keeps_rows ? old.step : CV_AUTOSTEP, __func__))
        return NULL;
    if (header == array) {
        header->refcount = old.refcount;
        header->hdr_refcount = old.hdr_refcount;
    }
    return header;
}

#endif
