/* The core of OpenCV's C API, as far as pointcell has it. docs/cv.md lists each difference.
 *
 * An array is a CvMat or an IplImage, of any depth and row step, with 1 to 4 channels. */
#ifndef POINTCELL_CV_CORE_C_H
#define POINTCELL_CV_CORE_C_H

#include <opencv2/core/types_c.h>
#include <pointcell_cv/errors.h>
#include <pointcell_cv/helpers.h>

#define CV_RAND_UNI 0    /* From `first` up to, but not including, `second`. */
#define CV_RAND_NORMAL 1 /* With the mean `first` and the deviation `second`. */

/* Fills an array with OpenCV's own bits, and leaves `rng` as OpenCV would. Each channel has its own
 * parameters. A NULL `rng` stands for one that belongs to the thread. */
CVAPI(void) cvRandArr(CvRNG *rng, CvArr *array, int distribution, CvScalar first, CvScalar second);

/* Multiplies each element, as a column, by `matrix`, and adds `shift`. The matrix has a row for
 * each channel of `destination` and a column for each of `source`; one more column is a shift. */
CVAPI(void)
cvTransform(const CvArr *source, CvArr *destination, const CvMat *matrix,
            const CvMat *shift CV_DEFAULT(NULL));
#define cvMatMulAddS cvTransform

/* Maps float or double points of n channels by an (n + 1) x (n + 1) matrix. A point whose divisor
 * is within FLT_EPSILON of 0 becomes zeros. */
CVAPI(void) cvPerspectiveTransform(const CvArr *source, CvArr *destination, const CvMat *matrix);

/* Of each channel, or only of an image's channel of interest. A mask has one byte for each element,
 * and leaves out those where it is 0. The mean of nothing is 0. */
CVAPI(CvScalar) cvSum(const CvArr *array);
CVAPI(CvScalar) cvAvg(const CvArr *array, const CvArr *mask CV_DEFAULT(NULL));

#define CV_C 1
#define CV_L1 2
#define CV_L2 4
#define CV_NORM_MASK 7
#define CV_RELATIVE 8 /* Divides by the norm of the second array. */
#define CV_DIFF 16
#define CV_DIFF_C (CV_DIFF | CV_C)
#define CV_DIFF_L1 (CV_DIFF | CV_L1)
#define CV_DIFF_L2 (CV_DIFF | CV_L2)
#define CV_RELATIVE_C (CV_RELATIVE | CV_C)
#define CV_RELATIVE_L1 (CV_RELATIVE | CV_L1)
#define CV_RELATIVE_L2 (CV_RELATIVE | CV_L2)

/* The norm of `first`, or of `first` - `second`, over all channels. */
CVAPI(double)
cvNorm(const CvArr *first, const CvArr *second CV_DEFAULT(NULL), int norm CV_DEFAULT(CV_L2),
       const CvArr *mask CV_DEFAULT(NULL));

#define CV_COVAR_SCRAMBLED 0 /* A row and a column for each sample. */
#define CV_COVAR_NORMAL 1    /* A row and a column for each dimension. */
#define CV_COVAR_USE_AVG 2   /* `mean` is an input. */
#define CV_COVAR_SCALE 4     /* Divides by the number of samples. */
#define CV_COVAR_ROWS 8      /* The samples are the rows of samples[0]. */
#define CV_COVAR_COLS 16     /* The samples are its columns. */

/* Without the last two flags, each of `count` arrays is a sample. `mean` may be NULL. */
CVAPI(void)
cvCalcCovarMatrix(const CvArr **samples, int count, CvArr *covariance, CvArr *mean, int flags);

#endif
