/* Exact matching of descriptors, in the style of OpenCV's C API. */
#ifndef POINTCELL_CV_DESCRIPTORS_H
#define POINTCELL_CV_DESCRIPTORS_H

#include <opencv2/core/core_c.h>

/* The bits that differ. It has the value of OpenCV's NORM_HAMMING. */
#define CV_HAMMING 6

/* A flag: keeps a match only if each of its rows is the other's nearest. */
#define CV_MATCH_CROSS_CHECK 1

/* Matches each row of `set1` to its `k` nearest of `set2`, up to 64. Returns the number of matches,
 * or -1 after an error.
 *
 * The sets have one depth: 8U, 32F or 64F for CV_L2 and CV_L1, and 8U or 32S for CV_HAMMING. A
 * `ratio` above 0 keeps a match only if its distance is below that share of the runner-up's. The
 * ratio test and the cross-check keep one match for a row at most, and need a `k` of 1.
 *
 * `matches` is 32S, with two numbers in a row: the rows of set 1 and of set 2. They are in order of
 * the first, and then of distance. `distances` is a row or a column of 32F or 64F, or NULL. Both
 * need room for k matches for each row of set 1; what is not used is left alone. */
CVAPI(int)
cvMatchDescriptors(const CvArr *set1, const CvArr *set2, CvMat *matches,
                   CvMat *distances CV_DEFAULT(NULL), int norm CV_DEFAULT(CV_L2),
                   int k CV_DEFAULT(1), double ratio CV_DEFAULT(0), int flags CV_DEFAULT(0));

#endif
