/* Choosing how to look at a pair of clouds. Views run along the coordinate axes, so that their
 * frames can be labelled with the clouds' own coordinates. */
#ifndef COMMANDS_PLOT_VIEW_H
#define COMMANDS_PLOT_VIEW_H

#include "commands/messages.h"

#include <pointcell/points.h>

#include <stdbool.h>

/* What lies between two planes. One with no thickness stands for all of space. */
struct section {
    int axis;
    double lowest;
    double highest;
};

static inline bool section_cuts(struct section section)
{
    return section.lowest < section.highest;
}

/* A cloud at one pose. The view's stride must not be 0. */
struct posed_cloud {
    pcell_points points;
    pcell_transform pose;
    struct section section;
};

/* False for a row that is not drawn: one that is outside the section, not finite, or the (0, 0, 0)
 * of a missed return. */
bool posed_point(const struct posed_cloud *cloud, size_t row, double point[3]);

/* It is empty if `lowest` is above `highest`. */
struct bounds {
    double lowest[3];
    double highest[3];
};

/* Where the bulk of a cloud lies, from a sample of it. */
struct bulk {
    struct bounds bounds; /* Without the stray points. */
    double median[3];
    double area[3]; /* That it covers, seen along each axis. */
    size_t points;  /* About how many of its rows are drawn. */
};

enum exit_status measure_bulk(const struct posed_cloud *cloud, struct bulk *bulk);

struct bounds bounds_around(struct bounds first, struct bounds second);

/* The longest side. */
double bounds_size(struct bounds bounds);

/* Coordinate axes, from 0 for x to 2 for z. */
struct view {
    int across;
    int up;
    int depth;
    bool is_flipped; /* The second points down, as a camera's y does. */
};

/* The one that shows most of the target. */
struct view choose_view(pcell_points target, const struct bulk *bulk);

/* A thin one through the middle of the target, unless that has too few points to be cut. */
struct section choose_section(const struct bulk *bulk, int axis);

#endif
