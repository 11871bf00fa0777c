/* cvTransform and cvPerspectiveTransform. */
#include "compat/cv/arrays.h"
#include "compat/cv/operation.h"
#include "compat/cv/originals.h"

#include <opencv2/core/core_c.h>

static struct operation map = {
    .name = "pcell_cv_map_any",
    .packed_name = "pcell_cv_map",
    .param_bytes = sizeof(struct map_params),
    .for_floats = {VARIANTS(map_floats)},
    .for_doubles = {VARIANTS(map_doubles)},
    GPU_KERNELS(cv_points),
};

static const double NANOSECONDS_PER_COORDINATE = 0.25;

static CVStatus take_points(const CvArr *source, CvArr *destination, struct operands *operands)
{
    struct grid *from = &operands->first;
    struct grid *to = &operands->output;
    CV_TRY(take_array(source, "the source", from));
    CV_TRY(take_array(destination, "the destination", to));
    CV_TRY(check_channels(from, "the source"));
    CV_TRY(check_channels(to, "the destination"));
    CV_TRY(check_same_size(to, "the destination", from, "the source"));
    if (from->depth != to->depth)
        return CV_FAIL(CV_StsUnmatchedFormats, "the source and the destination differ in depth");
    return CV_StsOk;
}

/* Puts the matrix's rows, and any column after those for the channels, where map_params has them.
 */
static CVStatus take_matrix(const CvMat *matrix, bool needs_shift, bool allows_shift,
                            struct map_params *params)
{
    struct grid grid;
    CV_TRY(take_array(matrix, "the matrix", &grid));
    const size_t rows = params->to + params->is_perspective;
    const size_t fewest = params->from + needs_shift;
    const size_t most = params->from + allows_shift;
    if (grid.channels != 1 || grid.rows != rows || grid.cols < fewest || grid.cols > most)
        return CV_FAIL(CV_StsUnmatchedSizes,
                       "the matrix is %zu x %zu of %zu channels, but to map %u channels to %u it "
                       "must be %zu x %zu%s, of 1",
                       grid.rows, grid.cols, grid.channels, params->from, params->to, rows, fewest,
                       most > fewest ? " or a column wider" : "");

    double numbers[(LAST + 1) * (LAST + 1)];
    grid_read(&grid, numbers);
    for (size_t row = 0; row < rows; row++) {
        double *placed = params->matrix[row < params->to ? row : LAST];
        for (size_t col = 0; col < grid.cols; col++)
            placed[col < params->from ? col : LAST] = numbers[row * grid.cols + col];
    }
    return CV_StsOk;
}

static CVStatus take_shift(const CvMat *shift, struct map_params *params)
{
    struct grid grid;
    CV_TRY(take_array(shift, "the shift", &grid));
    if (grid_numbers(&grid) != params->to)
        return CV_FAIL(CV_StsUnmatchedSizes, "the shift has %zu numbers, for %u channels",
                       grid_numbers(&grid), params->to);
    double numbers[MOST_CHANNELS];
    grid_read(&grid, numbers);
    for (size_t row = 0; row < params->to; row++)
        params->matrix[row][LAST] = numbers[row];
    return CV_StsOk;
}

static uintptr_t end_of(const struct grid *grid)
{
    return (uintptr_t)grid_at(grid, grid->rows - 1, grid->cols);
}

/* Each point may replace itself. Any other overlap would depend on the order of the segments. */
static bool are_entangled(const struct grid *a, const struct grid *b)
{
    if (a->data == b->data && a->row_stride == b->row_stride && a->channels == b->channels)
        return false;
    return (uintptr_t)a->data < end_of(b) && (uintptr_t)b->data < end_of(a);
}

static CVStatus run_map(struct job *job)
{
    struct operands *operands = &job->operands;
    job->range = range_over(&operands->first, NANOSECONDS_PER_COORDINATE);
    const bool needs_copy =
        job->range.count > 0 && are_entangled(&operands->first, &operands->output);
    if (needs_copy)
        CV_TRY(replace_by_copy(&operands->first, operands->first.depth));
    operands->first = grid_flattened(operands->first);
    operands->output = grid_flattened(operands->output);
    const CVStatus status = operation_run(&map, job);
    if (needs_copy)
        free(operands->first.data);
    return status;
}

static CVStatus transform(const CvArr *source, CvArr *destination, const CvMat *matrix,
                          const CvMat *shift, bool is_perspective)
{
    struct map_params params = {.is_perspective = is_perspective};
    struct job job = {.params = &params};
    CV_TRY(take_points(source, destination, &job.operands));
    params.from = (uint32_t)job.operands.first.channels;
    params.to = (uint32_t)job.operands.output.channels;
    if (is_perspective && job.operands.first.depth < CV_32F)
        return CV_FAIL(CV_BadDepth, "the points are integers, but must be floats or doubles");

    CV_TRY(take_matrix(matrix, is_perspective, !shift, &params));
    if (shift)
        CV_TRY(take_shift(shift, &params));
    return run_map(&job);
}

void cvTransform(const CvArr *source, CvArr *destination, const CvMat *matrix, const CvMat *shift)
{
    const CVStatus status = transform(source, destination, matrix, shift, false);
    any_function *original = report_or_pass_on(status, __func__);
    if (original)
        AS(cvTransform, original)(source, destination, matrix, shift);
}

void cvPerspectiveTransform(const CvArr *source, CvArr *destination, const CvMat *matrix)
{
    const CVStatus status = transform(source, destination, matrix, NULL, true);
    any_function *original = report_or_pass_on(status, __func__);
    if (original)
        AS(cvPerspectiveTransform, original)(source, destination, matrix);
}
