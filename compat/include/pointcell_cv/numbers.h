/* Numbers of any depth and alignment, as doubles. Programs do not call these. */
#ifndef POINTCELL_CV_NUMBERS_H
#define POINTCELL_CV_NUMBERS_H

#include <opencv2/core/types_c.h>

typedef union pcell_cv_number {
    uint16_t u16;
    int16_t s16;
    int32_t s32;
    float f32;
    double f64;
} pcell_cv_number;

CV_INLINE pcell_cv_number pcell_cv_fetch(const uchar *at, size_t bytes)
{
    pcell_cv_number number;
    memcpy(&number, at, bytes);
    return number;
}

CV_INLINE double pcell_cv_load(const uchar *at, int type)
{
    switch (CV_MAT_DEPTH(type)) {
    case CV_8U:
        return *at;
    case CV_8S:
        return (schar)*at;
    case CV_16U:
        return pcell_cv_fetch(at, sizeof(uint16_t)).u16;
    case CV_16S:
        return pcell_cv_fetch(at, sizeof(int16_t)).s16;
    case CV_32S:
        return pcell_cv_fetch(at, sizeof(int32_t)).s32;
    case CV_32F:
        return pcell_cv_fetch(at, sizeof(float)).f32;
    default:
        return pcell_cv_fetch(at, sizeof(double)).f64;
    }
}

/* The nearest integer that a depth holds. NaN gives the lowest. */
CV_INLINE int pcell_cv_saturate(double value, int depth)
{
    static const int lowest[] = {0, INT8_MIN, 0, INT16_MIN, INT32_MIN};
    static const int highest[] = {UINT8_MAX, INT8_MAX, UINT16_MAX, INT16_MAX, INT32_MAX};
    if (value >= highest[depth])
        return highest[depth];
    return value > lowest[depth] ? cvRound(value) : lowest[depth];
}

CV_INLINE void pcell_cv_store(uchar *at, int type, double value)
{
    const int depth = CV_MAT_DEPTH(type);
    if (depth <= CV_8S) {
        *at = (uchar)pcell_cv_saturate(value, depth);
    } else if (depth <= CV_16S) {
        const uint16_t bits = (uint16_t)pcell_cv_saturate(value, depth);
        memcpy(at, &bits, sizeof bits);
    } else if (depth == CV_32S) {
        const int32_t whole = pcell_cv_saturate(value, depth);
        memcpy(at, &whole, sizeof whole);
    } else if (depth == CV_32F) {
        const float narrow = (float)value;
        memcpy(at, &narrow, sizeof narrow);
    } else {
        memcpy(at, &value, sizeof value);
    }
}

/* For a type of up to 4 channels. */
CV_INLINE void pcell_cv_store_scalar(uchar *at, int type, CvScalar value)
{
    for (int channel = 0; channel < CV_MAT_CN(type); channel++)
        pcell_cv_store(at + channel * CV_ELEM_SIZE1(type), type, value.val[channel]);
}

#endif
