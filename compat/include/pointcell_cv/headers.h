/* Reading a CvArr's header. The library and the inline helpers share this; programs do not call it.
 */
#ifndef POINTCELL_CV_HEADERS_H
#define POINTCELL_CV_HEADERS_H

#include <pointcell_cv/errors.h>

/* What is wrong with a header, in words that follow the array's name. */
typedef struct pcell_cv_fault {
    int status; /* CV_StsOk if nothing is. */
    const char *words;
} pcell_cv_fault;

CV_INLINE pcell_cv_fault pcell_cv_fault_of(int status, const char *words)
{
    const pcell_cv_fault fault = {status, words};
    return fault;
}

CV_INLINE int cvIplDepth(int type)
{
    const int depth = CV_MAT_DEPTH(type);
    const int is_signed = depth == CV_8S || depth == CV_16S || depth == CV_32S;
    return CV_ELEM_SIZE1(depth) * CHAR_BIT | (is_signed ? IPL_DEPTH_SIGN : 0);
}

/* The CV_ depth for an IPL_DEPTH_, or -1. */
CV_INLINE int pcell_cv_depth_of(int image_depth)
{
    int depth = CV_64F;
    while (depth >= 0 && cvIplDepth(depth) != image_depth)
        depth--;
    return depth;
}

CV_INLINE int pcell_cv_is_inside(int first, int length, int whole)
{
    return first >= 0 && length >= 0 && (int64)first + length <= whole;
}

CV_INLINE pcell_cv_fault pcell_cv_read_image(const IplImage *image, CvMat *mat, int *coi)
{
    const IplROI whole = {0, 0, 0, image->width, image->height};
    const IplROI roi = image->roi ? *image->roi : whole;
    const int depth = pcell_cv_depth_of(image->depth);
    if (depth < 0)
        return pcell_cv_fault_of(CV_BadDepth, "has no known depth");
    if (image->nChannels < 1 || image->nChannels > CV_CN_MAX)
        return pcell_cv_fault_of(CV_BadNumChannels, "does not have from 1 to 512 channels");
    if (image->dataOrder != IPL_DATA_ORDER_PIXEL && image->nChannels > 1)
        return pcell_cv_fault_of(CV_StsUnsupportedFormat, "keeps its channels in planes");
    if (roi.coi < 0 || roi.coi > image->nChannels)
        return pcell_cv_fault_of(CV_BadCOI, "does not have its channel of interest");
    if (!pcell_cv_is_inside(roi.xOffset, roi.width, image->width) ||
        !pcell_cv_is_inside(roi.yOffset, roi.height, image->height))
        return pcell_cv_fault_of(CV_BadROISize, "does not hold its region of interest");

    *mat = cvMat(roi.height, roi.width, CV_MAKETYPE(depth, image->nChannels), image->imageData);
    mat->step = image->widthStep;
    if (mat->data.ptr)
        mat->data.ptr = CV_MAT_ELEM_PTR(*mat, roi.yOffset, roi.xOffset);
    *coi = roi.coi;
    return pcell_cv_fault_of(CV_StsOk, "");
}

/* Checks the size and the step, and makes the step and the flag agree with the layout. */
CV_INLINE pcell_cv_fault pcell_cv_settle_layout(CvMat *mat)
{
    const int64 row_bytes = (int64)mat->cols * CV_ELEM_SIZE(mat->type);
    if (CV_MAT_DEPTH(mat->type) > CV_64F)
        return pcell_cv_fault_of(CV_StsUnsupportedFormat, "holds 16-bit floats");
    if (mat->rows < 0 || mat->cols < 0 || row_bytes > INT_MAX)
        return pcell_cv_fault_of(CV_StsBadSize, "has a negative size, or rows of over 2 GiB");
    if (mat->step == 0 || mat->rows <= 1)
        mat->step = (int)row_bytes;
    if (mat->step < row_bytes)
        return pcell_cv_fault_of(CV_BadStep, "has a step that is shorter than a row");
    mat->type &= ~CV_MAT_CONT_FLAG;
    mat->type |= mat->step == row_bytes ? CV_MAT_CONT_FLAG : 0;
    return pcell_cv_fault_of(CV_StsOk, "");
}

/* Describes a matrix, or an image's region of interest, as a matrix. Its data may be NULL. */
CV_INLINE pcell_cv_fault pcell_cv_read_header(const CvArr *array, CvMat *mat, int *coi)
{
    pcell_cv_fault fault = pcell_cv_fault_of(CV_StsOk, "");
    *coi = 0;
    if (!array)
        return pcell_cv_fault_of(CV_StsNullPtr, "is NULL");
    if (CV_IS_MAT_HDR(array))
        *mat = *(const CvMat *)array;
    else if (CV_IS_IMAGE_HDR(array))
        fault = pcell_cv_read_image((const IplImage *)array, mat, coi);
    else
        return pcell_cv_fault_of(CV_StsUnsupportedFormat, "is neither a CvMat nor an IplImage");
    return fault.status == CV_StsOk ? pcell_cv_settle_layout(mat) : fault;
}

#endif
