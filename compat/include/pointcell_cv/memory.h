/* Allocating memory, and giving it to arrays. */
#ifndef POINTCELL_CV_MEMORY_H
#define POINTCELL_CV_MEMORY_H

#include <pointcell_cv/checks.h>

#define CV_MALLOC_ALIGN 64

/* Gives aligned memory for cvFree(), or NULL. What malloc() gave is kept just before it. */
CV_INLINE void *cvAlloc(size_t bytes)
{
    const size_t margin = sizeof(void *) + CV_MALLOC_ALIGN;
    uchar *block = bytes <= PTRDIFF_MAX - margin ? (uchar *)malloc(bytes + margin) : NULL;
    if (!block) {
        pcell_cv_report(CV_StsNoMem, "out of memory", __func__);
        return NULL;
    }
    uchar *aligned = block + margin - ((uintptr_t)block + margin) % CV_MALLOC_ALIGN;
    memcpy(aligned - sizeof block, &block, sizeof block);
    return aligned;
}

CV_INLINE void cvFree_(void *memory)
{
    void *block = NULL;
    if (memory)
        memcpy(&block, (uchar *)memory - sizeof block, sizeof block);
    free(block);
}

/* Takes the address of the pointer, and sets it to NULL. */
#define cvFree(pointer) (cvFree_(*(pointer)), *(pointer) = NULL)

/* A matrix's data follows the count of its owners. */
CV_INLINE void pcell_cv_create_mat_data(CvMat *mat, int step)
{
    mat->refcount = (int *)cvAlloc(CV_MALLOC_ALIGN + (size_t)mat->rows * (size_t)step);
    if (!mat->refcount)
        return;
    *mat->refcount = 1;
    mat->step = step;
    mat->data.ptr = (uchar *)mat->refcount + CV_MALLOC_ALIGN;
}

CV_INLINE void cvCreateData(CvArr *array)
{
    pcell_cv_view view;
    if (!pcell_cv_take_header(array, &view, __func__) ||
        !PCELL_CV_CHECK(!view.mat.data.ptr, CV_StsError, "the array has data already"))
        return;
    if (CV_IS_MAT_HDR(array)) {
        pcell_cv_create_mat_data((CvMat *)array, view.mat.step);
    } else {
        IplImage *image = (IplImage *)pcell_cv_opaque(array);
        image->imageDataOrigin = (char *)cvAlloc((size_t)image->imageSize);
        image->imageData = image->imageDataOrigin;
    }
}

/* Counts one more owner of a matrix's data. Returns the count, or 0 if the data is the caller's. */
CV_INLINE int cvIncRefData(CvArr *array)
{
    int *owners = CV_IS_MAT_HDR(array) ? ((CvMat *)array)->refcount : NULL;
    return owners ? ++*owners : 0;
}

/* Takes a matrix's data from it, and frees it if that was its last owner. */
CV_INLINE void cvDecRefData(CvArr *array)
{
    if (!CV_IS_MAT_HDR(array))
        return;
    CvMat *mat = (CvMat *)array;
    if (mat->refcount && --*mat->refcount == 0)
        cvFree_(mat->refcount);
    mat->refcount = NULL;
    mat->data.ptr = NULL;
}

CV_INLINE void cvReleaseData(CvArr *array)
{
    if (CV_IS_MAT_HDR(array)) {
        cvDecRefData(array);
    } else if (PCELL_CV_CHECK(CV_IS_IMAGE_HDR(array), CV_StsBadArg, "this is not an array")) {
        IplImage *image = (IplImage *)pcell_cv_opaque(array);
        cvFree(&image->imageDataOrigin);
        image->imageData = NULL;
    }
}

CV_INLINE int pcell_cv_set_image_step(IplImage *image, int64 step, const char *function)
{
    const int fits = step <= INT_MAX && step * image->height <= INT_MAX;
    if (!pcell_cv_check(fits, CV_StsNoMem, "an image cannot have over 2 GiB", function))
        return 0;
    image->widthStep = (int)step;
    image->imageSize = image->widthStep * image->height;
    return 1;
}

/* Points an array at the caller's memory. Release such an image with cvReleaseImageHeader(). */
CV_INLINE void cvSetData(CvArr *array, void *data, int step)
{
    pcell_cv_view view;
    CvMat layout;
    if (!pcell_cv_take_header(array, &view, __func__))
        return;
    IplImage *image = CV_IS_MAT_HDR(array) ? NULL : (IplImage *)pcell_cv_opaque(array);
    const CvMat whole = image ? cvMat(image->height, image->width, view.mat.type, data)
                              : cvMat(view.mat.rows, view.mat.cols, view.mat.type, data);
    if (!pcell_cv_describe(&layout, whole, data ? step : CV_AUTOSTEP, __func__))
        return;
    if (!image) {
        cvDecRefData(array);
        layout.hdr_refcount = view.mat.hdr_refcount;
        *(CvMat *)array = layout;
    } else if (pcell_cv_set_image_step(image, layout.step, __func__)) {
        image->imageData = image->imageDataOrigin = (char *)data;
    }
}

/* A copy of a header, from cvAlloc(). */
CV_INLINE void *pcell_cv_duplicate(const void *header, size_t bytes)
{
    void *copy = cvAlloc(bytes);
    if (copy)
        memcpy(copy, header, bytes);
    return copy;
}

#endif
