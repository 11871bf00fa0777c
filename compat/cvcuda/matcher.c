/* The pairwise matcher: check, gather, match, deliver. */
#include "compat/cvcuda/batch.h"
#include "compat/cvcuda/status.h"
#include "compat/cvcuda/tensor.h"
#include "compat/lease.h"

#include <pointcell/memory.h>

#include <stdlib.h>

struct NVCVOperator {
    NVCVPairwiseMatcherType algorithm;
};

NVCVStatus cvcudaPairwiseMatcherCreate(NVCVOperatorHandle *handle,
                                       NVCVPairwiseMatcherType algoChoice)
{
    NVCV_TRY(check_given(handle, "the place for the handle"));
    *handle = NULL;
    if (algoChoice != NVCV_BRUTE_FORCE)
        return REFUSE("algoChoice must be NVCV_BRUTE_FORCE, not %d", (int)algoChoice);
    *handle = allocate_zeroed(1, sizeof **handle);
    if (!*handle)
        return NVCV_ERROR_OUT_OF_MEMORY;
    (*handle)->algorithm = algoChoice;
    return NVCV_SUCCESS;
}

void nvcvOperatorDestroy(NVCVOperatorHandle handle)
{
    free(handle);
}

static pcell_match_options options_for(const struct request *request)
{
    static const pcell_norm norms[] = {
        [NVCV_NORM_HAMMING] = PCELL_NORM_HAMMING,
        [NVCV_NORM_L1] = PCELL_NORM_L1,
        [NVCV_NORM_L2] = PCELL_NORM_L2,
    };
    pcell_match_options options;
    pcell_match_options_init(&options);
    options.norm = norms[request->norm];
    options.k = (unsigned)request->matches_per_point;
    options.cross_check = request->cross_check;
    return options;
}

static NVCVStatus answer(const struct request *request, struct batch *batch)
{
    const pcell_match_options options = options_for(request);
    /* The stream may still be filling an input that is read in place, in pinned host memory. */
    NVCV_TRY(status_from(pcell_stream_wait(request->stream)));
    NVCV_TRY(batch_gather(batch, request));
    NVCV_TRY(
        status_from(pcell_match_pairs(chosen_lease(), batch->pairs, batch->samples, &options)));
    return batch_deliver(batch, request);
}

NVCVStatus cvcudaPairwiseMatcherSubmit(NVCVOperatorHandle handle, cudaStream_t stream,
                                       NVCVTensorHandle set1, NVCVTensorHandle set2,
                                       NVCVTensorHandle numSet1, NVCVTensorHandle numSet2,
                                       NVCVTensorHandle matches, NVCVTensorHandle numMatches,
                                       NVCVTensorHandle distances, bool crossCheck,
                                       int matchesPerPoint, NVCVNormType normType)
{
    const struct request request = {
        .stream = stream,
        .sets = {tensor_data(set1), tensor_data(set2)},
        .set_sizes = {tensor_data(numSet1), tensor_data(numSet2)},
        .matches = tensor_data(matches),
        .match_counts = tensor_data(numMatches),
        .distances = tensor_data(distances),
        .cross_check = crossCheck,
        .matches_per_point = matchesPerPoint,
        .norm = normType,
    };
    NVCV_TRY(check_given(handle, "the matcher's handle"));
    NVCV_TRY(request_check(&request));

    struct batch batch = {0};
    const NVCVStatus status = answer(&request, &batch);
    batch_free(&batch);
    return status;
}
