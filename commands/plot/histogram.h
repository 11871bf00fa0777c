/* The histogram of the residuals. */
#ifndef COMMANDS_PLOT_HISTOGRAM_H
#define COMMANDS_PLOT_HISTOGRAM_H

#include "commands/pair_list.h"
#include "commands/plot/canvas.h"

/* `unit` is NULL if it is not known. */
void histogram_draw(struct canvas *canvas, struct box box, struct pair_list pairs,
                    const char *unit);

#endif
