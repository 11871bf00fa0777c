#include "compat/cvcuda/request.h"

#include "compat/cvcuda/status.h"

#include <pointcell/match.h>

#include <inttypes.h>

/* A tensor, with the name that messages give it. */
struct argument {
    const NVCVTensorData *tensor;
    const char *name;
};

static NVCVStatus check_type(struct argument argument, NVCVDataType wanted, const char *wanted_name)
{
    if (argument.tensor->dtype == wanted)
        return NVCV_SUCCESS;
    return REFUSE("%s must have %s data type, not %s", argument.name, wanted_name,
                  nvcvDataTypeGetName(argument.tensor->dtype));
}

static NVCVStatus check_extent(struct argument argument, int axis, int64_t wanted, const char *what)
{
    const int64_t extent = argument.tensor->shape[axis];
    if (extent == wanted)
        return NVCV_SUCCESS;
    return REFUSE("%s must have %s = %" PRId64 ", not %" PRId64, argument.name, what, wanted,
                  extent);
}

static NVCVStatus check_samples(struct argument argument, const struct request *request)
{
    return check_extent(argument, SAMPLE_AXIS, request->sets[0]->shape[SAMPLE_AXIS],
                        "set1's number of samples N");
}

/* For the tensors that every call needs. Indices into them are 32 bits wide. */
static NVCVStatus check_three_dimensions(struct argument argument)
{
    NVCV_TRY(check_given(argument.tensor, argument.name));
    if (argument.tensor->rank != 3)
        return REFUSE("%s must have rank 3, not %d", argument.name, argument.tensor->rank);
    for (int axis = 0; axis < 3; axis++) {
        if (argument.tensor->shape[axis] > INT32_MAX)
            return REFUSE("%s is too large: shape[%d] is beyond %d", argument.name, axis,
                          INT32_MAX);
    }
    return NVCV_SUCCESS;
}

/* The tensor has this rank, or one more dimension for a single channel. */
static NVCVStatus check_one_channel(struct argument argument, int rank)
{
    if (argument.tensor->rank == rank + 1)
        return check_extent(argument, rank, 1, "a number of channels C");
    if (argument.tensor->rank != rank)
        return REFUSE("%s must have rank %d or %d, not %d", argument.name, rank, rank + 1,
                      argument.tensor->rank);
    return NVCV_SUCCESS;
}

static NVCVStatus check_set(struct argument set)
{
    NVCV_TRY(check_three_dimensions(set));
    const NVCVDataType type = set.tensor->dtype;
    if (type != NVCV_DATA_TYPE_U8 && type != NVCV_DATA_TYPE_U32 && type != NVCV_DATA_TYPE_F32)
        return REFUSE("%s must have U8, U32 or F32 data type, not %s", set.name,
                      nvcvDataTypeGetName(type));
    return NVCV_SUCCESS;
}

static NVCVStatus check_sets(const struct request *request)
{
    const struct argument set1 = {request->sets[0], "set1"};
    const struct argument set2 = {request->sets[1], "set2"};
    NVCV_TRY(check_set(set1));
    NVCV_TRY(check_set(set2));
    NVCV_TRY(check_samples(set2, request));
    NVCV_TRY(check_extent(set2, COLUMN_AXIS, set1.tensor->shape[COLUMN_AXIS], "set1's depth D"));
    return check_type(set2, set1.tensor->dtype, "set1's");
}

static NVCVStatus check_counts(const NVCVTensorData *tensor, const char *name,
                               const struct request *request)
{
    const struct argument counts = {tensor, name};
    if (!tensor)
        return NVCV_SUCCESS;
    NVCV_TRY(check_one_channel(counts, 1));
    NVCV_TRY(check_samples(counts, request));
    return check_type(counts, NVCV_DATA_TYPE_S32, "S32");
}

static NVCVStatus check_matches(const struct request *request)
{
    const struct argument matches = {request->matches, "matches"};
    NVCV_TRY(check_three_dimensions(matches));
    NVCV_TRY(check_samples(matches, request));
    NVCV_TRY(check_extent(matches, COLUMN_AXIS, 2, "a number of attributes A"));
    return check_type(matches, NVCV_DATA_TYPE_S32, "S32");
}

static NVCVStatus check_distances(const struct request *request)
{
    const struct argument distances = {request->distances, "distances"};
    if (!distances.tensor)
        return NVCV_SUCCESS;
    NVCV_TRY(check_one_channel(distances, 2));
    NVCV_TRY(check_samples(distances, request));
    NVCV_TRY(check_extent(distances, ROW_AXIS, request->matches->shape[ROW_AXIS],
                          "the matches' capacity M"));
    return check_type(distances, NVCV_DATA_TYPE_F32, "F32");
}

static NVCVStatus check_choices(const struct request *request)
{
    const int k = request->matches_per_point;
    if (k < 1 || k > PCELL_MAX_MATCHES_PER_POINT)
        return REFUSE("matchesPerPoint must be from 1 to %d, not %d", PCELL_MAX_MATCHES_PER_POINT,
                      k);
    if (request->cross_check && k != 1)
        return REFUSE("matchesPerPoint must be 1 with crossCheck, not %d", k);
    if (request->cross_check && !request->match_counts)
        return REFUSE("numMatches must not be NULL with crossCheck");
    if ((unsigned)request->norm > NVCV_NORM_L2)
        return REFUSE("normType must be Hamming, L1 or L2, not %d", (int)request->norm);
    if (request->norm == NVCV_NORM_HAMMING && request->sets[0]->dtype == NVCV_DATA_TYPE_F32)
        return REFUSE("the Hamming norm is for U8 and U32, not for F32");
    return NVCV_SUCCESS;
}

NVCVStatus request_check(const struct request *request)
{
    NVCV_TRY(check_sets(request));
    NVCV_TRY(check_counts(request->set_sizes[0], "numSet1", request));
    NVCV_TRY(check_counts(request->set_sizes[1], "numSet2", request));
    NVCV_TRY(check_matches(request));
    NVCV_TRY(check_counts(request->match_counts, "numMatches", request));
    NVCV_TRY(check_distances(request));
    return check_choices(request);
}
