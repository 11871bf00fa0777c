#include "commands/plot/text.h"

#include "commands/plot/glyphs.h"

#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_LINES = 96, DEGREES_PER_LINE = 15 };

/* Between two glyphs, in their own unit, without the pen's width. */
static const double GAP = 2.0;

struct spot {
    double x;
    double y;
};

/* A glyph's strokes as straight lines. */
struct trail {
    struct spot from[MOST_LINES];
    struct spot to[MOST_LINES];
    int count;
    struct spot pen;
    bool pen_is_down;
};

struct words words_of(const char *format, ...)
{
    struct words words;
    va_list values;
    va_start(values, format);
    vsnprintf(words.text, sizeof words.text, format, values);
    va_end(values);
    return words;
}

struct words words_of_length(double length)
{
    if (!(length >= 1e-7 && length < 1e9))
        return words_of("%.3g", length);
    return words_of("%.*f", (int)fmax(0, 2 - floor(log10(length))), length);
}

static void move_pen(struct trail *trail, struct spot spot)
{
    if (trail->pen_is_down && trail->count < MOST_LINES) {
        trail->from[trail->count] = trail->pen;
        trail->to[trail->count++] = spot;
    }
    trail->pen = spot;
    trail->pen_is_down = true;
}

/* Takes a number, and the comma or bracket after it. */
static double take_number(const char **strokes)
{
    char *end = NULL;
    const double number = strtod(*strokes, &end);
    *strokes = end + (*end == ',' || *end == ')');
    return number;
}

static struct spot take_spot(const char **strokes)
{
    const double x = take_number(strokes);
    return (struct spot){x, take_number(strokes)};
}

static void follow_arc(struct trail *trail, const char **strokes)
{
    const struct spot centre = take_spot(strokes);
    const struct spot radii = take_spot(strokes);
    const double first = take_number(strokes);
    const double sweep = take_number(strokes) - first;
    const int lines = (int)ceil(fabs(sweep) / DEGREES_PER_LINE);
    for (int i = 0; i <= lines; i++) {
        const double angle = (first + sweep * i / lines) * M_PI / 180;
        move_pen(trail,
                 (struct spot){centre.x + radii.x * cos(angle), centre.y + radii.y * sin(angle)});
    }
}

static void follow_strokes(struct trail *trail, const char *strokes)
{
    while (*strokes) {
        if (*strokes == '(') {
            strokes++;
            follow_arc(trail, &strokes);
        } else if (*strokes == ' ' || *strokes == ';') {
            trail->pen_is_down = *strokes++ == ' ';
        } else {
            move_pen(trail, take_spot(&strokes));
        }
    }
}

static double squared_distance_to_line(struct spot spot, struct spot from, struct spot to)
{
    const struct spot line = {to.x - from.x, to.y - from.y};
    const struct spot offset = {spot.x - from.x, spot.y - from.y};
    const double along = offset.x * line.x + offset.y * line.y;
    const double squared_length = line.x * line.x + line.y * line.y;
    const double share = along <= 0 ? 0 : along >= squared_length ? 1 : along / squared_length;
    const struct spot gap = {offset.x - share * line.x, offset.y - share * line.y};
    return gap.x * gap.x + gap.y * gap.y;
}

static double distance_to_trail(struct spot spot, const struct trail *trail)
{
    double least = INFINITY;
    for (int i = 0; i < trail->count; i++) {
        const double squared = squared_distance_to_line(spot, trail->from[i], trail->to[i]);
        least = squared < least ? squared : least;
    }
    return sqrt(least);
}

/* For text that is turned, `origin` is (-y, x). */
static void draw_glyph(struct canvas *canvas, struct style style, struct glyph glyph,
                       struct spot origin, bool is_turned)
{
    struct trail trail = {0};
    follow_strokes(&trail, glyph.strokes);
    const double scale = style.size / CAPITAL_HEIGHT;
    const double margin = scale + style.pen;
    const int right = (int)(origin.x + glyph.width * scale + margin);
    const int bottom = (int)(origin.y - GLYPH_BOTTOM * scale + margin);
    for (int y = (int)(origin.y - GLYPH_TOP * scale - margin); y <= bottom; y++) {
        for (int x = (int)floor(origin.x - margin); x <= right; x++) {
            const struct spot spot = {(x + 0.5 - origin.x) / scale, (origin.y - y - 0.5) / scale};
            const double cover = style.pen / 2 + 0.5 - scale * distance_to_trail(spot, &trail);
            if (cover > 0)
                canvas_blend(canvas, is_turned ? y : x, is_turned ? -x : y, style.color,
                             fmin(cover, 1));
        }
    }
}

/* Takes one character. Only those of up to two bytes are decoded, since the font ends there. */
static struct glyph take_glyph(const char **text)
{
    const unsigned char *bytes = (const unsigned char *)*text;
    size_t length = 1;
    while (bytes[0] >= 0xC0 && (bytes[length] & 0xC0) == 0x80)
        length++;
    *text += length;
    return glyph_for(length == 2 ? (bytes[0] & 0x1FU) << 6 | (bytes[1] & 0x3FU) : bytes[0]);
}

static double advance(struct style style, struct glyph glyph)
{
    return (glyph.width + GAP) * style.size / CAPITAL_HEIGHT + style.pen;
}

double text_width(struct style style, const char *text)
{
    double width = 0;
    while (*text)
        width += advance(style, take_glyph(&text));
    return width;
}

static double draw_line(struct canvas *canvas, struct style style, double x, int baseline,
                        const char *text, bool is_turned)
{
    while (*text) {
        const struct glyph glyph = take_glyph(&text);
        /* Strokes are sharpest where the pen's edge meets a pixel's. */
        const struct spot origin = {x + style.pen / 2, baseline - style.pen / 2};
        draw_glyph(canvas, style, glyph, origin, is_turned);
        x += advance(style, glyph);
    }
    return x;
}

double text_draw(struct canvas *canvas, struct style style, enum anchor anchor, double x,
                 int baseline, const char *text)
{
    if (anchor != ANCHOR_START)
        x -= text_width(style, text) / (anchor == ANCHOR_MIDDLE ? 2 : 1);
    return draw_line(canvas, style, x, baseline, text, false);
}

void text_draw_upwards(struct canvas *canvas, struct style style, int baseline, double y,
                       const char *text)
{
    draw_line(canvas, style, -y - text_width(style, text) / 2, baseline, text, true);
}
