/* The picture of a registration: both clouds before and after, and the residuals. */
#ifndef COMMANDS_PLOT_PLOT_H
#define COMMANDS_PLOT_PLOT_H

#include "commands/pair_list.h"
#include "commands/register_report.h"

struct plot {
    const struct register_report *report;
    pcell_points source;
    pcell_points target;
    struct pair_list pairs;
    bool has_first_guess;
    const char *unit; /* NULL if it is not known. */
};

enum exit_status write_plot(const char *path, const struct plot *plot);

#endif
