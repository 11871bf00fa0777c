/* Making and releasing images, and choosing their region and channel of interest. A call that makes
 * one gives NULL if it fails. */
#ifndef POINTCELL_CV_IMAGES_H
#define POINTCELL_CV_IMAGES_H

#include <pointcell_cv/memory.h>

#define IPL_ALIGN_4BYTES 4
#define IPL_ALIGN_8BYTES 8
#define CV_DEFAULT_IMAGE_ROW_ALIGN IPL_ALIGN_4BYTES

CV_INLINE int pcell_cv_check_image(const IplImage *image, const char *function)
{
    return pcell_cv_check_given(image, function) &&
           pcell_cv_check(CV_IS_IMAGE_HDR(image), CV_StsBadArg, "this is not an image", function);
}

CV_INLINE void pcell_cv_name_channels(IplImage *image)
{
    static const char models[][5] = {"GRAY", "", "RGB", "RGB"};
    static const char sequences[][5] = {"GRAY", "", "BGR", "BGRA"};
    if (image->nChannels > 4)
        return;
    memcpy(image->colorModel, models[image->nChannels - 1], sizeof image->colorModel);
    memcpy(image->channelSeq, sequences[image->nChannels - 1], sizeof image->channelSeq);
}

/* Each row is padded to a multiple of `align` bytes. */
CV_INLINE IplImage *cvInitImageHeader(IplImage *image, CvSize size, int depth, int channels,
                                      int origin CV_DEFAULT(IPL_ORIGIN_TL),
                                      int align CV_DEFAULT(CV_DEFAULT_IMAGE_ROW_ALIGN))
{
    pcell_cv_view view;
    if (!pcell_cv_check_given(image, __func__) ||
        !PCELL_CV_CHECK(origin == IPL_ORIGIN_TL || origin == IPL_ORIGIN_BL, CV_BadOrigin,
                        "the origin is neither at the top nor at the bottom") ||
        !PCELL_CV_CHECK(align == IPL_ALIGN_4BYTES || align == IPL_ALIGN_8BYTES, CV_BadAlign,
                        "the alignment is neither 4 nor 8"))
        return NULL;
    memset(image, 0, sizeof *image);
    image->nSize = (int)sizeof *image;
    image->nChannels = channels;
    image->depth = depth;
    image->origin = origin;
    image->align = align;
    image->width = size.width;
    image->height = size.height;
    if (!pcell_cv_take_header(image, &view, __func__))
        return NULL;
    pcell_cv_name_channels(image);
    const int64 padded_step = ((int64)view.mat.step + align - 1) / align * align;
    return pcell_cv_set_image_step(image, padded_step, __func__) ? image : NULL;
}

CV_INLINE IplImage *cvCreateImageHeader(CvSize size, int depth, int channels)
{
    IplImage header;
    if (!cvInitImageHeader(&header, size, depth, channels, IPL_ORIGIN_TL,
                           CV_DEFAULT_IMAGE_ROW_ALIGN))
        return NULL;
    return (IplImage *)pcell_cv_duplicate(&header, sizeof header);
}

CV_INLINE void cvReleaseImageHeader(IplImage **image)
{
    if (!pcell_cv_check_given(image, __func__) || !*image ||
        !pcell_cv_check_image(*image, __func__))
        return;
    cvFree(&(*image)->roi);
    cvFree(image);
}

CV_INLINE void cvReleaseImage(IplImage **image)
{
    if (image && CV_IS_IMAGE_HDR(*image))
        cvReleaseData(*image);
    cvReleaseImageHeader(image);
}

/* Its pixels are not cleared. */
CV_INLINE IplImage *cvCreateImage(CvSize size, int depth, int channels)
{
    IplImage *image = cvCreateImageHeader(size, depth, channels);
    if (!image)
        return NULL;
    cvCreateData(image);
    if (!image->imageData)
        cvFree(&image);
    return image;
}

/* Copies all the pixels, and the region and channel of interest. */
CV_INLINE IplImage *cvCloneImage(const IplImage *image)
{
    if (!pcell_cv_check_image(image, __func__))
        return NULL;
    IplImage *clone = (IplImage *)pcell_cv_duplicate(image, sizeof *image);
    if (!clone)
        return NULL;
    if (image->roi)
        clone->roi = (IplROI *)pcell_cv_duplicate(image->roi, sizeof *image->roi);
    if (image->imageData)
        clone->imageData = (char *)pcell_cv_duplicate(image->imageData, (size_t)image->imageSize);
    clone->imageDataOrigin = clone->imageData;
    if ((image->roi && !clone->roi) || (image->imageData && !clone->imageData))
        cvReleaseImage(&clone);
    return clone;
}

/* The image's region of interest, which is made, to cover all of it, if there is none. */
CV_INLINE IplROI *pcell_cv_ensure_roi(IplImage *image)
{
    const IplROI whole = {0, 0, 0, image->width, image->height};
    if (!image->roi)
        image->roi = (IplROI *)pcell_cv_duplicate(&whole, sizeof whole);
    return image->roi;
}

/* The rectangle is clipped to the image. */
CV_INLINE void cvSetImageROI(IplImage *image, CvRect rect)
{
    if (!pcell_cv_check_image(image, __func__))
        return;
    const int left = MAX(rect.x, 0);
    const int top = MAX(rect.y, 0);
    const int64 right = MIN((int64)rect.x + rect.width, image->width);
    const int64 bottom = MIN((int64)rect.y + rect.height, image->height);
    if (!PCELL_CV_CHECK(left <= right && top <= bottom, CV_BadROISize,
                        "the rectangle is outside the image, or has a negative size") ||
        !pcell_cv_ensure_roi(image))
        return;
    image->roi->xOffset = left;
    image->roi->yOffset = top;
    image->roi->width = (int)right - left;
    image->roi->height = (int)bottom - top;
}

CV_INLINE CvRect cvGetImageROI(const IplImage *image)
{
    if (!pcell_cv_check_image(image, __func__))
        return cvRect(0, 0, 0, 0);
    const IplROI *roi = image->roi;
    return roi ? cvRect(roi->xOffset, roi->yOffset, roi->width, roi->height)
               : cvRect(0, 0, image->width, image->height);
}

/* It forgets the channel of interest too. */
CV_INLINE void cvResetImageROI(IplImage *image)
{
    if (pcell_cv_check_image(image, __func__))
        cvFree(&image->roi);
}

/* Channels count from 1, and 0 stands for all. */
CV_INLINE void cvSetImageCOI(IplImage *image, int coi)
{
    if (!pcell_cv_check_image(image, __func__) ||
        !PCELL_CV_CHECK(coi >= 0 && coi <= image->nChannels, CV_BadCOI, "there is no such channel"))
        return;
    if (image->roi || (coi != 0 && pcell_cv_ensure_roi(image)))
        image->roi->coi = coi;
}

CV_INLINE int cvGetImageCOI(const IplImage *image)
{
    return pcell_cv_check_image(image, __func__) && image->roi ? image->roi->coi : 0;
}

#endif
