/* A homography, and the pairs of points that it should map. */
#ifndef COMPAT_FEATURES_HOMOGRAPHY_MODEL_H
#define COMPAT_FEATURES_HOMOGRAPHY_MODEL_H

#include <opencv2/core/types_c.h>

#include <stdbool.h>

enum {
    ENTRIES = 9,     /* Of the matrix. */
    FEWEST_PAIRS = 4 /* That determine one. */
};

/* Row by row, at any scale. */
struct homography {
    double entries[ENTRIES];
};

struct pair {
    CvPoint2D64f from;
    CvPoint2D64f to;
};

struct pairs {
    const struct pair *items;
    size_t count;
};

static inline double homography_row_times(const struct homography *model, size_t row,
                                          CvPoint2D64f point)
{
    const double *entries = &model->entries[3 * row];
    return entries[0] * point.x + entries[1] * point.y + entries[2];
}

static inline CvPoint2D64f homography_map(const struct homography *model, CvPoint2D64f point)
{
    const double scale = 1 / homography_row_times(model, 2, point);
    return cvPoint2D64f(homography_row_times(model, 0, point) * scale,
                        homography_row_times(model, 1, point) * scale);
}

static inline CvPoint2D64f point_difference(CvPoint2D64f a, CvPoint2D64f b)
{
    return cvPoint2D64f(a.x - b.x, a.y - b.y);
}

static inline double squared_length(CvPoint2D64f vector)
{
    return vector.x * vector.x + vector.y * vector.y;
}

/* NaN or infinite for a point on the horizon, and for a pair that is not finite. */
static inline double squared_error(const struct homography *model, const struct pair *pair)
{
    return squared_length(point_difference(homography_map(model, pair->from), pair->to));
}

static inline bool is_inlier(const struct homography *model, const struct pair *pair,
                             double squared_limit)
{
    return squared_error(model, pair) <= squared_limit;
}

#endif
