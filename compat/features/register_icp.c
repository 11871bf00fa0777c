#include "compat/features/tables.h"
#include "compat/lease.h"

#include <pointcell/registration.h>
#include <pointcell_cv/icp.h>

_Static_assert(CV_ICP_PLANE_TO_PLANE == PCELL_METHOD_GICP &&
                   CV_ICP_POINT_TO_PLANE == PCELL_METHOD_PLANE &&
                   CV_ICP_POINT_TO_POINT == PCELL_METHOD_POINT,
               "the methods have libpointcell's numbers");
_Static_assert(CV_ICP_CONVERGED == PCELL_CONVERGED &&
                   CV_ICP_ITERATION_LIMIT == PCELL_ITERATION_LIMIT &&
                   CV_ICP_DEGENERATE == PCELL_DEGENERATE &&
                   CV_ICP_NO_CORRESPONDENCES == PCELL_NO_CORRESPONDENCES &&
                   CV_ICP_TOO_FEW_POINTS == PCELL_TOO_FEW_POINTS,
               "the outcomes have libpointcell's numbers");

struct cloud {
    pcell_points points;
    void *copy; /* What they lie in, unless that is the caller's array. */
};

static CVStatus take_cloud(const CvArr *array, const char *name, struct cloud *cloud)
{
    struct grid points;
    CV_TRY(take_array(array, name, &points));
    CV_TRY(check_is_real(&points, name));
    if (points.channels == 1 && points.cols == 3) {
        points.cols = 1;
        points.channels = 3;
        points.element_stride *= 3;
    }
    if (points.channels != 3)
        return CV_FAIL(CV_StsBadSize, "%s must be N x 3, or have 3 channels", name);

    points = grid_flattened(points);
    /* The points of an image with gaps between its rows have no one stride. */
    if (points.rows > 1 && points.cols > 0) {
        CV_TRY(replace_by_copy(&points, points.depth));
        cloud->copy = points.data;
    }
    const pcell_type type = points.depth == CV_32F ? PCELL_FLOAT32 : PCELL_FLOAT64;
    cloud->points = pcell_points_of(points.data, grid_elements(&points), type);
    cloud->points.stride = points.element_stride;
    return CV_StsOk;
}

static CVStatus apply_limits(CvTermCriteria criteria, double max_distance,
                             pcell_registration_options *options)
{
    const bool has_iterations = criteria.type & CV_TERMCRIT_ITER;
    const bool has_epsilon = criteria.type & CV_TERMCRIT_EPS;
    if (criteria.type & ~(CV_TERMCRIT_ITER | CV_TERMCRIT_EPS))
        return CV_FAIL(CV_StsBadFlag, "%d is no set of CV_TERMCRIT_ bits", criteria.type);
    if ((has_iterations && criteria.max_iter < 0) || (has_epsilon && criteria.epsilon < 0) ||
        max_distance < 0)
        return CV_FAIL(CV_StsOutOfRange, "max_iter, epsilon and max_distance cannot be negative");
    if (has_iterations)
        options->max_iterations = (unsigned)criteria.max_iter;
    if (has_epsilon)
        options->translation_tolerance = criteria.epsilon;
    if (max_distance != 0)
        options->max_distance = max_distance;
    return CV_StsOk;
}

static CVStatus apply_method(int method, int flags, const struct grid *transform,
                             pcell_registration_options *options)
{
    const int both_guesses = CV_ICP_USE_INITIAL_GUESS | CV_ICP_FIND_INITIAL_GUESS;
    if (method < CV_ICP_PLANE_TO_PLANE || method > CV_ICP_POINT_TO_POINT)
        return CV_FAIL(CV_StsBadFlag, "%d is not a CV_ICP_ method", method);
    if (flags & ~(both_guesses | CV_ICP_ESTIMATE_SCALE))
        return CV_FAIL(CV_StsBadFlag, "%d is no set of CV_ICP_ flags", flags);
    if ((flags & both_guesses) == both_guesses)
        return CV_FAIL(CV_StsBadFlag, "the initial guess cannot be both given and found");
    options->method = (pcell_method)method;
    options->is_global = flags & CV_ICP_FIND_INITIAL_GUESS;
    options->estimates_scale = flags & CV_ICP_ESTIMATE_SCALE;
    if (flags & CV_ICP_USE_INITIAL_GUESS)
        grid_read(transform, (double *)options->initial.m);
    return CV_StsOk;
}

static CVStatus register_arrays(const CvArr *source_array, const CvArr *target_array,
                                const pcell_registration_options *options,
                                pcell_registration *result)
{
    struct cloud source = {0};
    struct cloud target = {0};
    CVStatus status = take_cloud(source_array, "the source", &source);
    if (status == CV_StsOk)
        status = take_cloud(target_array, "the target", &target);
    if (status == CV_StsOk)
        status = failure_from(
            pcell_register(chosen_lease(), source.points, target.points, options, result));
    free(source.copy);
    free(target.copy);
    return status;
}

int cvRegisterICP(const CvArr *source, const CvArr *target, CvMat *transform, int method,
                  CvTermCriteria criteria, double max_distance, int flags, double *fitness,
                  double *rmse)
{
    struct grid matrix;
    pcell_registration_options options;
    pcell_registration result;
    pcell_registration_options_init(&options);
    pcell_registration_init(&result);

    CVStatus status = take_square(transform, "the transform", 4, &matrix);
    if (status == CV_StsOk)
        status = apply_method(method, flags, &matrix, &options);
    if (status == CV_StsOk)
        status = apply_limits(criteria, max_distance, &options);
    if (status == CV_StsOk)
        status = register_arrays(source, target, &options, &result);
    failure_report(status, __func__);
    if (status != CV_StsOk)
        return CV_ICP_FAILED;

    grid_write(&matrix, (const double *)result.transform.m);
    if (fitness)
        *fitness = result.fitness;
    if (rmse)
        *rmse = result.rmse;
    return (int)result.outcome;
}
