/* The report of a registration, for people. */
#include "commands/messages.h"
#include "commands/option_values.h"
#include "commands/register_report.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

/* Below these, a fit can settle almost anywhere. */
static const double LOW_FITNESS = 0.3;
enum { FEW_PAIRS = 30, FEW_INLIERS = 12 };

/* A plane leaves two shifts and a turn open. */
enum { WEAK_IN_A_PLANE = 3 };

static const struct explanation {
    const char *words;
    const char *advice;
} outcomes[] = {
    [PCELL_NOT_RUN] = {"not run", NULL},
    [PCELL_CONVERGED] = {"converged", NULL},
    [PCELL_ITERATION_LIMIT] = {"not converged: it reached the iteration limit",
                               "Raise --max-iterations, or start closer with --init."},
    [PCELL_DEGENERATE] = {"degenerate: the shapes do not fix the motion in every direction",
                          "Do not trust the weak directions. Include surfaces that face along "
                          "them."},
    [PCELL_NO_CORRESPONDENCES] =
        {"not converged: no source point has a target point near it",
         "Check that the clouds overlap and share a unit; give a first "
         "guess with --init FILE or --init global, or raise --max-distance."},
    [PCELL_TOO_FEW_POINTS] = {"not converged: a cloud has fewer than three usable points",
                              "Look at the files with 'pointcell info', and lower --voxel if you "
                              "gave it."},
};

static bool may_be_two_dimensional(const struct register_report *report)
{
    return report->result.outcome == PCELL_DEGENERATE && !report->options->objective &&
           report->options->method != PCELL_METHOD_POINT &&
           report->result.weak_direction_count >= WEAK_IN_A_PLANE;
}

static const struct explanation *explain(const pcell_registration *result)
{
    static const struct explanation nowhere_defined = {
        "not converged: the residual or its derivative is not finite at any pair",
        "Look for a division by zero, or a root or logarithm of a number that is not positive."};
    if (result->outcome == PCELL_NO_CORRESPONDENCES && result->undefined_pairs > 0)
        return &nowhere_defined;
    return &outcomes[result->outcome];
}

static void print_outcome(FILE *stream, const struct register_report *report)
{
    const pcell_registration *result = &report->result;
    const struct explanation *explanation = explain(result);
    fprintf(stream, "Status:    %s (%s, %u iteration%s)\n", explanation->words,
            method_word(report->options), result->iterations, result->iterations == 1 ? "" : "s");
    if (explanation->advice)
        fprintf(stream, "           %s\n", explanation->advice);
    if (may_be_two_dimensional(report))
        fputs("           If these are 2-D scans, use --method point.\n", stream);
}

static void print_transform(FILE *stream, const pcell_transform *transform)
{
    fputs("\nTransform from source to target, row by row: target = T * (x, y, z, 1)\n", stream);
    for (size_t i = 0; i < 4; i++) {
        const double *row = transform->m[i];
        fprintf(stream, "%23.17g %23.17g %23.17g %23.17g\n", row[0], row[1], row[2], row[3]);
    }
    fputc('\n', stream);
}

/* What follows a length: a blank and the unit, or nothing. */
struct suffix {
    char text[16];
};

static struct suffix unit_suffix(const struct register_report *report)
{
    struct suffix suffix = {""};
    if (report->unit)
        snprintf(suffix.text, sizeof suffix.text, " %s", report->unit);
    return suffix;
}

static void print_motion(FILE *stream, const struct register_report *report)
{
    const pcell_registration *result = &report->result;
    const double *motion = result->center_motion;
    fprintf(stream, "Motion:    %.6g%s along (%.6g, %.6g, %.6g), and a turn of %.6g degrees,\n",
            hypot(hypot(motion[0], motion[1]), motion[2]), unit_suffix(report).text, motion[0],
            motion[1], motion[2], result->rotation_degrees);
    fprintf(stream, "           at the source's centre (%.10g, %.10g, %.10g)\n", result->center[0],
            result->center[1], result->center[2]);
}

static void print_fit(FILE *stream, const struct register_report *report)
{
    const pcell_registration *result = &report->result;
    fprintf(stream, "Fitness:   %.4f (%zu pairs within %.4g%s)\n", result->fitness,
            result->correspondences, result->max_distance, unit_suffix(report).text);
    if (isnan(result->rmse))
        fputs("RMSE:      none, since there are no pairs\n", stream);
    else
        fprintf(stream, "RMSE:      %.6g%s\n", result->rmse,
                report->unit ? unit_suffix(report).text : " in the files' unit");
}

static void print_residual(FILE *stream, const struct register_report *report)
{
    const pcell_compiled *compiled = pcell_objective_describe(report->options->objective);
    fprintf(stream, "Residual:  %s (engine: %s), undefined at %zu pairs\n", report->residual_path,
            pcell_engine_name(compiled->engine), report->result.undefined_pairs);
}

static void print_weak_directions(FILE *stream, const pcell_registration *result)
{
    if (result->weak_direction_count == 0 && result->correspondences > 0)
        fputs("Weak:      no direction\n", stream);
    for (unsigned i = 0; i < result->weak_direction_count; i++) {
        const pcell_direction *weak = &result->weak_directions[i];
        fprintf(stream, "%-11s%s", i == 0 ? "Weak:" : "", weak->name);
        if (strcmp(weak->name, "scale") != 0)
            fprintf(stream, ": %s (%.3f, %.3f, %.3f)",
                    weak->is_rotation ? "a turn about" : "a shift along", weak->axis[0],
                    weak->axis[1], weak->axis[2]);
        fputc('\n', stream);
    }
}

static bool is_weak(const pcell_registration *result, const char *name)
{
    for (unsigned i = 0; i < result->weak_direction_count; i++) {
        if (strcmp(result->weak_directions[i].name, name) == 0)
            return true;
    }
    return false;
}

/* Prints three components from `first` on, with their standard deviations times `factor`. */
static void print_deviations(FILE *stream, const struct register_report *report, unsigned first,
                             double factor)
{
    for (unsigned i = first; i < first + 3; i++) {
        const char *name = component_word(1U << i);
        fprintf(stream, "%s%s ", i > first ? ", " : "", name);
        if (!(report->options->free_components & 1U << i))
            fputs("locked", stream);
        else if (is_weak(&report->result, name))
            fputs("unknown", stream);
        else
            fprintf(stream, "%.2g", factor * sqrt(report->result.covariance[i][i]));
    }
}

static void print_uncertainty(FILE *stream, const struct register_report *report)
{
    fputs("Std. dev.: ", stream);
    if (report->unit)
        fprintf(stream, "in %s, ", report->unit);
    print_deviations(stream, report, 0, 1);
    fputs("; in degrees, ", stream);
    print_deviations(stream, report, 3, 180 / M_PI);
    fputc('\n', stream);
}

static void warn_of_few_inliers(const pcell_registration *result)
{
    if (result->feature_inliers == 0)
        warn_user("the global search found no pose that fits the clouds' features; check that they "
                  "overlap and share a unit, or give a first guess with --init FILE");
    else if (result->feature_inliers < FEW_INLIERS)
        warn_user("only %zu of %zu feature matches support the global search's pose; check the "
                  "result, or see whether another --seed agrees",
                  result->feature_inliers, result->feature_matches);
}

void warn_of_thin_support(const struct register_report *report)
{
    const pcell_registration *result = &report->result;
    if (report->options->is_global && result->outcome != PCELL_TOO_FEW_POINTS)
        warn_of_few_inliers(result);

    /* The other outcomes come with their own advice. */
    if (result->outcome != PCELL_CONVERGED && result->outcome != PCELL_DEGENERATE)
        return;
    if (result->correspondences < FEW_PAIRS)
        warn_user("the result rests on only %zu pairs of points; check it before you use it",
                  result->correspondences);
    else if (result->fitness < LOW_FITNESS)
        warn_user("only %.1f%% of the source lies on the target; unless they overlap that little, "
                  "the result is wrong: %s",
                  100 * result->fitness,
                  report->options->is_global
                      ? "try another --seed, or --init FILE"
                      : "start closer with --init FILE, or try --init global");
}

void warn_about_residual(const struct register_report *report)
{
    const pcell_compiled *compiled = pcell_objective_describe(report->options->objective);
    if (compiled->why_not_compiled[0])
        warn_user("the residual was interpreted, which is slower: %s", compiled->why_not_compiled);
    const size_t undefined = report->result.undefined_pairs;
    if (undefined > 0)
        warn_user("%zu of %zu pairs were left out, since a residual or its derivative is not "
                  "finite there",
                  undefined, MAX(undefined, report->result.correspondences));
}

void register_report_print(FILE *stream, const struct register_report *report)
{
    const pcell_registration *result = &report->result;
    print_outcome(stream, report);
    print_transform(stream, &result->transform);
    if (result->outcome != PCELL_TOO_FEW_POINTS) {
        print_motion(stream, report);
        if (report->options->estimates_scale)
            fprintf(stream, "Scale:     %.9g\n", result->scale);
        if (report->options->is_global)
            fprintf(stream, "Features:  %zu of %zu matches fit the first guess\n",
                    result->feature_inliers, result->feature_matches);
        print_fit(stream, report);
    }
    if (result->correspondences > 0)
        print_uncertainty(stream, report);
    print_weak_directions(stream, result);
    if (report->options->objective)
        print_residual(stream, report);
    fprintf(stream, "Skipped:   %zu of %zu source points, %zu of %zu target points\n",
            result->skipped_source_points, report->source_points, result->skipped_target_points,
            report->target_points);
    print_segments_and_seconds(stream, &report->usage, &report->seconds);
}
