/* One line of antialiased text, in UTF-8. */
#ifndef COMMANDS_PLOT_TEXT_H
#define COMMANDS_PLOT_TEXT_H

#include "commands/plot/canvas.h"

struct style {
    double size; /* A capital's height, in pixels. */
    double pen;  /* The strokes' width. */
    struct color color;
};

#define TITLE_STYLE ((struct style){21, 2.9, INK})
#define HEADING_STYLE ((struct style){15.4, 2.2, INK})
#define BODY_STYLE ((struct style){14, 1.6, INK})
#define LABEL_STYLE ((struct style){12.6, 1.45, SOFT_INK})

/* Which part of the text stands at x. */
enum anchor { ANCHOR_START, ANCHOR_MIDDLE, ANCHOR_END };

struct words {
    char text[256];
};

/* As snprintf(), for use in place: `words_of("%d", 1).text`. */
struct words words_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Three significant digits, with no exponent unless the number is extreme. */
struct words words_of_length(double length);

double text_width(struct style style, const char *text);

/* Returns the x at which the text ends. */
double text_draw(struct canvas *canvas, struct style style, enum anchor anchor, double x,
                 int baseline, const char *text);

/* Draws text that reads upwards, with its middle at y. */
void text_draw_upwards(struct canvas *canvas, struct style style, int baseline, double y,
                       const char *text);

#endif
