#include "commands/plot/view.h"

#include "commands/extent.h"
#include "commands/plot/axes.h"

#include <math.h>
#include <stdlib.h>

enum { SAMPLE_ROWS = 20000, AREA_CELLS = 32 };

/* The bounds take in what lies within MARGIN of the range that leaves STRAY_SHARE at each end. */
static const double STRAY_SHARE = 0.02;
static const double MARGIN = 0.25;

/* A plan is what people expect, so a view from the side must show this much more. */
static const double PLAN_BONUS = 2;

/* A section is a share of the cloud's length, and thicker where that would hold too few points. */
static const double THINNEST_SECTION = 0.01;
static const double SECTION_POINTS = 500;

struct sample {
    double points[SAMPLE_ROWS][3];
    double sorted[SAMPLE_ROWS];
    size_t count;
};

bool posed_point(const struct posed_cloud *cloud, size_t row, double point[3])
{
    double own[3];
    if (!read_finite_point(cloud->points, row, own) || (own[0] == 0 && own[1] == 0 && own[2] == 0))
        return false;
    for (size_t axis = 0; axis < 3; axis++) {
        const double *m = cloud->pose.m[axis];
        point[axis] = m[0] * own[0] + m[1] * own[1] + m[2] * own[2] + m[3];
    }
    const struct section section = cloud->section;
    if (section_cuts(section))
        return point[section.axis] >= section.lowest && point[section.axis] <= section.highest;
    return true;
}

/* Even steps would fall in with a scanner's lines; the golden ratio's multiples never do. */
static size_t take_sample(const struct posed_cloud *cloud, struct sample *sample)
{
    const size_t rows = cloud->points.count;
    const size_t tries = rows < SAMPLE_ROWS ? rows : SAMPLE_ROWS;
    sample->count = 0;
    for (size_t i = 0; i < tries; i++) {
        const double share = fmod((double)i * 0.6180339887498949, 1);
        const size_t row = tries == rows ? i : (size_t)(share * (double)rows);
        sample->count += posed_point(cloud, row, sample->points[sample->count]);
    }
    return tries;
}

static int ascending(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

static void measure_axis(struct sample *sample, int axis, struct bulk *bulk)
{
    double *sorted = sample->sorted;
    for (size_t i = 0; i < sample->count; i++)
        sorted[i] = sample->points[i][axis];
    qsort(sorted, sample->count, sizeof *sorted, ascending);

    size_t first = (size_t)(STRAY_SHARE * (double)sample->count);
    size_t last = sample->count - 1 - first;
    const double margin = MARGIN * (sorted[last] - sorted[first]);
    const double lowest = sorted[first] - margin;
    const double highest = sorted[last] + margin;
    while (first > 0 && sorted[first - 1] >= lowest)
        first--;
    while (last + 1 < sample->count && sorted[last + 1] <= highest)
        last++;
    bulk->bounds.lowest[axis] = sorted[first];
    bulk->bounds.highest[axis] = sorted[last];
    bulk->median[axis] = sorted[sample->count / 2];
}

static double area_along(const struct sample *sample, struct bounds bounds, int axis)
{
    const int across = (axis + 1) % 3;
    const int up = (axis + 2) % 3;
    const double cell = bounds_size(bounds) / AREA_CELLS;
    bool is_covered[AREA_CELLS][AREA_CELLS] = {0};
    double area = 0;
    for (size_t i = 0; i < sample->count && cell > 0; i++) {
        const double x = (sample->points[i][across] - bounds.lowest[across]) / cell;
        const double y = (sample->points[i][up] - bounds.lowest[up]) / cell;
        if (x >= 0 && x < AREA_CELLS && y >= 0 && y < AREA_CELLS && !is_covered[(int)y][(int)x]) {
            is_covered[(int)y][(int)x] = true;
            area += cell * cell;
        }
    }
    return area;
}

enum exit_status measure_bulk(const struct posed_cloud *cloud, struct bulk *bulk)
{
    *bulk = (struct bulk){
        .bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}}};
    struct sample *sample = malloc(sizeof *sample);
    if (!sample)
        return fail_out_of_memory();
    const size_t tries = take_sample(cloud, sample);
    if (sample->count > 0) {
        bulk->points = cloud->points.count * sample->count / tries;
        for (int axis = 0; axis < 3; axis++)
            measure_axis(sample, axis, bulk);
        for (int axis = 0; axis < 3; axis++)
            bulk->area[axis] = area_along(sample, bulk->bounds, axis);
    }
    free(sample);
    return STATUS_SUCCESS;
}

struct bounds bounds_around(struct bounds first, struct bounds second)
{
    for (int axis = 0; axis < 3; axis++) {
        first.lowest[axis] = fmin(first.lowest[axis], second.lowest[axis]);
        first.highest[axis] = fmax(first.highest[axis], second.highest[axis]);
    }
    return first;
}

double bounds_size(struct bounds bounds)
{
    double size = 0;
    for (int axis = 0; axis < 3; axis++)
        size = fmax(size, bounds.highest[axis] - bounds.lowest[axis]);
    return size;
}

struct view choose_view(pcell_points target, const struct bulk *bulk)
{
    enum { X, Y, Z };
    const bool is_camera_frame = target.width > 0 && bulk->bounds.lowest[Z] > 0 &&
                                 bulk->bounds.lowest[X] < 0 && bulk->bounds.highest[X] > 0;
    if (is_camera_frame || PLAN_BONUS * bulk->area[Z] >= fmax(bulk->area[X], bulk->area[Y]))
        return (struct view){X, Y, Z, is_camera_frame};
    return bulk->area[Y] >= bulk->area[X] ? (struct view){X, Z, Y, false}
                                          : (struct view){Y, Z, X, false};
}

struct section choose_section(const struct bulk *bulk, int axis)
{
    const double share = fmax(THINNEST_SECTION, SECTION_POINTS / (double)(bulk->points + 1));
    const double half = share * (bulk->bounds.highest[axis] - bulk->bounds.lowest[axis]) / 2;
    if (share > 0.5 || !(half > 0))
        return (struct section){0};
    const double step = round_length(half / 4);
    return (struct section){axis, step * round((bulk->median[axis] - half) / step),
                            step * round((bulk->median[axis] + half) / step)};
}
