#include "commands/units.h"

#include "commands/cloud_input.h"
#include "commands/extent.h"

#include <math.h>
#include <string.h>

#define PROJECT_IT "so distances between its points mean nothing; project it first, as to UTM"

enum { MOST_SAMPLES = 4096 };

/* Beside heights in metres, a survey in degrees is a needle: a degree is 100 km. No object is as
 * slender as the first of these. Poles reach the second, but lie nearer to their origin. */
static const double NEEDLE_HEIGHT_PER_WIDTH = 300;
static const double POLE_HEIGHT_PER_WIDTH = 20;
static const double REMOTE_DISTANCE_PER_WIDTH = 500;
static const double WIDEST_SURVEY_DEGREES = 2;

const char *length_unit(const struct arguments *arguments, size_t file, const pcell_cloud *cloud)
{
    const char *unit = is_depth_image(arguments, file) ? "m" : pcell_cloud_unit(cloud);
    return unit[0] && strcmp(unit, "degrees") != 0 ? unit : NULL;
}

static struct extent measure_sample(pcell_points points)
{
    const size_t step = points.count / MOST_SAMPLES + 1;
    points.count = (points.count + step - 1) / step;
    points.stride *= step;
    return measure_extent(points);
}

/* Either may be the latitude. */
static bool is_on_globe(double x, double y)
{
    return fmin(fabs(x), fabs(y)) <= 90 && fmax(fabs(x), fabs(y)) <= 360;
}

static bool looks_like_degrees(pcell_points points)
{
    const struct extent extent = measure_sample(points);
    double sides[3];
    for (size_t axis = 0; axis < 3; axis++)
        sides[axis] = extent.highest[axis] - extent.lowest[axis];
    const double width = fmax(sides[0], sides[1]);
    const double height = sides[2];
    const double distance = hypot(extent.centroid[0], extent.centroid[1]);
    if (!is_on_globe(extent.centroid[0], extent.centroid[1]) || distance < 1 ||
        !(width > 0 && width < WIDEST_SURVEY_DEGREES))
        return false;
    if (distance > REMOTE_DISTANCE_PER_WIDTH * width)
        return height == 0 || height > POLE_HEIGHT_PER_WIDTH * width;
    return height > NEEDLE_HEIGHT_PER_WIDTH * width;
}

void warn_if_like_degrees(const char *path, pcell_points points)
{
    if (looks_like_degrees(points))
        warn_user("%s: x and y look like degrees of longitude and latitude, " PROJECT_IT, path);
}

void warn_if_degrees(const char *path, const pcell_cloud *cloud)
{
    const char *unit = pcell_cloud_unit(cloud);
    if (strcmp(unit, "degrees") == 0)
        warn_user("%s: x and y are degrees of longitude and latitude, " PROJECT_IT, path);
    else if (!unit[0])
        warn_if_like_degrees(path, pcell_cloud_points(cloud));
}

static bool are_stated_and_differ(const char *first, const char *second)
{
    return first && second && first[0] && second[0] && strcmp(first, second) != 0;
}

void warn_of_different_systems(const struct arguments *arguments, pcell_cloud *const clouds[2])
{
    const char *const *paths = arguments->files;
    const char *systems[2];
    const char *units[2];
    for (size_t i = 0; i < 2; i++) {
        systems[i] = pcell_cloud_coordinate_system(clouds[i]);
        units[i] = length_unit(arguments, i, clouds[i]);
    }
    if (are_stated_and_differ(units[0], units[1]))
        warn_user("the units differ: %s is in %s, and %s in %s; convert one of them first",
                  paths[0], units[0], paths[1], units[1]);
    if (are_stated_and_differ(systems[0], systems[1]))
        warn_user("the coordinate systems differ: %s states %s, and %s states %s; neither is "
                  "converted",
                  paths[0], systems[0], paths[1], systems[1]);
}
