/* The public face of registration: prepared targets and results. */
#include "host/global.h"
#include "host/icp.h"
#include "host/operation.h"
#include "host/options.h"
#include "host/target.h"
#include "support/error.h"
#include "support/memory.h"
#include "support/sized.h"
#include "support/view.h"

/* Input that is rounded to more than this share of its points' spacing limits the result. */
static const double COARSE_SHARE = 0.01;

/* Stands in where no spacing has been measured. */
enum { SPACINGS_PER_RADIUS = 64 };

static pcell_registration empty_result(void)
{
    return (pcell_registration){.transform = pcell_identity(), .scale = 1, .rmse = NAN};
}

void(pcell_registration_init)(pcell_registration *result, size_t size)
{
    const pcell_registration empty = empty_result();
    sized_init(result, size, &empty, sizeof empty);
}

const char *pcell_outcome_name(pcell_outcome outcome)
{
    static const char *const names[] = {
        [PCELL_NOT_RUN] = "not_run",
        [PCELL_CONVERGED] = "converged",
        [PCELL_ITERATION_LIMIT] = "iteration_limit",
        [PCELL_DEGENERATE] = "degenerate",
        [PCELL_NO_CORRESPONDENCES] = "no_correspondences",
        [PCELL_TOO_FEW_POINTS] = "too_few_points",
        [PCELL_RESTARTED] = "restarted",
    };
    return outcome <= PCELL_RESTARTED ? names[outcome] : "unknown";
}

static pcell_status prepare(pcell_lease *lease, pcell_points points,
                            const pcell_registration_options *options, pcell_target *target)
{
    target->options = default_options();
    TRY(read_options(options, &target->options));
    return target_keep(lease, points, target);
}

pcell_status pcell_target_prepare(pcell_lease *lease, pcell_points points,
                                  const pcell_registration_options *options, pcell_target **target)
{
    if (!target)
        return FAIL(PCELL_ERROR_ARGUMENT, "the place for the target is NULL");
    *target = memory_zeroed(1, sizeof **target);
    if (!*target)
        return PCELL_ERROR_MEMORY;

    const struct operation operation = operation_begin("surveying");
    const pcell_status status = prepare(lease, points, options, *target);
    operation_end(operation);
    if (status != PCELL_OK) {
        pcell_target_free(*target);
        *target = NULL;
    }
    return status;
}

void pcell_target_free(pcell_target *target)
{
    if (target)
        target_clear(target);
    memory_free(target);
}

static double coarse_resolution(const struct pyramid *pyramid)
{
    const double spacing = pyramid->level_count > 0 ? pyramid->levels[0].spacing
                                                    : pyramid->radius / SPACINGS_PER_RADIUS;
    return pyramid->resolution > COARSE_SHARE * spacing ? pyramid->resolution : 0;
}

/* A source and its target, as each method sees them. */
struct clouds {
    const struct cloud *source;
    const struct photo_target *landmarks;
    const struct pyramid *moving;
    const struct pyramid *fixed;
};

static pcell_status improve(pcell_lease *lease, const struct clouds *clouds,
                            const pcell_registration_options *options, struct pose *pose,
                            pcell_registration *result)
{
    if (clouds->landmarks && clouds->source->count >= LEAST_POINTS)
        return photo_align(lease, clouds->source, clouds->landmarks, options, pose, result);
    if (clouds->moving->level_count > 0 && clouds->fixed->level_count > 0)
        return icp_align(lease, clouds->moving, clouds->fixed, options, pose, result);
    result->outcome = PCELL_TOO_FEW_POINTS;
    return PCELL_OK;
}

static pcell_status align(pcell_lease *lease, const struct clouds *clouds,
                          const pcell_registration_options *options, pcell_registration *result)
{
    const struct pyramid *source = clouds->moving;
    const struct pyramid *target = clouds->fixed;
    const double scale = options_first_scale(options);
    struct pose pose = pose_from_similar(&options->initial, scale, source->origin, target->origin);
    describe_ignorance(source->radius, result);
    if (result->outcome == PCELL_NOT_RUN)
        TRY(improve(lease, clouds, options, &pose, result));

    icp_describe_pose(&pose, source->origin, target->origin, result);
    /* Going through the centred frames would round a guess that has not moved. */
    if (result->iterations == 0 && pose_is_exact(&options->initial, scale))
        result->transform = options->initial;
    for (int axis = 0; axis < 3 && !options->locks_center; axis++)
        if (!(options->free_components & (unsigned)PCELL_FREE_X << axis))
            result->transform.m[axis][3] = options->initial.m[axis][3];
    result->skipped_source_points = source->skipped_points;
    result->skipped_target_points = target->skipped_points;
    const double of_source = coarse_resolution(source);
    const double of_target = coarse_resolution(target);
    result->coarse_resolution = of_source > of_target ? of_source : of_target;
    return PCELL_OK;
}

static pcell_status align_cloud(pcell_lease *lease, const struct cloud *cloud,
                                const pcell_target *target,
                                const pcell_registration_options *options,
                                pcell_registration *result)
{
    const struct pyramid *fixed = NULL;
    TRY(target_pyramid_for(lease, target, cloud, options_first_scale(options), &fixed));
    struct pyramid moving;
    pcell_status status = pyramid_build_source(lease, cloud, options, fixed, &moving);
    const struct clouds clouds = {cloud, target->landmarks, &moving, fixed};
    if (status == PCELL_OK)
        status = align(lease, &clouds, options, result);
    pyramid_free(&moving);
    return status;
}

/* Replaces the options' first guess. Where the search finds none, the run only describes the
 * clouds: ICP from the identity might converge, and pass for a success. */
static pcell_status start_globally(pcell_lease *lease, const struct cloud *source,
                                   const struct cloud *target, pcell_registration_options *options,
                                   pcell_registration *result)
{
    if (source->count < LEAST_POINTS || target->count < LEAST_POINTS)
        return PCELL_OK;
    struct pose pose = pose_from_transform(&options->initial, source->origin, target->origin);
    TRY(global_guess(lease, source, target, options, &pose, result));
    if (result->feature_inliers > 0)
        options->initial = pose_to_transform(&pose, source->origin, target->origin);
    else
        result->outcome = PCELL_NO_CORRESPONDENCES;
    return PCELL_OK;
}

static pcell_status register_to(pcell_lease *lease, pcell_points points, const pcell_target *target,
                                const pcell_registration_options *given, pcell_registration *result)
{
    if (!target)
        return FAIL(PCELL_ERROR_ARGUMENT, "the target is NULL");
    pcell_registration_options options = target->options;
    TRY(read_options(given, &options));
    TRY(options_check_shape(&options, &target->options));
    if (options_need_colors(&options, PCELL_SOURCE_COLOR))
        TRY(view_check_colors(&points, "source"));

    struct cloud source;
    pcell_status status = cloud_survey(lease, points, "source", &source);
    if (status == PCELL_OK && options.is_global)
        status = start_globally(lease, &source, &target->cloud, &options, result);
    if (status == PCELL_OK)
        status = align_cloud(lease, &source, target, &options, result);
    cloud_free(&source);
    return status;
}

pcell_status pcell_register_to(pcell_lease *lease, pcell_points source, const pcell_target *target,
                               const pcell_registration_options *options,
                               pcell_registration *result)
{
    TRY(sized_check(result, sizeof *result, "pcell_registration"));
    pcell_registration found = empty_result();
    const struct operation operation = operation_begin("surveying");
    const pcell_status status = register_to(lease, source, target, options, &found);
    operation_end(operation);
    if (status != PCELL_OK)
        found = empty_result();
    sized_write(result, &found, sizeof found);
    return status;
}

pcell_status pcell_register(pcell_lease *lease, pcell_points source, pcell_points target,
                            const pcell_registration_options *options, pcell_registration *result)
{
    TRY(sized_check(result, sizeof *result, "pcell_registration"));
    (pcell_registration_init)(result, result->size);
    pcell_target borrowed = {.options = default_options()};
    const struct operation operation = operation_begin("surveying");
    pcell_status status = read_options(options, &borrowed.options);
    if (status == PCELL_OK)
        status = target_borrow(lease, target, &borrowed);
    operation_end(operation);
    if (status == PCELL_OK)
        status = pcell_register_to(lease, source, &borrowed, NULL, result);
    target_clear(&borrowed);
    return status;
}
