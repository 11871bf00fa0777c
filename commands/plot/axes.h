/* The frame of a chart: grid lines at round values, their labels, and the names of the axes. */
#ifndef COMMANDS_PLOT_AXES_H
#define COMMANDS_PLOT_AXES_H

#include "commands/plot/text.h"

#include <stdbool.h>

/* `first` is the value at the left or at the bottom, and may be the larger. */
struct axis {
    double first;
    double last;
    const char *name;
    bool is_whole; /* It counts, and so has no marks between the integers. */
};

void axes_draw(struct canvas *canvas, struct box box, struct axis across, struct axis up);

/* The least of 1, 2 and 5 times a power of ten that is at least `length`. */
double round_length(double length);

/* A multiple of `step`, with the decimals that it needs. */
struct words words_of_multiple(double value, double step);

#endif
