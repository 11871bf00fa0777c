/* Making and releasing matrices. A call that makes one gives NULL if it fails. */
#ifndef POINTCELL_CV_MATRICES_H
#define POINTCELL_CV_MATRICES_H

#include <pointcell_cv/fills.h>
#include <pointcell_cv/memory.h>

CV_INLINE CvMat *cvInitMatHeader(CvMat *mat, int rows, int cols, int type,
                                 void *data CV_DEFAULT(NULL), int step CV_DEFAULT(CV_AUTOSTEP))
{
    if (!pcell_cv_describe(mat, cvMat(rows, cols, type, data), step, __func__))
        return NULL;
    /* Even a single row keeps its step, since the caller may count more rows later. */
    if (step != CV_AUTOSTEP)
        mat->step = MAX(step, mat->step);
    return mat;
}

CV_INLINE CvMat *cvCreateMatHeader(int rows, int cols, int type)
{
    CvMat header;
    if (!pcell_cv_describe(&header, cvMat(rows, cols, type, NULL), CV_AUTOSTEP, __func__))
        return NULL;
    header.hdr_refcount = 1;
    return (CvMat *)pcell_cv_duplicate(&header, sizeof header);
}

CV_INLINE void cvReleaseMat(CvMat **mat)
{
    if (!pcell_cv_check_given(mat, __func__) || !*mat ||
        !PCELL_CV_CHECK(CV_IS_MAT_HDR(*mat), CV_StsBadFlag, "this is not a CvMat"))
        return;
    cvDecRefData(*mat);
    cvFree(mat);
}

/* Its rows are packed, and not cleared. */
CV_INLINE CvMat *cvCreateMat(int rows, int cols, int type)
{
    CvMat *mat = cvCreateMatHeader(rows, cols, type);
    if (!mat)
        return NULL;
    pcell_cv_create_mat_data(mat, mat->step);
    if (!mat->data.ptr)
        cvFree(&mat);
    return mat;
}

CV_INLINE CvMat *cvCloneMat(const CvMat *mat)
{
    pcell_cv_view view;
    if (!pcell_cv_take_header(mat, &view, __func__))
        return NULL;
    if (!view.mat.data.ptr)
        return cvCreateMatHeader(view.mat.rows, view.mat.cols, view.mat.type);
    CvMat *clone = cvCreateMat(view.mat.rows, view.mat.cols, view.mat.type);
    if (clone)
        cvCopy(&view.mat, clone, NULL);
    return clone;
}

#endif
