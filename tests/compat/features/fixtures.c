#include "tests/compat/features/fixtures.h"

enum { GAP_BYTES = 5, MOST_MATRICES = 128 };

CvMat *gapped_mat(int rows, int cols, int type)
{
    static CvMat headers[MOST_MATRICES];
    static int count;
    ck_assert_int_lt(count, MOST_MATRICES);

    const int step = cols * CV_ELEM_SIZE(type) + GAP_BYTES;
    const size_t bytes = (size_t)rows * (size_t)step + 1;
    CvMat *mat = &headers[count++];
    *mat = cvMat(rows, cols, type, malloc(bytes));
    ck_assert_ptr_nonnull(mat->data.ptr);
    memset(mat->data.ptr, UNWRITTEN_BYTE, bytes);
    return cvInitMatHeader(mat, rows, cols, type, mat->data.ptr, step);
}

CvMat *random_mat(int rows, int cols, int depth, size_t limit, uint64_t *seed)
{
    CvMat *mat = gapped_mat(rows, cols, depth);
    for (int i = 0; i < rows * cols; i++)
        cvSetReal1D(mat, i, (double)random_below(seed, limit));
    return mat;
}

void assert_unwritten_from(const CvMat *mat, int first)
{
    const int row_bytes = mat->cols * CV_ELEM_SIZE(mat->type);
    int written = 0;
    for (int row = 0; row < mat->rows; row++)
        for (int byte = row < first ? row_bytes : 0; byte < row_bytes + GAP_BYTES; byte++)
            written += CV_MAT_ELEM(*mat, uchar, row, byte) != UNWRITTEN_BYTE;
    ck_assert_int_eq(written, 0);
}

void assert_status_at(int expected, const char *words, const char *file, int line)
{
    const char *cause = NULL;
    const int status = cvGetErrInfo(NULL, &cause, NULL, NULL);
    if (status != expected || (cause && !strstr(cause, words)))
        ck_abort_msg("%s:%d: wanted status %d with \"%s\", got %d with \"%s\"", file, line,
                     expected, words, status, cause ? cause : "");
    cvSetErrStatus(CV_StsOk);
}

void assert_failure_at(bool has_failed, int expected, const char *words, const char *file, int line)
{
    ck_assert_msg(has_failed, "%s:%d: the result does not show a failure", file, line);
    assert_status_at(expected, words, file, line);
}

static double distance_between(const CvMat *a, int a_row, const CvMat *b, int b_row, int norm)
{
    double sum = 0;
    for (int col = 0; col < a->cols; col++) {
        const double x = cvmGet(a, a_row, col);
        const double y = cvmGet(b, b_row, col);
        if (norm == CV_HAMMING)
            sum += __builtin_popcount((unsigned)((int)x ^ (int)y));
        else
            sum += norm == CV_L1 ? fabs(x - y) : (x - y) * (x - y);
    }
    return norm == CV_L2 ? sqrt(sum) : sum;
}

static int compare_neighbors(const void *first, const void *second)
{
    const struct neighbor *a = first;
    const struct neighbor *b = second;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return a->row - b->row;
}

struct neighbor neighbor_at(const CvMat *queries, int query, const CvMat *base, int norm, int rank)
{
    if (rank >= base->rows)
        return (struct neighbor){-1, 0};
    struct neighbor all[base->rows];
    for (int row = 0; row < base->rows; row++)
        all[row] = (struct neighbor){row, distance_between(queries, query, base, row, norm)};
    qsort(all, (size_t)base->rows, sizeof *all, compare_neighbors);
    return all[rank];
}
