/* Where a cloud's finite points lie. */
#ifndef COMMANDS_EXTENT_H
#define COMMANDS_EXTENT_H

#include <pointcell/points.h>

#include <stdbool.h>

struct extent {
    size_t finite_points;
    /* These are NaN if there are none. */
    double centroid[3];
    double lowest[3];
    double highest[3];
};

/* `points` must be a cloud's own view, whose stride is never 0. */
struct extent measure_extent(pcell_points points);

/* Reads one row of such a view. False if it is not finite. */
bool read_finite_point(pcell_points points, size_t row, double point[3]);

#endif
