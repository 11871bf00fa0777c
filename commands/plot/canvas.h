/* Pixels to draw on. Places are in pixels from the top left corner. */
#ifndef COMMANDS_PLOT_CANVAS_H
#define COMMANDS_PLOT_CANVAS_H

#include "commands/messages.h"

#include <stdint.h>

struct color {
    uint8_t red;
    uint8_t green;
    uint8_t blue;
};

#define PAPER ((struct color){255, 255, 255})
#define INK ((struct color){32, 36, 42})
#define SOFT_INK ((struct color){96, 104, 114})
#define RULE ((struct color){170, 176, 184})
#define FAINT_RULE ((struct color){235, 237, 240})

struct box {
    int left;
    int top;
    int width;
    int height;
};

struct canvas {
    int width;
    int height;
    struct color *pixels; /* The caller frees them. */
};

/* Makes a blank one. */
enum exit_status canvas_create(struct canvas *canvas, int width, int height);

/* Covers a share of a pixel, from 0 to 1. This and the next two ignore what is off the canvas. */
void canvas_blend(struct canvas *canvas, int x, int y, struct color color, double share);

void canvas_fill(struct canvas *canvas, struct box box, struct color color);

/* A line of one pixel, just outside the box. */
void canvas_frame(struct canvas *canvas, struct box box, struct color color);

enum exit_status canvas_write_png(const struct canvas *canvas, const char *path);

#endif
