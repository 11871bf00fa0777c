/* The part of OpenCV's calib3d module that pointcell has. */
#ifndef POINTCELL_CV_CALIB3D_C_H
#define POINTCELL_CV_CALIB3D_C_H

#include <opencv2/core/core_c.h>

#define CV_LMEDS 4  /* The least median error. It needs over half of the pairs to be right. */
#define CV_RANSAC 8 /* The most pairs within `threshold`. */

/* Finds the 3 x 3 `homography` that maps `source` nearest to `destination`. Method 0 fits all the
 * pairs. Returns 1, or 0 if they do not determine one; the outputs are then zeros.
 *
 * There are at least 4 points, as N x 2, 2 x N, or a row or column of 2 channels; with 3 in place
 * of 2 they are homogeneous. `mask` is NULL, or a row or column of bytes that gets 1 for each
 * inlier and 0 for the rest. A pair with a point that is not finite is never an inlier. */
CVAPI(int)
cvFindHomography(const CvMat *source, const CvMat *destination, CvMat *homography,
                 int method CV_DEFAULT(0), double threshold CV_DEFAULT(3),
                 CvMat *mask CV_DEFAULT(NULL));

#endif
