#include "tests/compat/cvcuda/calls.h"

/* Few values give many ties, and sums that are exact in any order. The words straddle 2^31. */
static double draw_number(uint64_t *seed, NVCVDataType type, size_t choices)
{
    const double choice = (double)random_below(seed, choices);
    if (type == NVCV_DATA_TYPE_F32)
        return choice / 4 - 1;
    return type == NVCV_DATA_TYPE_U32 ? INT32_MAX + choice : 255 - choice;
}

static void fill_sets(struct call *call, uint64_t *seed, size_t choices)
{
    for (int side = 0; side < 2; side++) {
        struct array *set = &call->arrays[SET1 + side];
        const int64_t *shape = set->data.shape;
        for (int64_t sample = 0; sample < shape[0]; sample++) {
            array_set(&call->arrays[NUM_SET1 + side], sample, 0, 0, (double)shape[1]);
            for (int64_t i = 0; i < shape[1] * shape[2]; i++)
                array_set(set, sample, i / shape[2], i % shape[2],
                          draw_number(seed, set->data.dtype, choices));
        }
    }
}

/* `channels` is 1, or 0 to leave that dimension out. */
static struct call make_arrays(NVCVDataType type, struct dimensions size, int64_t channels,
                               const enum arrangement arrangements[ROLES])
{
    const struct {
        NVCVDataType type;
        struct shape shape;
    } forms[ROLES] = {
        [SET1] = {type, {{size.samples, size.capacities[0], size.depth}}},
        [SET2] = {type, {{size.samples, size.capacities[1], size.depth}}},
        [NUM_SET1] = {NVCV_DATA_TYPE_S32, {{size.samples, channels}}},
        [NUM_SET2] = {NVCV_DATA_TYPE_S32, {{size.samples, channels}}},
        [MATCHES] = {NVCV_DATA_TYPE_S32, {{size.samples, size.slots, 2}}},
        [NUM_MATCHES] = {NVCV_DATA_TYPE_S32, {{size.samples, channels}}},
        [DISTANCES] = {NVCV_DATA_TYPE_F32, {{size.samples, size.slots, channels}}},
    };
    struct call call = {.k = 1, .norm = NVCV_NORM_L2};
    for (int role = 0; role < ROLES; role++)
        call.arrays[role] = array_make(forms[role].type, forms[role].shape, arrangements[role]);
    return call;
}

struct call call_make(NVCVDataType type, struct dimensions dimensions)
{
    static const enum arrangement all_packed[ROLES] = {PACKED};
    uint64_t seed = 1;
    struct call call = make_arrays(type, dimensions, 0, all_packed);
    fill_sets(&call, &seed, 100);
    return call;
}

static int64_t draw_from(uint64_t *seed, int64_t lowest, int64_t highest)
{
    return lowest + (int64_t)random_below(seed, (size_t)(highest - lowest + 1));
}

static bool one_in(uint64_t *seed, size_t times)
{
    return random_below(seed, times) == 0;
}

static struct dimensions draw_dimensions(uint64_t *seed, int k)
{
    struct dimensions size = {.samples = draw_from(seed, 1, 4)};
    size.capacities[0] = draw_from(seed, 1, 40);
    size.capacities[1] = draw_from(seed, 1, one_in(seed, 2) ? 20 : 200);
    size.depth = one_in(seed, 8) ? 128 : draw_from(seed, 1, 40);
    size.slots = draw_from(seed, 1, 2 * size.capacities[0] * k);
    return size;
}

/* Some are negative, and some beyond the capacity. */
static void draw_set_sizes(struct call *call, uint64_t *seed)
{
    for (int side = 0; side < 2; side++) {
        const int64_t *shape = call->arrays[SET1 + side].data.shape;
        for (int64_t sample = 0; sample < shape[0]; sample++)
            array_set(&call->arrays[NUM_SET1 + side], sample, 0, 0,
                      (double)draw_from(seed, -1, shape[1] + 3));
    }
}

static void leave_some_out(struct call *call, uint64_t *seed)
{
    for (int role = NUM_SET1; role < ROLES; role++) {
        const bool is_needed = role == MATCHES || (role == NUM_MATCHES && call->cross_check);
        if (!is_needed && one_in(seed, 4))
            array_free(&call->arrays[role]);
    }
}

struct call call_draw(uint64_t seed)
{
    static const NVCVDataType types[] = {NVCV_DATA_TYPE_U8, NVCV_DATA_TYPE_U32, NVCV_DATA_TYPE_F32};
    const NVCVDataType type = types[random_below(&seed, COUNT_OF(types))];
    const bool cross_check = one_in(&seed, 3);
    const int k = cross_check ? 1 : (int)draw_from(&seed, 1, one_in(&seed, 2) ? 3 : 64);
    enum arrangement arrangements[ROLES];
    for (int role = 0; role < ROLES; role++)
        arrangements[role] = (enum arrangement)random_below(&seed, ARRANGEMENTS);

    const struct dimensions dimensions = draw_dimensions(&seed, k);
    struct call call = make_arrays(type, dimensions, draw_from(&seed, 0, 1), arrangements);
    const NVCVNormType first_norm = type == NVCV_DATA_TYPE_F32 ? NVCV_NORM_L1 : NVCV_NORM_HAMMING;
    call.norm = (NVCVNormType)draw_from(&seed, first_norm, NVCV_NORM_L2);
    call.cross_check = cross_check;
    call.k = k;
    fill_sets(&call, &seed, one_in(&seed, 2) ? 2 : 256);
    draw_set_sizes(&call, &seed);
    leave_some_out(&call, &seed);
    return call;
}

void call_free(struct call *call)
{
    for (int role = 0; role < ROLES; role++)
        array_free(&call->arrays[role]);
}

NVCVStatus call_submit(const struct call *call)
{
    NVCVTensorHandle tensors[ROLES] = {NULL};
    for (int role = 0; role < ROLES; role++) {
        if (call->arrays[role].buffer)
            assert_success(
                nvcvTensorWrapDataC(&call->arrays[role].data, NULL, NULL, &tensors[role]));
    }
    NVCVOperatorHandle matcher = NULL;
    assert_success(cvcudaPairwiseMatcherCreate(&matcher, NVCV_BRUTE_FORCE));
    const NVCVStatus status = cvcudaPairwiseMatcherSubmit(
        matcher, call->stream, tensors[SET1], tensors[SET2], tensors[NUM_SET1], tensors[NUM_SET2],
        tensors[MATCHES], tensors[NUM_MATCHES], tensors[DISTANCES], call->cross_check, call->k,
        call->norm);
    nvcvOperatorDestroy(matcher);
    for (int role = 0; role < ROLES; role++)
        assert_success(nvcvTensorDecRef(tensors[role], NULL));
    return status;
}

void assert_success_at(NVCVStatus status, const char *file, int line)
{
    char message[NVCV_MAX_STATUS_MESSAGE_LENGTH];
    nvcvPeekAtLastErrorMessage(message, sizeof message);
    if (status != NVCV_SUCCESS)
        ck_abort_msg("%s:%d: %s: %s", file, line, nvcvStatusGetName(status), message);
}

void assert_failure_at(NVCVStatus status, NVCVStatus expected, const char *words, const char *file,
                       int line)
{
    char message[NVCV_MAX_STATUS_MESSAGE_LENGTH];
    const NVCVStatus recorded = nvcvGetLastErrorMessage(message, sizeof message);
    if (status != expected || recorded != expected || !strstr(message, words))
        ck_abort_msg("%s:%d: wanted %s with \"%s\", got %s with \"%s\"", file, line,
                     nvcvStatusGetName(expected), words, nvcvStatusGetName(status), message);
}
