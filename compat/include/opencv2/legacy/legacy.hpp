/* The part of OpenCV's legacy module that pointcell has. Despite its name, this is a C header. */
#ifndef POINTCELL_CV_LEGACY_HPP
#define POINTCELL_CV_LEGACY_HPP

#include <opencv2/calib3d/calib3d_c.h>
#include <opencv2/core/core_c.h>

typedef struct CvFeatureTree CvFeatureTree;

/* Makes the rows of a 32F or 64F matrix ready for searching, in a copy. Gives NULL if it fails. */
CVAPI(CvFeatureTree *) cvCreateKDTree(CvMat *features);

/* Finds exactly the `k` nearest features of each query, nearest first, so `max_leaves` is ignored.
 * Queries are converted to the features' depth. The outputs have a row of k for each: `indices` of
 * 32S, padded with -1, and Euclidean `distances` of 64F or 32F, padded with 0. */
CVAPI(void)
cvFindFeatures(CvFeatureTree *tree, const CvMat *queries, CvMat *indices, CvMat *distances, int k,
               int max_leaves CV_DEFAULT(20));

CVAPI(void) cvReleaseFeatureTree(CvFeatureTree *tree);

#endif
