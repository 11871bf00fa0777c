/* A small font of pen strokes.
 *
 * y runs up from the baseline: small letters reach 10, capitals 14, and tails go down to -4.
 * In `strokes`, "x,y" draws a line to that point, and "(x,y,rx,ry,from,to)" draws along the ellipse
 * around it, between two angles in degrees. The pen starts lifted, and ";" lifts it again.
 */
#ifndef COMMANDS_PLOT_GLYPHS_H
#define COMMANDS_PLOT_GLYPHS_H

enum { CAPITAL_HEIGHT = 14, GLYPH_TOP = 16, GLYPH_BOTTOM = -5 };

struct glyph {
    double width;
    const char *strokes;
};

/* For printable ASCII and the degree sign. Any other character gets a question mark. */
struct glyph glyph_for(unsigned code_point);

#endif
