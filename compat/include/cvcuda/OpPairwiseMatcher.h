/* CV-CUDA's pairwise matcher, by exact brute force. docs/cv.md lists the differences. */
#ifndef CVCUDA_PAIRWISE_MATCHER_H
#define CVCUDA_PAIRWISE_MATCHER_H

#include <cvcuda/Operator.h>
#include <cvcuda/Types.h>
#include <nvcv/Status.h>
#include <nvcv/Tensor.h>

#include <stdbool.h>

/* One matcher can serve several threads at once. nvcvOperatorDestroy() frees it. */
PCELL_API NVCVStatus cvcudaPairwiseMatcherCreate(NVCVOperatorHandle *handle,
                                                 NVCVPairwiseMatcherType algoChoice);

/* Matches the points of set1 to their nearest in set2, in each of N samples. It waits for the
 * stream's earlier work, and returns once the outputs are written.
 *
 *   set1, set2        [N, any, D]          U8, U32 or F32
 *   numSet1, numSet2  [N] or [N, 1]        S32  The points in use, or NULL for all.
 *   matches           [N, M, 2]            S32  An index in set1, and one in set2.
 *   numMatches        [N] or [N, 1]        S32  Even those beyond M. NULL only without crossCheck.
 *   distances         [N, M] or [N, M, 1]  F32  Or NULL.
 *
 * Each point gets `matchesPerPoint` slots, from 1 to 64, nearest first and with ties to the lowest
 * index. Where set2 has too few points, the index is -1. `crossCheck` needs a `matchesPerPoint` of
 * 1, and lists only the points that are each other's nearest, in set1's order. Matches beyond M
 * are dropped, and spare slots are left alone. */
PCELL_API NVCVStatus cvcudaPairwiseMatcherSubmit(NVCVOperatorHandle handle, cudaStream_t stream,
                                                 NVCVTensorHandle set1, NVCVTensorHandle set2,
                                                 NVCVTensorHandle numSet1, NVCVTensorHandle numSet2,
                                                 NVCVTensorHandle matches,
                                                 NVCVTensorHandle numMatches,
                                                 NVCVTensorHandle distances, bool crossCheck,
                                                 int matchesPerPoint, NVCVNormType normType);

#endif
