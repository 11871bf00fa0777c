/* cvFindHomography(): its arguments and its answers. */
#include "compat/cv/originals.h"
#include "compat/features/homography/consensus.h"
#include "compat/features/tables.h"
#include "support/float_mode.h"

#include <opencv2/calib3d/calib3d_c.h>

enum { POINTS_AT_ONCE = 256 };

static const double DEFAULT_THRESHOLD = 3;

struct problem {
    /* A row for each point. */
    struct grid source;
    struct grid destination;
    struct grid homography;
    struct grid mask; /* With no data if it is not wanted. */
    int method;
    double threshold;
};

static bool is_point_size(size_t numbers)
{
    return numbers == 2 || numbers == 3;
}

static CVStatus take_points(const CvMat *array, const char *name, struct grid *points)
{
    CV_TRY(take_array(array, name, points));
    if (points->channels > 1 && points->rows == 1)
        *points = grid_packed(points->data, points->cols, 1, points->channels, points->depth);
    else if (points->channels == 1 && is_point_size(points->rows) && points->cols > 3)
        *points = grid_transposed(*points);

    if (!is_point_size(points->cols * points->channels))
        return CV_FAIL(CV_StsBadSize, "%s is not a list of points with 2 or 3 numbers", name);
    if (points->rows < FEWEST_PAIRS)
        return CV_FAIL(CV_StsBadSize, "%s has fewer than %d points", name, FEWEST_PAIRS);
    return CV_StsOk;
}

static CVStatus take_mask(CvMat *array, size_t count, struct grid *mask)
{
    CV_TRY(take_column(array, "the mask", mask));
    if (depth_bytes(mask->depth) != 1 || mask->rows != count)
        return CV_FAIL(CV_StsBadMask, "the mask must have a byte for each of the %zu pairs", count);
    return CV_StsOk;
}

static CVStatus take_problem(const CvMat *source, const CvMat *destination, CvMat *homography,
                             CvMat *mask, struct problem *problem)
{
    if (problem->method != 0 && problem->method != CV_LMEDS && problem->method != CV_RANSAC)
        return CV_FAIL(CV_StsUnsupportedFormat, "the method %d is not 0, CV_LMEDS or CV_RANSAC",
                       problem->method);
    if (isnan(problem->threshold))
        return CV_FAIL(CV_StsBadArg, "the threshold is NaN");
    if (problem->threshold <= 0)
        problem->threshold = DEFAULT_THRESHOLD;

    CV_TRY(take_points(source, "the source", &problem->source));
    CV_TRY(take_points(destination, "the destination", &problem->destination));
    if (problem->source.rows != problem->destination.rows)
        return CV_FAIL(CV_StsUnmatchedSizes, "the source has %zu points, but the destination %zu",
                       problem->source.rows, problem->destination.rows);
    CV_TRY(take_square(homography, "the homography", 3, &problem->homography));
    return mask ? take_mask(mask, problem->source.rows, &problem->mask) : CV_StsOk;
}

static void read_points(struct grid points, size_t first, size_t count, CvPoint2D64f *read)
{
    double numbers[3 * POINTS_AT_ONCE];
    const size_t size = points.cols * points.channels;
    points.data = grid_at(&points, first, 0);
    points.rows = count;
    points = grid_flattened(points);
    grid_read(&points, numbers);
    for (size_t i = 0; i < count; i++) {
        const double *point = &numbers[i * size];
        read[i] = size == 2 ? cvPoint2D64f(point[0], point[1])
                            : cvPoint2D64f(point[0] / point[2], point[1] / point[2]);
    }
}

static bool is_finite_point(CvPoint2D64f point)
{
    return isfinite(point.x) && isfinite(point.y);
}

/* Packs the finite pairs into `items`, and notes in `rows` where each came from. */
static struct pairs read_pairs(const struct problem *problem, struct pair *items, uint32_t *rows)
{
    CvPoint2D64f from[POINTS_AT_ONCE];
    CvPoint2D64f to[POINTS_AT_ONCE];
    size_t kept = 0;
    for (size_t first = 0; first < problem->source.rows; first += POINTS_AT_ONCE) {
        const size_t count = MIN(problem->source.rows - first, POINTS_AT_ONCE);
        read_points(problem->source, first, count, from);
        read_points(problem->destination, first, count, to);
        for (size_t i = 0; i < count; i++) {
            items[kept] = (struct pair){from[i], to[i]};
            rows[kept] = (uint32_t)(first + i);
            kept += is_finite_point(from[i]) && is_finite_point(to[i]);
        }
    }
    return (struct pairs){items, kept};
}

static void write_mask(const struct grid *mask, struct pairs pairs, const uint32_t *rows,
                       const struct consensus *consensus)
{
    for (size_t row = 0; row < mask->rows; row++)
        *grid_at(mask, row, 0) = 0;
    for (size_t i = 0; consensus->is_found && i < pairs.count; i++)
        *grid_at(mask, rows[i], 0) =
            is_inlier(&consensus->model, &pairs.items[i], consensus->squared_limit);
}

/* The last entry becomes 1. Where it is 0, since the origin maps to infinity, the largest does. */
static struct homography at_usual_scale(struct homography model)
{
    double largest = 0;
    for (size_t i = 0; i < ENTRIES; i++)
        if (fabs(model.entries[i]) > fabs(largest))
            largest = model.entries[i];
    const double last = model.entries[ENTRIES - 1];
    const double unit = fabs(last) > DBL_EPSILON * fabs(largest) ? last : largest;
    for (size_t i = 0; i < ENTRIES; i++)
        model.entries[i] /= unit;
    return model;
}

static CVStatus solve_with(const struct problem *problem, struct pair *items, uint32_t *rows,
                           struct consensus *consensus)
{
    const struct pairs pairs = read_pairs(problem, items, rows);
    CV_TRY(find_consensus(pairs, problem->method, problem->threshold, consensus));
    if (problem->mask.data)
        write_mask(&problem->mask, pairs, rows, consensus);
    const struct homography answer =
        consensus->is_found ? at_usual_scale(consensus->model) : (struct homography){0};
    grid_write(&problem->homography, answer.entries);
    return CV_StsOk;
}

static CVStatus solve(const struct problem *problem, struct consensus *consensus)
{
    struct pair *items = allocate_items(problem->source.rows, sizeof *items);
    uint32_t *rows = allocate_items(problem->source.rows, sizeof *rows);
    const float_mode mode = float_mode_enter();
    const CVStatus status =
        items && rows ? solve_with(problem, items, rows, consensus) : CV_StsNoMem;
    float_mode_leave(mode);
    free(items);
    free(rows);
    return status;
}

/* OpenCV 3 added the last two arguments. OpenCV 2 does not look at them. */
typedef int original_function(const CvMat *source, const CvMat *destination, CvMat *homography,
                              int method, double threshold, CvMat *mask, int most_trials,
                              double confidence);

int cvFindHomography(const CvMat *source, const CvMat *destination, CvMat *homography, int method,
                     double threshold, CvMat *mask)
{
    struct problem problem = {.method = method, .threshold = threshold};
    struct consensus consensus = {0};
    CVStatus status = take_problem(source, destination, homography, mask, &problem);
    if (status == CV_StsOk)
        status = solve(&problem, &consensus);

    original_function *original = (original_function *)report_or_pass_on(status, __func__);
    if (original)
        return original(source, destination, homography, method, threshold, mask, MOST_TRIALS,
                        CONFIDENCE);
    return consensus.is_found;
}
