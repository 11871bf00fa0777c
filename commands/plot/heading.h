/* The top of the picture: the outcome in words, and the legend. */
#ifndef COMMANDS_PLOT_HEADING_H
#define COMMANDS_PLOT_HEADING_H

#include "commands/plot/canvas.h"
#include "commands/plot/plot.h"

void heading_draw(struct canvas *canvas, struct box box, const struct plot *plot);

#endif
