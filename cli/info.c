/* pointcell info: what a file holds. */
#include "cli/program.h"
#include "commands/cloud_input.h"
#include "commands/extent.h"
#include "commands/json.h"
#include "commands/option_values.h"
#include "commands/units.h"

#include <ctype.h>

static const char *coordinate_type(const pcell_cloud *cloud)
{
    return type_word(pcell_cloud_points(cloud).type);
}

static bool has_normals(const pcell_cloud *cloud)
{
    return pcell_cloud_normals(cloud).count > 0;
}

static json_t *json_of_point(const struct extent *extent, const double point[3])
{
    return extent->finite_points > 0 ? json_of_numbers(point, 3) : json_null();
}

static json_t *describe(const char *path, const pcell_cloud *cloud, const struct extent *extent)
{
    json_t *fields = json_array();
    for (size_t i = 0; i < pcell_cloud_field_count(cloud); i++)
        fields = json_appended(fields, json_of_text(pcell_cloud_field_name(cloud, i)));

    const struct json_member members[] = {
        {"file", json_of_text(path)},
        {"format", json_of_text(pcell_cloud_format(cloud))},
        {"coordinate_system", json_of_text_or_null(pcell_cloud_coordinate_system(cloud))},
        {"unit", json_of_text_or_null(pcell_cloud_unit(cloud))},
        {"points", json_of_count(pcell_cloud_points(cloud).count)},
        {"finite_points", json_of_count(extent->finite_points)},
        {"width", json_of_count(pcell_cloud_points(cloud).width)},
        {"centroid", json_of_point(extent, extent->centroid)},
        {"minimum", json_of_point(extent, extent->lowest)},
        {"maximum", json_of_point(extent, extent->highest)},
        {"coordinate_type", json_string(coordinate_type(cloud))},
        {"has_color", json_boolean(pcell_cloud_has_color(cloud))},
        {"has_normals", json_boolean(has_normals(cloud))},
        {"fields", fields},
        {"left_out", json_of_text(pcell_cloud_left_out(cloud))},
        {0},
    };
    return json_of_members(members);
}

static void print_point(const char *label, const double point[3])
{
    printf("%-13s%.12g %.12g %.12g\n", label, point[0], point[1], point[2]);
}

/* Text that comes from the file must not steer the terminal. */
static void print_safely(const char *text)
{
    for (; *text; text++)
        putchar(iscntrl((unsigned char)*text) ? '?' : *text);
}

static void print_if_any(const char *label, const char *text)
{
    if (!text[0])
        return;
    printf("%-13s", label);
    print_safely(text);
    putchar('\n');
}

static void print_fields(const pcell_cloud *cloud)
{
    printf("Fields:     ");
    for (size_t i = 0; i < pcell_cloud_field_count(cloud); i++) {
        fputs(i == 0 ? " " : ", ", stdout);
        print_safely(pcell_cloud_field_name(cloud, i));
    }
    putchar('\n');
}

static void print_report(const pcell_cloud *cloud, const struct extent *extent)
{
    const pcell_points points = pcell_cloud_points(cloud);
    print_if_any("Format:", pcell_cloud_format(cloud));
    printf("Points:      %zu (%zu finite)\n", points.count, extent->finite_points);
    if (points.width > 0)
        printf("Grid:        %zu x %zu\n", points.width, points.count / points.width);
    printf("Coordinates: %s\n", coordinate_type(cloud));
    print_if_any("System:", pcell_cloud_coordinate_system(cloud));
    print_if_any("Unit:", pcell_cloud_unit(cloud));
    if (extent->finite_points > 0) {
        print_point("Centroid:", extent->centroid);
        print_point("Minimum:", extent->lowest);
        print_point("Maximum:", extent->highest);
    }
    printf("Colour:      %s\n", pcell_cloud_has_color(cloud) ? "yes" : "no");
    printf("Normals:     %s\n", has_normals(cloud) ? "yes" : "no");
    print_fields(cloud);
    print_if_any("Not read:", pcell_cloud_left_out(cloud));
}

static enum exit_status report(const struct arguments *arguments, const pcell_cloud *cloud)
{
    const struct extent extent = measure_extent(pcell_cloud_points(cloud));
    warn_if_degrees(arguments->files[0], cloud);
    if (arguments->json)
        return json_print(stdout, describe(arguments->files[0], cloud, &extent));
    print_report(cloud, &extent);
    return STATUS_SUCCESS;
}

static enum exit_status run_info(const struct arguments *arguments)
{
    pcell_cloud *cloud = NULL;
    struct work work = work_for(arguments);
    enum exit_status status = read_clouds(&work, &cloud);
    if (status == STATUS_SUCCESS)
        status = report(arguments, cloud);
    work_end(&work);
    return status;
}

static const struct option options[] = {INTRINSICS_OPTION, {0}};

const struct command info_command = {
    .name = "info",
    .operands = "FILE",
    .file_count = 1,
    .summary = "describe the points and fields of a cloud",
    .options = options,
    .run = run_info,
};
