/* The arguments of one call to the matcher, and the rules that they must follow. */
#ifndef COMPAT_CVCUDA_REQUEST_H
#define COMPAT_CVCUDA_REQUEST_H

#include <cvcuda/OpPairwiseMatcher.h>

enum axis { SAMPLE_AXIS, ROW_AXIS, COLUMN_AXIS };

/* A tensor that was not given is NULL. */
struct request {
    cudaStream_t stream;
    const NVCVTensorData *sets[2];
    const NVCVTensorData *set_sizes[2];
    const NVCVTensorData *matches;
    const NVCVTensorData *match_counts;
    const NVCVTensorData *distances;
    bool cross_check;
    int matches_per_point;
    NVCVNormType norm;
};

NVCVStatus request_check(const struct request *request);

static inline size_t request_samples(const struct request *request)
{
    return (size_t)request->matches->shape[SAMPLE_AXIS];
}

/* The room for each sample's matches. */
static inline size_t request_slots(const struct request *request)
{
    return (size_t)request->matches->shape[ROW_AXIS];
}

#endif
