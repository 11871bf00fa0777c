#include "commands/extent.h"

#include <math.h>
#include <string.h>

bool read_finite_point(pcell_points points, size_t row, double point[3])
{
    const char *start = (const char *)points.data + row * points.stride;
    for (size_t axis = 0; axis < 3; axis++) {
        if (points.type == PCELL_FLOAT64) {
            memcpy(&point[axis], start + axis * sizeof(double), sizeof(double));
        } else {
            float narrow = 0;
            memcpy(&narrow, start + axis * sizeof(float), sizeof(float));
            point[axis] = narrow;
        }
    }
    return isfinite(point[0]) && isfinite(point[1]) && isfinite(point[2]);
}

struct extent measure_extent(pcell_points points)
{
    struct extent extent = {.lowest = {NAN, NAN, NAN}, .highest = {NAN, NAN, NAN}};

    /* Summing offsets from the first point keeps the digits of map coordinates. */
    double first[3] = {NAN, NAN, NAN};
    double offset_sums[3] = {0, 0, 0};
    for (size_t row = 0; row < points.count; row++) {
        double point[3];
        if (!read_finite_point(points, row, point))
            continue;
        if (extent.finite_points == 0) {
            memcpy(first, point, sizeof point);
            memcpy(extent.lowest, point, sizeof point);
            memcpy(extent.highest, point, sizeof point);
        }
        extent.finite_points++;
        for (size_t axis = 0; axis < 3; axis++) {
            offset_sums[axis] += point[axis] - first[axis];
            if (point[axis] < extent.lowest[axis])
                extent.lowest[axis] = point[axis];
            if (point[axis] > extent.highest[axis])
                extent.highest[axis] = point[axis];
        }
    }
    for (size_t axis = 0; axis < 3; axis++)
        extent.centroid[axis] = first[axis] + offset_sums[axis] / (double)extent.finite_points;
    return extent;
}
