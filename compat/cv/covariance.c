/* cvCalcCovarMatrix. */
#include "compat/cv/arrays.h"
#include "compat/cv/operation.h"
#include "compat/cv/originals.h"
#include "compat/cv/totals.h"
#include "support/float_mode.h"

#include <opencv2/core/core_c.h>

static struct operation gram = {.name = "pcell_cv_gram", .for_doubles = {VARIANTS(gram)}};

static const double NANOSECONDS_PER_TILE_COLUMN = 0.5;
enum { COLUMNS_PER_SEGMENT = 1 << 15 };

struct problem {
    int flags;
    struct grid samples; /* One channel, with a sample in each row. */
    double *collected;   /* Its data, if the samples came as separate arrays. */
    struct grid covariance;
    struct grid mean; /* It has no data if there is none. */
};

/* ---- Arguments ---- */

static CVStatus collect(const CvArr **arrays, size_t count, struct problem *problem)
{
    struct grid first;
    CV_TRY(take_array(arrays[0], "the first sample", &first));
    const size_t dimensions = grid_numbers(&first);
    problem->collected = allocate_items(count, dimensions * sizeof(double));
    if (!problem->collected)
        return CV_StsNoMem;
    problem->samples = grid_packed(problem->collected, count, dimensions, 1, CV_64F);

    for (size_t i = 0; i < count; i++) {
        struct grid sample;
        CV_TRY(take_array(arrays[i], "a sample", &sample));
        CV_TRY(check_same_size(&sample, "a sample", &first, "the first"));
        if (sample.depth != first.depth || sample.channels != first.channels)
            return CV_FAIL(CV_StsUnmatchedFormats, "samples 0 and %zu differ in type", i);
        grid_read(&sample, problem->collected + i * dimensions);
    }
    return CV_StsOk;
}

static CVStatus take_samples(const CvArr **arrays, int count, struct problem *problem)
{
    const int layout = problem->flags & (CV_COVAR_ROWS | CV_COVAR_COLS);
    if (!arrays)
        return CV_FAIL(CV_StsNullPtr, "the list of samples is NULL");
    if (count < 1)
        return CV_FAIL(CV_StsBadSize, "the count of arrays is %d, but must be at least 1", count);
    if (layout == (CV_COVAR_ROWS | CV_COVAR_COLS))
        return CV_FAIL(CV_StsBadFlag, "CV_COVAR_ROWS and CV_COVAR_COLS exclude each other");
    if (layout == 0)
        return collect(arrays, (size_t)count, problem);

    struct grid grid;
    CV_TRY(take_array(arrays[0], "the matrix of samples", &grid));
    grid = grid_single_channel(grid);
    problem->samples = layout == CV_COVAR_ROWS ? grid : grid_transposed(grid);
    return CV_StsOk;
}

static CVStatus take_results(CvArr *covariance, CvArr *mean, struct problem *problem)
{
    const size_t dimensions = problem->samples.cols;
    const size_t size = problem->flags & CV_COVAR_NORMAL ? dimensions : problem->samples.rows;
    const struct grid *grid = &problem->covariance;
    if (grid_elements(&problem->samples) == 0)
        return CV_FAIL(CV_StsBadSize, "the samples are empty");
    CV_TRY(take_array(covariance, "the covariance", &problem->covariance));
    if (grid->rows != size || grid->cols != size || grid->channels != 1)
        return CV_FAIL(CV_StsUnmatchedSizes,
                       "the covariance is %zu x %zu of %zu channels, but must be %zu x %zu, of 1",
                       grid->rows, grid->cols, grid->channels, size, size);

    if (!mean && !(problem->flags & CV_COVAR_USE_AVG))
        return CV_StsOk;
    CV_TRY(take_array(mean, "the mean", &problem->mean));
    if (grid_numbers(&problem->mean) != dimensions)
        return CV_FAIL(CV_StsUnmatchedSizes, "the mean has %zu numbers, but a sample has %zu",
                       grid_numbers(&problem->mean), dimensions);
    return CV_StsOk;
}

/* ---- Points: two passes over the caller's own numbers ---- */

static CVStatus scatter_of_points(const struct problem *problem, double *mean, double *scatter)
{
    struct operands operands = {.first = problem->samples};
    struct grid *points = &operands.first;
    points->channels = points->cols;
    points->channel_stride = points->element_stride;
    points->cols = 1;
    if (!(problem->flags & CV_COVAR_USE_AVG))
        CV_TRY(find_mean(&operands, mean));
    return find_moments(points, mean, scatter);
}

/* ---- Any other shape: dot products of a centred copy ---- */

/* `samples` is a view of that copy. */
static void centre(const struct grid *samples, bool is_mean_given, double *mean)
{
    if (!is_mean_given) {
        memset(mean, 0, samples->cols * sizeof *mean);
        for (size_t row = 0; row < samples->rows; row++)
            for (size_t col = 0; col < samples->cols; col++)
                mean[col] += *(const double *)grid_at(samples, row, col);
        for (size_t col = 0; col < samples->cols; col++)
            mean[col] /= (double)samples->rows;
    }
    for (size_t row = 0; row < samples->rows; row++)
        for (size_t col = 0; col < samples->cols; col++)
            *(double *)grid_at(samples, row, col) -= mean[col];
}

static CVStatus multiply_rows(const struct grid *vectors, double *products)
{
    const size_t across = (vectors->rows + GRAM_TILE - 1) / GRAM_TILE;
    struct job job = {
        .operands.first = *vectors,
        .operands.output = grid_packed(products, vectors->rows, vectors->rows, 1, CV_64F),
        .range.count = across * across,
        .range.segment_length = COLUMNS_PER_SEGMENT / vectors->cols + 1,
        .range.item_nanoseconds = NANOSECONDS_PER_TILE_COLUMN * (double)vectors->cols,
    };
    return operation_run(&gram, &job);
}

static CVStatus scatter_of_vectors(const struct problem *problem, double *mean, double *scatter)
{
    const bool is_normal = problem->flags & CV_COVAR_NORMAL;
    const struct grid vectors = is_normal ? grid_transposed(problem->samples) : problem->samples;
    double *numbers = allocate_items(grid_elements(&vectors), sizeof *numbers);
    if (!numbers)
        return CV_StsNoMem;
    grid_read(&vectors, numbers);

    const struct grid copy = grid_packed(numbers, vectors.rows, vectors.cols, 1, CV_64F);
    const struct grid samples = is_normal ? grid_transposed(copy) : copy;
    centre(&samples, problem->flags & CV_COVAR_USE_AVG, mean);
    const CVStatus status = multiply_rows(&copy, scatter);
    free(numbers);
    return status;
}

/* ---- The call ---- */

static CVStatus solve(const struct problem *problem, double *mean, double *scatter)
{
    const bool is_mean_given = problem->flags & CV_COVAR_USE_AVG;
    if (is_mean_given)
        grid_read(&problem->mean, mean);
    if ((problem->flags & CV_COVAR_NORMAL) && problem->samples.cols <= MOST_CHANNELS)
        CV_TRY(scatter_of_points(problem, mean, scatter));
    else
        CV_TRY(scatter_of_vectors(problem, mean, scatter));

    if (problem->flags & CV_COVAR_SCALE)
        for (size_t i = 0; i < grid_elements(&problem->covariance); i++)
            scatter[i] /= (double)problem->samples.rows;
    grid_write(&problem->covariance, scatter);
    if (problem->mean.data && !is_mean_given)
        grid_write(&problem->mean, mean);
    return CV_StsOk;
}

static CVStatus calculate(const CvArr **samples, int count, CvArr *covariance, CvArr *mean,
                          struct problem *problem)
{
    CV_TRY(take_samples(samples, count, problem));
    CV_TRY(take_results(covariance, mean, problem));
    const size_t mean_room = MAX(problem->samples.cols, MOST_CHANNELS);
    double *room = allocate_items(mean_room + grid_elements(&problem->covariance), sizeof *room);
    const CVStatus status = room ? solve(problem, room, room + mean_room) : CV_StsNoMem;
    free(room);
    return status;
}

void cvCalcCovarMatrix(const CvArr **samples, int count, CvArr *covariance, CvArr *mean, int flags)
{
    struct problem problem = {.flags = flags};
    const float_mode mode = float_mode_enter();
    const CVStatus status = calculate(samples, count, covariance, mean, &problem);
    float_mode_leave(mode);
    free(problem.collected);

    any_function *original = report_or_pass_on(status, __func__);
    if (original)
        AS(cvCalcCovarMatrix, original)(samples, count, covariance, mean, flags);
}
