/* How the inline helpers check their arguments. Programs do not call these. A check returns whether
 * all is well, and otherwise reports a failure of `function`. */
#ifndef POINTCELL_CV_CHECKS_H
#define POINTCELL_CV_CHECKS_H

#include <pointcell_cv/headers.h>

#include <stdio.h>

CV_INLINE void pcell_cv_report(int status, const char *cause, const char *function)
{
    cvError(status, function, cause, "pointcell_cv/helpers.h", 0);
}

CV_INLINE int pcell_cv_check(int holds, int status, const char *cause, const char *function)
{
    if (!holds)
        pcell_cv_report(status, cause, function);
    return holds;
}

#define PCELL_CV_CHECK(holds, status, cause) pcell_cv_check(holds, status, cause, __func__)

CV_INLINE int pcell_cv_check_given(const void *header, const char *function)
{
    return pcell_cv_check(header != NULL, CV_StsNullPtr, "the header is NULL", function);
}

CV_INLINE int pcell_cv_check_fault(pcell_cv_fault fault, const char *function)
{
    char cause[128];
    if (fault.status == CV_StsOk)
        return 1;
    snprintf(cause, sizeof cause, "the array %s", fault.words);
    pcell_cv_report(fault.status, cause, function);
    return 0;
}

/* Hides what an array points to. Otherwise the compiler, once it has inlined a helper, would warn
 * of a CvMat in the branch for images, and take the two types' first members to be unrelated. */
CV_INLINE CvArr *pcell_cv_opaque(const CvArr *array)
{
    CvArr *opaque = (CvArr *)array;
    __asm__("" : "+r"(opaque) : : "memory");
    return opaque;
}

/* An array as a matrix, and an image's channel of interest. */
typedef struct pcell_cv_view {
    CvMat mat;
    int coi;
} pcell_cv_view;

CV_INLINE int pcell_cv_take_header(const CvArr *array, pcell_cv_view *view, const char *function)
{
    view->mat = cvMat(0, 0, CV_8UC1, NULL);
    const pcell_cv_fault fault =
        pcell_cv_read_header(pcell_cv_opaque(array), &view->mat, &view->coi);
    return pcell_cv_check_fault(fault, function);
}

/* The same, for an array that must have data. */
CV_INLINE int pcell_cv_take(const CvArr *array, pcell_cv_view *view, const char *function)
{
    return pcell_cv_take_header(array, view, function) &&
           pcell_cv_check(view->mat.data.ptr != NULL, CV_StsNullPtr, "the array has no data",
                          function);
}

/* Makes `header` describe memory that it does not own. A step of 0 or CV_AUTOSTEP is packed. */
CV_INLINE int pcell_cv_describe(CvMat *header, CvMat layout, int step, const char *function)
{
    layout.step = step == CV_AUTOSTEP ? 0 : step;
    if (!pcell_cv_check_given(header, function) ||
        !pcell_cv_check_fault(pcell_cv_settle_layout(&layout), function))
        return 0;
    *header = layout;
    return 1;
}

#endif
