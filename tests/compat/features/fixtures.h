/* Awkward matrices, and assertions about the error status. */
#ifndef TESTS_COMPAT_FEATURES_FIXTURES_H
#define TESTS_COMPAT_FEATURES_FIXTURES_H

#include "tests/common/harness.h"

#include <opencv/cv.h>
#include <stdbool.h>

/* What fills a new matrix, and the gaps between its rows. */
enum { UNWRITTEN_BYTE = 0x5a };

/* A matrix with gaps between its rows, which are not aligned. It lasts until the test ends. */
CvMat *gapped_mat(int rows, int cols, int type);

/* The same, of one channel, with whole numbers from 0 up to `limit`. */
CvMat *random_mat(int rows, int cols, int depth, size_t limit, uint64_t *seed);

/* Asserts that nothing has written to the gaps of such a matrix, or to its rows from `first` on. */
void assert_unwritten_from(const CvMat *mat, int first);

/* Asserts the thread's status and a part of its cause, and clears it. */
void assert_status_at(int expected, const char *words, const char *file, int line);
#define assert_no_failure() assert_status_at(CV_StsOk, "", __FILE__, __LINE__)
#define assert_reports(call, status, words)                                                        \
    ((void)(call), assert_status_at(status, words, __FILE__, __LINE__))

/* The same, for a call whose result shows that it failed. */
void assert_failure_at(bool has_failed, int expected, const char *words, const char *file,
                       int line);
#define assert_fails(has_failed, status, words)                                                    \
    assert_failure_at(has_failed, status, words, __FILE__, __LINE__)

struct neighbor {
    int row;
    double distance;
};

/* By brute force, the row of `base` at `rank` from a row of `queries`. Past the last, it is -1. */
struct neighbor neighbor_at(const CvMat *queries, int query, const CvMat *base, int norm, int rank);

#endif
