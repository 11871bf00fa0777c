/* The report of a registration, for programs. */
#include "commands/option_values.h"
#include "commands/register_report.h"

static json_t *json_of_transform(const pcell_transform *transform)
{
    json_t *rows = json_array();
    for (size_t row = 0; row < 4; row++)
        rows = json_appended(rows, json_of_numbers(transform->m[row], 4));
    return rows;
}

static json_t *json_of_matrix6(const double matrix[6][6])
{
    json_t *rows = json_array();
    for (size_t row = 0; row < 6; row++)
        rows = json_appended(rows, json_of_numbers(matrix[row], 6));
    return rows;
}

static json_t *json_of_weak_names(const pcell_registration *result)
{
    json_t *names = json_array();
    for (unsigned i = 0; i < result->weak_direction_count; i++)
        names = json_appended(names, json_string(result->weak_directions[i].name));
    return names;
}

static json_t *json_of_weak_axes(const pcell_registration *result)
{
    json_t *axes = json_array();
    for (unsigned i = 0; i < result->weak_direction_count; i++)
        axes = json_appended(axes, json_of_numbers(result->weak_directions[i].axis, 3));
    return axes;
}

static json_t *json_of_residual(const struct register_report *report)
{
    if (!report->options->objective)
        return json_null();
    const pcell_compiled *compiled = pcell_objective_describe(report->options->objective);
    const struct json_member members[] = {
        {"file", json_of_text(report->residual_path)},
        {"engine", json_string(pcell_engine_name(compiled->engine))},
        {"why_not_compiled", json_of_text_or_null(compiled->why_not_compiled)},
        {"residuals", json_of_count(compiled->residuals)},
        {"operations", json_of_count(compiled->operations)},
        {0},
    };
    return json_of_members(members);
}

json_t *register_report_json(const struct register_report *report)
{
    const pcell_registration *result = &report->result;
    const size_t skipped = result->skipped_source_points + result->skipped_target_points;
    const struct json_member members[] = {
        {"status", json_string(pcell_outcome_name(result->outcome))},
        {"transform", json_of_transform(&result->transform)},
        {"scale", json_of_number(result->scale)},
        {"iterations", json_of_count(result->iterations)},
        {"correspondences", json_of_count(result->correspondences)},
        {"undefined_pairs", json_of_count(result->undefined_pairs)},
        {"fitness", json_of_number(result->fitness)},
        {"rmse", json_of_number(result->rmse)},
        {"unit", json_of_text_or_null(report->unit ? report->unit : "")},
        {"weak_directions", json_of_weak_names(result)},
        {"weak_axes", json_of_weak_axes(result)},
        {"information", json_of_matrix6(result->information)},
        {"covariance", json_of_matrix6(result->covariance)},
        {"feature_matches", json_of_count(result->feature_matches)},
        {"feature_inliers", json_of_count(result->feature_inliers)},
        {"center", json_of_numbers(result->center, 3)},
        {"center_motion", json_of_numbers(result->center_motion, 3)},
        {"rotation_degrees", json_of_number(result->rotation_degrees)},
        {"source", json_of_text(report->source_path)},
        {"target", json_of_text(report->target_path)},
        {"source_points", json_of_count(report->source_points)},
        {"target_points", json_of_count(report->target_points)},
        {"skipped_points", json_of_count(skipped)},
        {"skipped_source_points", json_of_count(result->skipped_source_points)},
        {"skipped_target_points", json_of_count(result->skipped_target_points)},
        {"method", json_string(method_word(report->options))},
        {"residual", json_of_residual(report)},
        {"voxel", json_of_number(result->voxel)},
        {"max_distance", json_of_number(result->max_distance)},
        {"translation_tolerance", json_of_number(result->translation_tolerance)},
        {"rotation_tolerance", json_of_number(result->rotation_tolerance)},
        {"coarse_resolution", json_of_number(result->coarse_resolution)},
        {0},
    };
    return json_of_members(members);
}
