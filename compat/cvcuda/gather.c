/* From the input tensors to a batch. */
#include "compat/cvcuda/batch.h"
#include "compat/cvcuda/plane.h"
#include "compat/cvcuda/status.h"

#include <stdlib.h>
#include <sys/param.h>

static pcell_type number_type(NVCVDataType type)
{
    if (type == NVCV_DATA_TYPE_F32)
        return PCELL_FLOAT32;
    return type == NVCV_DATA_TYPE_U8 ? PCELL_UINT8 : PCELL_UINT32;
}

static NVCVStatus read_sizes(const struct request *request, int side, int32_t *sizes)
{
    if (request->set_sizes[side]) {
        const struct plane counts = plane_of_counts(request->set_sizes[side]);
        return plane_read(&counts, sizes, request->stream);
    }
    for (size_t sample = 0; sample < request_samples(request); sample++)
        sizes[sample] = (int32_t)request->sets[side]->shape[ROW_AXIS];
    return NVCV_SUCCESS;
}

/* Without a cross-check, the points of set 1 whose slots do not exist need no search. */
static size_t most_rows(const struct request *request, int side)
{
    const size_t capacity = (size_t)request->sets[side]->shape[ROW_AXIS];
    if (side == 1 || request->cross_check)
        return capacity;
    return MIN(capacity, howmany(request_slots(request), (size_t)request->matches_per_point));
}

static NVCVStatus gather_set(struct batch *batch, const struct request *request, int side,
                             size_t sample)
{
    const NVCVTensorData *set = request->sets[side];
    const size_t stated_size = (size_t)MAX(batch->stated_sizes[side][sample], 0);
    const struct plane plane =
        plane_of_sample(set, sample, MIN(stated_size, most_rows(request, side)));

    pcell_match_pair *pair = &batch->pairs[sample];
    pcell_vectors *vectors = side == 0 ? &pair->set1.vectors : &pair->set2.vectors;
    *vectors = pcell_vectors_of(plane.start, plane.rows, plane.columns, number_type(set->dtype));
    if (plane_is_usable_in_place(&plane)) {
        vectors->stride = plane.rows > 1 ? (size_t)plane.row_stride : 0;
        return NVCV_SUCCESS;
    }

    void *copy = allocate_zeroed(plane.rows, plane.columns * plane.element_bytes);
    if (!copy)
        return NVCV_ERROR_OUT_OF_MEMORY;
    batch->copies[side][sample] = copy;
    vectors->data = copy;
    return plane_read(&plane, copy, request->stream);
}

static NVCVStatus gather_side(struct batch *batch, const struct request *request, int side)
{
    batch->stated_sizes[side] = allocate_zeroed(batch->samples, sizeof(int32_t));
    batch->copies[side] = allocate_zeroed(batch->samples, sizeof(void *));
    if (!batch->stated_sizes[side] || !batch->copies[side])
        return NVCV_ERROR_OUT_OF_MEMORY;
    NVCV_TRY(read_sizes(request, side, batch->stated_sizes[side]));
    for (size_t sample = 0; sample < batch->samples; sample++)
        NVCV_TRY(gather_set(batch, request, side, sample));
    return NVCV_SUCCESS;
}

NVCVStatus batch_gather(struct batch *batch, const struct request *request)
{
    batch->pairs = allocate_zeroed(request_samples(request), sizeof *batch->pairs);
    if (!batch->pairs)
        return NVCV_ERROR_OUT_OF_MEMORY;
    batch->samples = request_samples(request);
    NVCV_TRY(gather_side(batch, request, 0));
    NVCV_TRY(gather_side(batch, request, 1));

    for (pcell_match_pair *pair = batch->pairs; pair < batch->pairs + batch->samples; pair++) {
        const size_t most = pair->set1.vectors.count * (size_t)request->matches_per_point;
        pair->matches = allocate_zeroed(most, sizeof *pair->matches);
        if (!pair->matches)
            return NVCV_ERROR_OUT_OF_MEMORY;
    }
    return NVCV_SUCCESS;
}

void batch_free(struct batch *batch)
{
    for (int side = 0; side < 2; side++) {
        for (size_t sample = 0; batch->copies[side] && sample < batch->samples; sample++)
            free(batch->copies[side][sample]);
        free(batch->copies[side]);
        free(batch->stated_sizes[side]);
    }
    for (size_t sample = 0; sample < batch->samples; sample++)
        free(batch->pairs[sample].matches);
    free(batch->pairs);
}
