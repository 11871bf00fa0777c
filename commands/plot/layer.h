/* One cloud's ink in a panel. Each cloud has its own layer, so neither is drawn over the other. */
#ifndef COMMANDS_PLOT_LAYER_H
#define COMMANDS_PLOT_LAYER_H

#include "commands/messages.h"

#include <stddef.h>

struct layer {
    struct cell *cells; /* The caller frees them. */
    size_t cell_count;
    int pitch;
    double usual_ink;
};

enum exit_status layer_create(struct layer *layer, int width, int height);

/* Adds a dot inside the layer. All is in pixels, and `height` is towards the viewer. The radius is
 * up to 4, or 0 for the finest. */
void layer_add(struct layer *layer, double x, double y, double height, double radius);

/* Follows the last dot. */
void layer_finish(struct layer *layer);

/* How dark a pixel is, from 0 to 1. */
double layer_strength(const struct layer *layer, int x, int y);

#endif
