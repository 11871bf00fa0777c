#include "host/options.h"

#include "host/index.h"
#include "host/photo_target.h"
#include "host/pose.h"
#include "support/error.h"
#include "support/sized.h"

static const double MOST_TRIM = 0.95;
static const double MOST_COLOR_WEIGHT = 1e6;

pcell_registration_options default_options(void)
{
    return (pcell_registration_options){
        .method = PCELL_METHOD_GICP,
        .initial = pcell_identity(),
        .voxel = PCELL_AUTOMATIC,
        .max_distance = PCELL_AUTOMATIC,
        .max_iterations = 500,
        .neighbors = 10,
        .translation_tolerance = PCELL_AUTOMATIC,
        .rotation_tolerance = PCELL_AUTOMATIC,
        .robust_scale = PCELL_AUTOMATIC,
        .free_components = PCELL_FREE_ALL,
        .color_weight = 1,
        .landmarks = 16384,
        .representatives = 256,
    };
}

void(pcell_registration_options_init)(pcell_registration_options *options, size_t size)
{
    const pcell_registration_options defaults = default_options();
    sized_init(options, size, &defaults, sizeof defaults);
}

static pcell_status check_length(double length, const char *name)
{
    if (length == PCELL_AUTOMATIC || (isfinite(length) && length >= 0))
        return PCELL_OK;
    return FAIL(PCELL_ERROR_ARGUMENT, "%s must be finite and not negative, but is %g", name,
                length);
}

static pcell_status check_positive(double length, const char *name)
{
    if (length == PCELL_AUTOMATIC || length > 0)
        return PCELL_OK;
    return FAIL(PCELL_ERROR_ARGUMENT, "%s must be positive, but is %g", name, length);
}

static pcell_status check_weights(const pcell_registration_options *options)
{
    if (options->robust_kernel > PCELL_ROBUST_GEMAN_MCCLURE)
        return FAIL(PCELL_ERROR_ARGUMENT, "%d is not a robust kernel", options->robust_kernel);
    TRY(check_positive(options->robust_scale, "robust_scale"));
    if (options->robust_kernel == PCELL_ROBUST_NONE && options->robust_scale != PCELL_AUTOMATIC)
        return FAIL(PCELL_ERROR_ARGUMENT, "a robust scale is given, but no kernel to use it");
    if (!(options->trim >= 0 && options->trim <= MOST_TRIM))
        return FAIL(PCELL_ERROR_ARGUMENT, "trim must be from 0 to %g, but is %g", MOST_TRIM,
                    options->trim);
    if (!(options->color_weight >= 0 && options->color_weight <= MOST_COLOR_WEIGHT))
        return FAIL(PCELL_ERROR_ARGUMENT, "color_weight must be from 0 to %g, but is %g",
                    MOST_COLOR_WEIGHT, options->color_weight);
    return PCELL_OK;
}

static pcell_status check_start(const pcell_registration_options *options)
{
    if (options->free_components > PCELL_FREE_ALL)
        return FAIL(PCELL_ERROR_ARGUMENT,
                    "free_components is %u, which is no set of PCELL_FREE_ bits",
                    options->free_components);
    if (options->free_components == 0 && !options->estimates_scale)
        return FAIL(PCELL_ERROR_ARGUMENT, "no component of the pose is free");
    if (options->is_global && options->free_components != PCELL_FREE_ALL)
        return FAIL(PCELL_ERROR_ARGUMENT,
                    "a global start needs every component free: there is no guess to lock them to");
    return options->estimates_scale ? pose_check_similar(&options->initial)
                                    : pose_check_rigid(&options->initial);
}

pcell_status read_options(const pcell_registration_options *given,
                          pcell_registration_options *options)
{
    TRY(sized_read(given, options, sizeof *options, "pcell_registration_options"));
    if (options->method > PCELL_METHOD_PHOTOGEOMETRIC)
        return FAIL(PCELL_ERROR_ARGUMENT, "%d is not a registration method", options->method);
    if (options->objective)
        options->method = objective_method(options->objective);
    if (options->is_global)
        options->initial = pcell_identity();
    TRY(check_positive(options->max_distance, "max_distance"));
    TRY(check_length(options->voxel, "voxel"));
    TRY(check_length(options->translation_tolerance, "translation_tolerance"));
    TRY(check_length(options->rotation_tolerance, "rotation_tolerance"));
    TRY(index_check_neighbors(options->neighbors));
    TRY(check_weights(options));
    if (options->method == PCELL_METHOD_PHOTOGEOMETRIC)
        TRY(photo_check_options(options));
    return check_start(options);
}

pcell_status options_check_shape(const pcell_registration_options *options,
                                 const pcell_registration_options *prepared)
{
    const bool has_objective = options->objective || prepared->objective;
    const bool has_same_colors = options_need_colors(options, PCELL_TARGET_COLOR) ==
                                 options_need_colors(prepared, PCELL_TARGET_COLOR);
    if (has_objective && (options->method != prepared->method || !has_same_colors))
        return FAIL(PCELL_ERROR_ARGUMENT, "the target was prepared for a method or an objective "
                                          "that reads other normals or colours");
    if (options->method != prepared->method || options->voxel != prepared->voxel ||
        options->neighbors != prepared->neighbors)
        return FAIL(PCELL_ERROR_ARGUMENT,
                    "the target was prepared with another method, voxel or number of neighbors");
    if (options->is_global && !prepared->is_global)
        return FAIL(PCELL_ERROR_ARGUMENT, "the target was not prepared for a global start");
    const bool has_same_cover = options->landmarks == prepared->landmarks &&
                                options->representatives == prepared->representatives &&
                                options->color_weight == prepared->color_weight;
    if (options->method == PCELL_METHOD_PHOTOGEOMETRIC && !has_same_cover)
        return FAIL(PCELL_ERROR_ARGUMENT, "the target was prepared with other landmarks, "
                                          "representatives or another color_weight");
    return PCELL_OK;
}

double options_first_scale(const pcell_registration_options *options)
{
    return options->estimates_scale ? transform_scale(&options->initial) : 1;
}
