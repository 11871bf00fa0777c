/* The types of OpenCV's C API, laid out as in the original. */
#ifndef POINTCELL_CV_TYPES_C_H
#define POINTCELL_CV_TYPES_C_H

#include <pointcell_cv/shapes.h>

/* Programs rely on the original to include these. */
#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
#define CVAPI(type) extern "C" __attribute__((visibility("default"))) type
#define CV_DEFAULT(value) = value
#else
#define CVAPI(type) extern __attribute__((visibility("default"))) type
#define CV_DEFAULT(value)
#endif
#define CV_INLINE static inline
#define CV_CDECL

#define CV_PI 3.1415926535897932384626433832795

#ifndef MIN
#define MIN(a, b) ((a) > (b) ? (b) : (a))
#endif
#ifndef MAX
#define MAX(a, b) ((a) < (b) ? (b) : (a))
#endif

typedef unsigned char uchar;
typedef signed char schar;
typedef unsigned short ushort;
typedef int64_t int64;
typedef uint64_t uint64;

/* ---- Element types: a depth, and a number of channels ---- */

#define CV_8U 0
#define CV_8S 1
#define CV_16U 2
#define CV_16S 3
#define CV_32S 4
#define CV_32F 5
#define CV_64F 6

#define CV_CN_MAX 512
#define CV_CN_SHIFT 3
#define CV_DEPTH_MAX (1 << CV_CN_SHIFT)
#define CV_MAT_DEPTH_MASK (CV_DEPTH_MAX - 1)
#define CV_MAT_CN_MASK ((CV_CN_MAX - 1) << CV_CN_SHIFT)
#define CV_MAT_TYPE_MASK (CV_MAT_CN_MASK | CV_MAT_DEPTH_MASK)

#define CV_MAT_DEPTH(type) (CV_MAT_DEPTH_MASK & (type))
#define CV_MAT_CN(type) (((CV_MAT_CN_MASK & (type)) >> CV_CN_SHIFT) + 1)
#define CV_MAT_TYPE(type) (CV_MAT_TYPE_MASK & (type))
#define CV_MAKETYPE(depth, channels) (CV_MAT_DEPTH(depth) + (-1 + (channels)) * CV_DEPTH_MAX)
#define CV_MAKE_TYPE CV_MAKETYPE

/* The bytes of one channel, from a table with a hexadecimal digit for each depth. */
#define CV_ELEM_SIZE1(type) ((0x28442211 >> CV_MAT_DEPTH(type) * 4) & 15)
#define CV_ELEM_SIZE(type) (CV_MAT_CN(type) * CV_ELEM_SIZE1(type))

#define CV_8UC(channels) CV_MAKETYPE(CV_8U, channels)
#define CV_8UC1 CV_8UC(1)
#define CV_8UC2 CV_8UC(2)
#define CV_8UC3 CV_8UC(3)
#define CV_8UC4 CV_8UC(4)
#define CV_8SC(channels) CV_MAKETYPE(CV_8S, channels)
#define CV_8SC1 CV_8SC(1)
#define CV_8SC2 CV_8SC(2)
#define CV_8SC3 CV_8SC(3)
#define CV_8SC4 CV_8SC(4)
#define CV_16UC(channels) CV_MAKETYPE(CV_16U, channels)
#define CV_16UC1 CV_16UC(1)
#define CV_16UC2 CV_16UC(2)
#define CV_16UC3 CV_16UC(3)
#define CV_16UC4 CV_16UC(4)
#define CV_16SC(channels) CV_MAKETYPE(CV_16S, channels)
#define CV_16SC1 CV_16SC(1)
#define CV_16SC2 CV_16SC(2)
#define CV_16SC3 CV_16SC(3)
#define CV_16SC4 CV_16SC(4)
#define CV_32SC(channels) CV_MAKETYPE(CV_32S, channels)
#define CV_32SC1 CV_32SC(1)
#define CV_32SC2 CV_32SC(2)
#define CV_32SC3 CV_32SC(3)
#define CV_32SC4 CV_32SC(4)
#define CV_32FC(channels) CV_MAKETYPE(CV_32F, channels)
#define CV_32FC1 CV_32FC(1)
#define CV_32FC2 CV_32FC(2)
#define CV_32FC3 CV_32FC(3)
#define CV_32FC4 CV_32FC(4)
#define CV_64FC(channels) CV_MAKETYPE(CV_64F, channels)
#define CV_64FC1 CV_64FC(1)
#define CV_64FC2 CV_64FC(2)
#define CV_64FC3 CV_64FC(3)
#define CV_64FC4 CV_64FC(4)

/* ---- Arrays ---- */

/* A CvMat or an IplImage. */
typedef void CvArr;

typedef struct CvMat {
    int type; /* CV_MAT_MAGIC_VAL, CV_MAT_CONT_FLAG if the rows have no gaps, and the type. */
    int step; /* Bytes from one row to the next. */
    int *refcount;
    int hdr_refcount;
    union {
        uchar *ptr;
        short *s;
        int *i;
        float *fl;
        double *db;
    } data;
    __extension__ union {
        int rows;
        int height;
    };
    __extension__ union {
        int cols;
        int width;
    };
} CvMat;

CV_INLINE int pcell_cv_has_elements(const CvMat *mat)
{
    return mat->rows > 0 && mat->cols > 0 && mat->data.ptr != NULL;
}

#define CV_MAGIC_MASK 0xFFFF0000
#define CV_MAT_MAGIC_VAL 0x42420000
#define CV_MAT_CONT_FLAG 0x4000
#define CV_AUTOSTEP 0x7fffffff
#define CV_AUTO_STEP CV_AUTOSTEP

#define CV_IS_MAT_CONT(type) (CV_MAT_CONT_FLAG & (type))
#define CV_IS_CONT_MAT CV_IS_MAT_CONT
#define CV_IS_MAT_HDR(array)                                                                       \
    ((array) != NULL && (*(const unsigned *)(array)&CV_MAGIC_MASK) == CV_MAT_MAGIC_VAL)
#define CV_IS_MAT(array) (CV_IS_MAT_HDR(array) && pcell_cv_has_elements((const CvMat *)(array)))
#define CV_IS_MASK_ARR(mat) (CV_ELEM_SIZE((mat)->type) == 1)
#define CV_ARE_DEPTHS_EQ(a, b) (CV_MAT_DEPTH((a)->type) == CV_MAT_DEPTH((b)->type))
#define CV_ARE_CNS_EQ(a, b) (CV_MAT_CN((a)->type) == CV_MAT_CN((b)->type))
#define CV_ARE_TYPES_EQ(a, b) (CV_MAT_TYPE((a)->type) == CV_MAT_TYPE((b)->type))
#define CV_ARE_SIZES_EQ(a, b) ((a)->rows == (b)->rows && (a)->cols == (b)->cols)

#define CV_MAT_ELEM_PTR_FAST(mat, row, col, bytes)                                                 \
    ((mat).data.ptr + (ptrdiff_t)(mat).step * (ptrdiff_t)(row) +                                   \
     (ptrdiff_t)(bytes) * (ptrdiff_t)(col))
#define CV_MAT_ELEM_PTR(mat, row, col) CV_MAT_ELEM_PTR_FAST(mat, row, col, CV_ELEM_SIZE((mat).type))
#define CV_MAT_ELEM(mat, element, row, col)                                                        \
    (*(element *)CV_MAT_ELEM_PTR_FAST(mat, row, col, sizeof(element)))

/* An image's depth is its bits, with the sign bit set for signed integers. */
#define IPL_DEPTH_SIGN INT_MIN
#define IPL_DEPTH_8U 8
#define IPL_DEPTH_16U 16
#define IPL_DEPTH_32F 32
#define IPL_DEPTH_64F 64
#define IPL_DEPTH_8S (IPL_DEPTH_SIGN | 8)
#define IPL_DEPTH_16S (IPL_DEPTH_SIGN | 16)
#define IPL_DEPTH_32S (IPL_DEPTH_SIGN | 32)

#define IPL_DATA_ORDER_PIXEL 0
#define IPL_DATA_ORDER_PLANE 1
#define IPL_ORIGIN_TL 0
#define IPL_ORIGIN_BL 1

typedef struct IplROI {
    int coi; /* The channel of interest, from 1; 0 for all. */
    int xOffset;
    int yOffset;
    int width;
    int height;
} IplROI;

typedef struct IplImage {
    int nSize; /* sizeof(IplImage), which tells it from a CvMat. */
    int ID;
    int nChannels;
    int alphaChannel;
    int depth;
    char colorModel[4];
    char channelSeq[4];
    int dataOrder;
    int origin;
    int align;
    int width;
    int height;
    IplROI *roi; /* NULL for the whole image. */
    struct IplImage *maskROI;
    void *imageId;
    struct IplTileInfo *tileInfo;
    int imageSize;
    char *imageData;
    int widthStep;
    int BorderMode[4];
    int BorderConst[4];
    char *imageDataOrigin;
} IplImage;

#define CV_IS_IMAGE_HDR(array) ((array) != NULL && *(const int *)(array) == (int)sizeof(IplImage))
#define CV_IS_IMAGE(array)                                                                         \
    (CV_IS_IMAGE_HDR(array) && ((const IplImage *)(array))->imageData != NULL)
#define CV_IMAGE_ELEM(image, element, row, col)                                                    \
    (((element *)((image)->imageData + (ptrdiff_t)(image)->widthStep * (ptrdiff_t)(row)))[col])

/* A header over the caller's packed rows. */
CV_INLINE CvMat cvMat(int rows, int cols, int type, void *data CV_DEFAULT(NULL))
{
    CvMat mat;
    memset(&mat, 0, sizeof mat);
    mat.type = CV_MAT_MAGIC_VAL | CV_MAT_CONT_FLAG | CV_MAT_TYPE(type);
    mat.step = (int)((unsigned)cols * (unsigned)CV_ELEM_SIZE(type));
    mat.data.ptr = (uchar *)data;
    mat.rows = rows;
    mat.cols = cols;
    return mat;
}

/* ---- Small values ---- */

typedef struct CvScalar {
    double val[4];
} CvScalar;

CV_INLINE CvScalar cvScalar(double first, double second CV_DEFAULT(0), double third CV_DEFAULT(0),
                            double fourth CV_DEFAULT(0))
{
    const CvScalar scalar = {{first, second, third, fourth}};
    return scalar;
}

CV_INLINE CvScalar cvRealScalar(double first)
{
    return cvScalar(first, 0, 0, 0);
}

CV_INLINE CvScalar cvScalarAll(double value)
{
    return cvScalar(value, value, value, value);
}

/* ---- The random generator: multiply with carry ---- */

typedef uint64 CvRNG;

#define CV_RNG_COEFF 4164903690U

CV_INLINE CvRNG cvRNG(int64 seed CV_DEFAULT(-1))
{
    return (CvRNG)(seed ? seed : -1);
}

CV_INLINE unsigned cvRandInt(CvRNG *rng)
{
    *rng = (*rng & UINT32_MAX) * CV_RNG_COEFF + (*rng >> 32);
    return (unsigned)*rng;
}

/* From 0 up to, but not including, 1. */
CV_INLINE double cvRandReal(CvRNG *rng)
{
    return cvRandInt(rng) / 4294967296.0;
}

#endif
