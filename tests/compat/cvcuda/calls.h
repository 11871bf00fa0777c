/* Calls to the matcher: making them up, submitting them, and judging what they gave. */
#ifndef TESTS_COMPAT_CVCUDA_CALLS_H
#define TESTS_COMPAT_CVCUDA_CALLS_H

#include "tests/common/harness.h"
#include "tests/compat/cvcuda/arrays.h"

#include <cvcuda/OpPairwiseMatcher.h>

enum role { SET1, SET2, NUM_SET1, NUM_SET2, MATCHES, NUM_MATCHES, DISTANCES, ROLES };

struct call {
    struct array arrays[ROLES];
    cudaStream_t stream;
    bool cross_check;
    int k;
    NVCVNormType norm;
};

struct dimensions {
    int64_t samples;
    int64_t capacities[2];
    int64_t depth;
    int64_t slots;
};

/* For the nearest by L2, with every array given and packed, and random points in full sets. */
struct call call_make(NVCVDataType type, struct dimensions dimensions);

/* Everything about it is drawn from the seed. */
struct call call_draw(uint64_t seed);

void call_free(struct call *call);

NVCVStatus call_submit(const struct call *call);

/* Compares every byte of the outputs' buffers with what plain brute force writes. */
void assert_like_brute_force(const struct call *call);

void assert_success_at(NVCVStatus status, const char *file, int line);
#define assert_success(call) assert_success_at(call, __FILE__, __LINE__)

/* Asserts that a call fails with `expected`, and that the message contains `words`. */
void assert_failure_at(NVCVStatus status, NVCVStatus expected, const char *words, const char *file,
                       int line);
#define assert_failure(call, expected, words)                                                      \
    assert_failure_at(call, expected, words, __FILE__, __LINE__)
#define assert_refused(call, words) assert_failure(call, NVCV_ERROR_INVALID_ARGUMENT, words)

#endif
