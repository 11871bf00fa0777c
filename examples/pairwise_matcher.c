/* Matches binary descriptors with CV-CUDA's C API. The second set is the first one backwards, with
 * one bit of each descriptor flipped. Build it with `pkg-config --cflags --libs pointcell-cv`. */
#include <cvcuda/OpPairwiseMatcher.h>

#include <stdio.h>
#include <stdlib.h>

enum { POINTS = 500, BYTES = 32 };

static uint8_t set1[POINTS][BYTES];
static uint8_t set2[POINTS][BYTES];
static int32_t matches[POINTS][2];
static int32_t match_count;
static float distances[POINTS];

static void check(NVCVStatus status)
{
    if (status == NVCV_SUCCESS)
        return;
    char message[NVCV_MAX_STATUS_MESSAGE_LENGTH];
    nvcvGetLastErrorMessage(message, sizeof message);
    fprintf(stderr, "%s: %s\n", nvcvStatusGetName(status), message);
    exit(EXIT_FAILURE);
}

/* Wraps a packed array, whose first dimension is the batch. */
static NVCVTensorHandle wrap(void *array, NVCVDataType type, int32_t rank, const int64_t *shape)
{
    NVCVTensorData data = {.dtype = type, .rank = rank};
    data.bufferType = NVCV_TENSOR_BUFFER_STRIDED_CUDA;
    data.buffer.strided.basePtr = array;

    int32_t element_bytes = 0;
    check(nvcvDataTypeGetStrideBytes(type, &element_bytes));
    int64_t stride = element_bytes;
    for (int axis = rank - 1; axis >= 0; axis--) {
        data.shape[axis] = shape[axis];
        data.buffer.strided.strides[axis] = stride;
        stride *= shape[axis];
    }

    NVCVTensorHandle tensor = NULL;
    check(nvcvTensorWrapDataConstruct(&data, NULL, NULL, &tensor));
    return tensor;
}

static void make_descriptors(void)
{
    for (int point = 0; point < POINTS; point++) {
        uint8_t *twin = set2[POINTS - 1 - point];
        for (int byte = 0; byte < BYTES; byte++)
            set1[point][byte] = twin[byte] = (uint8_t)rand();
        twin[point % BYTES] ^= 1;
    }
}

static void match_descriptors(void)
{
    NVCVTensorHandle first = wrap(set1, NVCV_DATA_TYPE_U8, 3, (int64_t[]){1, POINTS, BYTES});
    NVCVTensorHandle second = wrap(set2, NVCV_DATA_TYPE_U8, 3, (int64_t[]){1, POINTS, BYTES});
    NVCVTensorHandle pairs = wrap(matches, NVCV_DATA_TYPE_S32, 3, (int64_t[]){1, POINTS, 2});
    NVCVTensorHandle count = wrap(&match_count, NVCV_DATA_TYPE_S32, 1, (int64_t[]){1});
    NVCVTensorHandle gaps = wrap(distances, NVCV_DATA_TYPE_F32, 2, (int64_t[]){1, POINTS});

    const bool cross_check = true;
    NVCVOperatorHandle matcher = NULL;
    check(cvcudaPairwiseMatcherCreate(&matcher, NVCV_BRUTE_FORCE));
    check(cvcudaPairwiseMatcherSubmit(matcher, NULL, first, second, NULL, NULL, pairs, count, gaps,
                                      cross_check, 1, NVCV_NORM_HAMMING));

    nvcvOperatorDestroy(matcher);
    nvcvTensorDecRef(first, NULL);
    nvcvTensorDecRef(second, NULL);
    nvcvTensorDecRef(pairs, NULL);
    nvcvTensorDecRef(count, NULL);
    nvcvTensorDecRef(gaps, NULL);
}

int main(void)
{
    make_descriptors();
    match_descriptors();

    int twins = 0;
    for (int i = 0; i < match_count; i++)
        twins += matches[i][0] + matches[i][1] == POINTS - 1 && distances[i] == 1;
    printf("%d mutual matches; %d of %d points found their twin\n", match_count, twins, POINTS);
    return twins == POINTS ? EXIT_SUCCESS : EXIT_FAILURE;
}
