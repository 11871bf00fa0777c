#include "commands/register_options.h"

#include "commands/cloud_input.h"
#include "commands/cloud_output.h"
#include "commands/option_values.h"
#include "commands/output_paths.h"
#include "commands/residual_file.h"
#include "commands/work.h"

#include <string.h>

const struct option register_options[] = {
    {"--method", "NAME", &method_value, ARGUMENT(registration.method),
     "point, plane, gicp (default), color or photogeometric"},
    {"--residual", "FILE", &path_value, ARGUMENT(residual_path),
     "minimise this residual, in place of a method"},
    SET_OPTION,
    {"--engine", "NAME", &engine_value, ARGUMENT(compile.engine),
     "runs it: auto (default), compiler or interpreter"},
    {"--init", "FILE|global", &guess_value, ARGUMENT(init_path),
     "start from this 4x4 transform, or search for one"},
    {"--seed", "N", &seed_value, ARGUMENT(registration.seed), "for --init global (default: 0)"},
    {"--scale", NULL, NULL, ARGUMENT(registration.estimates_scale), "find a uniform scale too"},
    {"--free", "LIST", &component_list_value, ARGUMENT(registration.free_components),
     "change only these of x,y,z,roll,pitch,yaw"},
    {"--about-center", NULL, NULL, ARGUMENT(registration.locks_center),
     "with --free: turn about the source's centre"},
    {"--voxel", "SIZE", &length_value, ARGUMENT(registration.voxel),
     "one level of this size; 0 keeps every point"},
    {"--max-distance", "D", &positive_length_value, ARGUMENT(registration.max_distance),
     "never pair points farther apart than this"},
    {"--max-iterations", "N", &count_value, ARGUMENT(registration.max_iterations),
     "the limit over all levels; 0 only measures"},
    {"--neighbors", "K", &neighbor_count_value, ARGUMENT(registration.neighbors),
     "points that each normal is fitted to"},
    {"--kernel", "NAME", &robust_kernel_value, ARGUMENT(registration.robust_kernel),
     "none, huber, cauchy, tukey or geman-mcclure"},
    {"--kernel-scale", "D", &positive_length_value, ARGUMENT(registration.robust_scale),
     "that kernel's width (default: from the data)"},
    {"--trim", "SHARE", &trim_value, ARGUMENT(registration.trim),
     "leave out this share of the worst pairs"},
    {"--color-weight", "W", &weight_value, ARGUMENT(registration.color_weight),
     "how much colour counts (default: 1)"},
    {"--landmarks", "N", &positive_count_value, ARGUMENT(registration.landmarks),
     "photogeometric: points to use (default: 16384)"},
    {"--representatives", "N", &positive_count_value, ARGUMENT(registration.representatives),
     "photogeometric: lists to search (default: 256)"},
    {"--one-shot", NULL, NULL, ARGUMENT(registration.is_one_shot),
     "photogeometric: search one list; approximate"},
    INTRINSICS_OPTION,
    {"--source-color", "PNG", &path_value, ARGUMENT(color_paths[0]),
     "the colours of a depth PNG as SOURCE"},
    {"--target-color", "PNG", &path_value, ARGUMENT(color_paths[1]),
     "the colours of a depth PNG as TARGET"},
    {"-o", "MOVED", &output_value, ARGUMENT(output_path),
     "write the moved source, in any format for clouds"},
    {"--transform", "FILE", &output_value, ARGUMENT(transform_path),
     "write the 4x4 transform, source to target"},
    {"--correspondences", "FILE", &output_value, ARGUMENT(correspondences_path),
     "write the pairs and residuals, as .csv or .npy"},
    {"--plot", "PNG", &output_value, ARGUMENT(plot_path), "draw the clouds and the residuals"},
    TRACE_OPTION,
    {0},
};

bool starts_globally(const struct arguments *arguments)
{
    return arguments->init_path && strcmp(arguments->init_path, "global") == 0;
}

static const char *guess_path(const struct arguments *arguments)
{
    return starts_globally(arguments) ? NULL : arguments->init_path;
}

enum exit_status check_register_outputs(const struct arguments *arguments)
{
    static const char *const table[] = {".csv", ".npy", NULL};
    static const char *const png[] = {".png", NULL};
    enum { SOURCE, GUESS, MOVED = 7, TRANSFORM, COUNT = 12 };
    const struct named_path paths[COUNT] = {
        [SOURCE] = {arguments->files[0], "the source", NULL},
        [GUESS] = {guess_path(arguments), "the first guess", NULL},
        {arguments->files[1], "the target", NULL},
        {arguments->color_paths[0], "the source's colours", NULL},
        {arguments->color_paths[1], "the target's colours", NULL},
        {arguments->intrinsics_path, "the intrinsics", NULL},
        {arguments->residual_path, "the residual", NULL},
        [MOVED] = {arguments->output_path, "the moved cloud", NULL},
        [TRANSFORM] = {arguments->transform_path, "the transform", NULL},
        {arguments->correspondences_path, "the correspondences", table},
        {arguments->plot_path, "the picture", png},
        {arguments->trace_path, "the trace", NULL},
    };
    for (size_t output = MOVED; output < COUNT; output++) {
        struct named_path to_keep[COUNT] = {0};
        memcpy(to_keep, paths, output * sizeof *paths);
        /* The moved cloud may replace the source, and the transform the first guess. */
        if (output == MOVED || output == TRANSFORM)
            to_keep[output == MOVED ? SOURCE : GUESS].path = NULL;
        RETURN_IF_FAILED(check_output(paths[output], to_keep));
    }
    return check_cloud_format(arguments);
}

static void warn_of_idle_options(const pcell_registration_options *options)
{
    pcell_registration_options usual;
    pcell_registration_options_init(&usual);
    const bool sets_landmarks = options->landmarks != usual.landmarks || options->is_one_shot ||
                                options->representatives != usual.representatives;
    if (sets_landmarks && options->method != PCELL_METHOD_PHOTOGEOMETRIC)
        warn_user("--landmarks, --representatives and --one-shot have no effect without --method "
                  "photogeometric");
    if (options->color_weight != usual.color_weight && !method_uses_color(options->method))
        warn_user("--color-weight has no effect without --method color or photogeometric");
    if (options->neighbors != usual.neighbors && options->method == PCELL_METHOD_PHOTOGEOMETRIC)
        warn_user("--neighbors has no effect with --method photogeometric");
    if (options->locks_center && options->free_components == PCELL_FREE_ALL)
        warn_user("--about-center has no effect without --free");
    if (options->seed != usual.seed && !options->is_global)
        warn_user("--seed has no effect without --init global");
}

static void settle_residual_options(const struct arguments *arguments,
                                    pcell_registration_options *options)
{
    const bool shapes_residual =
        arguments->settings.count > 0 || arguments->compile.engine != PCELL_ENGINE_AUTO;
    if (shapes_residual && !arguments->residual_path)
        warn_user("--set and --engine have no effect without --residual");
    if (arguments->residual_path && options->method != PCELL_METHOD_GICP) {
        warn_user("--method has no effect with --residual");
        options->method = PCELL_METHOD_GICP;
    }
}

enum exit_status settle_register_options(const struct arguments *arguments,
                                         pcell_registration_options *options)
{
    *options = arguments->registration;
    options->is_global = starts_globally(arguments);
    settle_residual_options(arguments, options);
    warn_of_idle_options(options);
    if (!guess_path(arguments))
        return STATUS_SUCCESS;
    return checked(pcell_transform_read(guess_path(arguments), &options->initial));
}
