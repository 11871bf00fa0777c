/* The pairwise matcher's choices, with CV-CUDA's values. */
#ifndef CVCUDA_TYPES_H
#define CVCUDA_TYPES_H

typedef enum { NVCV_BRUTE_FORCE = 0 } NVCVPairwiseMatcherType;

typedef enum {
    NVCV_NORM_HAMMING = 0, /* The bits that differ. Not for F32. */
    NVCV_NORM_L1 = 1,
    NVCV_NORM_L2 = 2, /* Euclidean, and NOT squared. */

    /* The matcher refuses these, as the original does. */
    NVCV_NORM_C = 3,
    NVCV_NORM_L12 = 4,
    NVCV_NORM_FAIR = 5,
    NVCV_NORM_WELSCH = 6,
    NVCV_NORM_HUBER = 7
} NVCVNormType;

#endif
