/* Points, sizes, rectangles and stopping criteria, and the rounding that they need. */
#ifndef POINTCELL_CV_SHAPES_H
#define POINTCELL_CV_SHAPES_H

#include <math.h>

/* Halves go to the even neighbour. */
static inline int cvRound(double value)
{
    return (int)lrint(value);
}

static inline int cvFloor(double value)
{
    return cvRound(floor(value));
}

static inline int cvCeil(double value)
{
    return cvRound(ceil(value));
}

typedef struct CvPoint {
    int x, y;
} CvPoint;

static inline CvPoint cvPoint(int x, int y)
{
    const CvPoint point = {x, y};
    return point;
}

typedef struct CvPoint2D32f {
    float x, y;
} CvPoint2D32f;

static inline CvPoint2D32f cvPoint2D32f(double x, double y)
{
    const CvPoint2D32f point = {(float)x, (float)y};
    return point;
}

static inline CvPoint2D32f cvPointTo32f(CvPoint point)
{
    return cvPoint2D32f(point.x, point.y);
}

static inline CvPoint cvPointFrom32f(CvPoint2D32f point)
{
    return cvPoint(cvRound(point.x), cvRound(point.y));
}

typedef struct CvPoint3D32f {
    float x, y, z;
} CvPoint3D32f;

static inline CvPoint3D32f cvPoint3D32f(double x, double y, double z)
{
    const CvPoint3D32f point = {(float)x, (float)y, (float)z};
    return point;
}

typedef struct CvPoint2D64f {
    double x, y;
} CvPoint2D64f;

static inline CvPoint2D64f cvPoint2D64f(double x, double y)
{
    const CvPoint2D64f point = {x, y};
    return point;
}

typedef struct CvPoint3D64f {
    double x, y, z;
} CvPoint3D64f;

static inline CvPoint3D64f cvPoint3D64f(double x, double y, double z)
{
    const CvPoint3D64f point = {x, y, z};
    return point;
}

typedef struct CvSize {
    int width, height;
} CvSize;

static inline CvSize cvSize(int width, int height)
{
    const CvSize size = {width, height};
    return size;
}

typedef struct CvRect {
    int x, y;
    int width, height;
} CvRect;

static inline CvRect cvRect(int x, int y, int width, int height)
{
    const CvRect rect = {x, y, width, height};
    return rect;
}

#define CV_TERMCRIT_ITER 1
#define CV_TERMCRIT_NUMBER CV_TERMCRIT_ITER
#define CV_TERMCRIT_EPS 2

typedef struct CvTermCriteria {
    int type; /* CV_TERMCRIT_ bits, for the members that count. */
    int max_iter;
    double epsilon;
} CvTermCriteria;

static inline CvTermCriteria cvTermCriteria(int type, int max_iter, double epsilon)
{
    const CvTermCriteria criteria = {type, max_iter, epsilon};
    return criteria;
}

#endif
