/* Registration of two point sets, in the style of OpenCV's C API. */
#ifndef POINTCELL_CV_ICP_H
#define POINTCELL_CV_ICP_H

#include <opencv2/core/core_c.h>

/* Methods. */
#define CV_ICP_PLANE_TO_PLANE 0
#define CV_ICP_POINT_TO_PLANE 1
#define CV_ICP_POINT_TO_POINT 2

/* Flags. With neither of the first two, the first guess is the identity. */
#define CV_ICP_USE_INITIAL_GUESS 1  /* Starts from what `transform` holds. */
#define CV_ICP_FIND_INITIAL_GUESS 2 /* Starts from a match of the shapes, whatever their poses. */
#define CV_ICP_ESTIMATE_SCALE 4

/* Outcomes. Compare with CV_ICP_CONVERGED: the others are not all 0. */
#define CV_ICP_FAILED 0 /* An error, which is reported. No output is written. */
#define CV_ICP_CONVERGED 1
#define CV_ICP_ITERATION_LIMIT 2
#define CV_ICP_DEGENERATE 3 /* It converged, but the shapes leave some motion open. */
#define CV_ICP_NO_CORRESPONDENCES 4
#define CV_ICP_TOO_FEW_POINTS 5

/* Finds the 4 x 4 `transform` that lays `source` on `target`, and returns the outcome.
 *
 * The points are floats or doubles: N x 3, or any shape with 3 channels. `criteria` may limit the
 * iterations, and may give in `epsilon` how far the source's centre can move in a last step. Points
 * farther apart than `max_distance` are never paired. What `criteria` leaves out, and a
 * `max_distance` of 0, are taken from the data.
 *
 * `fitness` is the share of the source that found a partner, and `rmse` is the root mean square
 * distance of those pairs, or NaN if there are none. Either may be NULL. */
CVAPI(int)
cvRegisterICP(const CvArr *source, const CvArr *target, CvMat *transform,
              int method CV_DEFAULT(CV_ICP_PLANE_TO_PLANE),
              CvTermCriteria criteria CV_DEFAULT(cvTermCriteria(0, 0, 0)),
              double max_distance CV_DEFAULT(0), int flags CV_DEFAULT(0),
              double *fitness CV_DEFAULT(NULL), double *rmse CV_DEFAULT(NULL));

#endif
