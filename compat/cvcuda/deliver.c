/* From a matched batch to the output tensors, by CV-CUDA's conventions. */
#include "compat/cvcuda/batch.h"
#include "compat/cvcuda/plane.h"
#include "compat/cvcuda/status.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

/* The slots that one sample fills, packed on the host. */
struct slots {
    size_t count;
    int32_t (*indices)[2];
    float *distances;
};

static void put(struct slots *slots, size_t slot, pcell_match match)
{
    slots->indices[slot][0] = match.index1;
    slots->indices[slot][1] = match.index2;
    slots->distances[slot] = (float)match.distance;
}

static void fill_with_mutual(struct slots *slots, const pcell_match_pair *pair)
{
    for (size_t slot = 0; slot < slots->count; slot++)
        put(slots, slot, pair->matches[slot]);
}

/* Each point has its slots, however few matches it has. */
static void fill_by_point(struct slots *slots, const pcell_match_pair *pair,
                          const struct request *request)
{
    const float no_distance = request->norm == NVCV_NORM_L2 ? sqrtf(FLT_MAX) : FLT_MAX;
    size_t next = 0;
    for (size_t slot = 0; slot < slots->count; slot++) {
        const int32_t point = (int32_t)(slot / (size_t)request->matches_per_point);
        if (next < pair->count && pair->matches[next].index1 == point)
            put(slots, slot, pair->matches[next++]);
        else
            put(slots, slot, (pcell_match){point, -1, no_distance});
    }
}

static NVCVStatus fill_and_write(struct slots *slots, const pcell_match_pair *pair,
                                 const struct request *request, size_t sample)
{
    if (request->cross_check)
        fill_with_mutual(slots, pair);
    else
        fill_by_point(slots, pair, request);

    const struct plane matches = plane_of_sample(request->matches, sample, slots->count);
    NVCV_TRY(plane_write(&matches, slots->indices, request->stream));
    if (!request->distances)
        return NVCV_SUCCESS;
    const struct plane distances = plane_of_sample(request->distances, sample, slots->count);
    return plane_write(&distances, slots->distances, request->stream);
}

static NVCVStatus deliver_sample(const pcell_match_pair *pair, const struct request *request,
                                 size_t sample)
{
    const size_t by_point = pair->set1.vectors.count * (size_t)request->matches_per_point;
    const size_t wanted = request->cross_check ? pair->count : by_point;
    struct slots slots = {.count = MIN(wanted, request_slots(request))};
    slots.indices = allocate_zeroed(slots.count, sizeof *slots.indices);
    slots.distances = allocate_zeroed(slots.count, sizeof *slots.distances);

    NVCVStatus status = NVCV_ERROR_OUT_OF_MEMORY;
    if (slots.indices && slots.distances)
        status = fill_and_write(&slots, pair, request, sample);
    free(slots.indices);
    free(slots.distances);
    return status;
}

/* Without a cross-check, CV-CUDA counts from the size that it was told, not the one that it used.
 */
static int32_t count_matches(const struct batch *batch, const struct request *request,
                             size_t sample)
{
    if (request->cross_check)
        return (int32_t)batch->pairs[sample].count;
    const int64_t count = (int64_t)batch->stated_sizes[0][sample] * request->matches_per_point;
    return (int32_t)MAX(INT32_MIN, MIN(count, INT32_MAX));
}

static NVCVStatus deliver_counts(const struct batch *batch, const struct request *request)
{
    int32_t *counts = allocate_zeroed(batch->samples, sizeof *counts);
    if (!counts)
        return NVCV_ERROR_OUT_OF_MEMORY;
    for (size_t sample = 0; sample < batch->samples; sample++)
        counts[sample] = count_matches(batch, request, sample);
    const struct plane plane = plane_of_counts(request->match_counts);
    const NVCVStatus status = plane_write(&plane, counts, request->stream);
    free(counts);
    return status;
}

NVCVStatus batch_deliver(const struct batch *batch, const struct request *request)
{
    for (size_t sample = 0; sample < batch->samples; sample++)
        NVCV_TRY(deliver_sample(&batch->pairs[sample], request, sample));
    return request->match_counts ? deliver_counts(batch, request) : NVCV_SUCCESS;
}
