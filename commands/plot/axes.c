#include "commands/plot/axes.h"

#include <math.h>

enum { MOST_MARKS = 32, TICK = 5, LEAST_GAP_ACROSS = 70, LEAST_GAP_UP = 38, LABEL_GAP = 24 };

struct marks {
    int count;
    int places[MOST_MARKS]; /* In pixels from the axis's first end. */
    struct words labels[MOST_MARKS];
};

double round_length(double length)
{
    const double power = pow(10, floor(log10(length)));
    const double digit = length / power;
    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

struct words words_of_multiple(double value, double step)
{
    if (value == 0)
        return words_of("0");
    if (step < 1e-7 || fabs(value) >= 1e9)
        return words_of("%.*g", (int)fmax(1, log10(fabs(value) / step) + 2), value);
    return words_of("%.*f", (int)fmax(0, ceil(-log10(step) - 1e-6)), value);
}

static double step_for(struct axis axis, int pixels, double least_gap)
{
    const double step = round_length(fabs(axis.last - axis.first) * least_gap / pixels);
    return axis.is_whole ? fmax(step, 1) : step;
}

static void find_marks(struct axis axis, int pixels, double step, struct marks *marks)
{
    const double lowest_multiple = ceil(fmin(axis.first, axis.last) / step);
    for (marks->count = 0; marks->count < MOST_MARKS; marks->count++) {
        const double value = (lowest_multiple + marks->count) * step;
        if (!(value <= fmax(axis.first, axis.last)))
            break;
        marks->places[marks->count] =
            (int)((value - axis.first) / (axis.last - axis.first) * pixels);
        marks->labels[marks->count] = words_of_multiple(value, step);
    }
}

static void draw_across(struct canvas *canvas, struct box box, struct axis axis)
{
    /* Map coordinates have long labels, which need more room. */
    const double finest = step_for(axis, box.width, LEAST_GAP_ACROSS);
    const double longest = -fmax(fabs(axis.first), fabs(axis.last));
    const double gap = text_width(LABEL_STYLE, words_of_multiple(longest, finest).text) + LABEL_GAP;
    struct marks marks;
    find_marks(axis, box.width, fmax(finest, step_for(axis, box.width, gap)), &marks);

    const int bottom = box.top + box.height;
    for (int i = 0; i < marks.count; i++) {
        const int x = box.left + marks.places[i];
        canvas_fill(canvas, (struct box){x, box.top, 1, box.height}, FAINT_RULE);
        canvas_fill(canvas, (struct box){x, bottom, 1, TICK + 1}, RULE);
        text_draw(canvas, LABEL_STYLE, ANCHOR_MIDDLE, x + 1, bottom + 25, marks.labels[i].text);
    }
    text_draw(canvas, BODY_STYLE, ANCHOR_MIDDLE, box.left + box.width / 2.0, bottom + 49,
              axis.name);
}

static void draw_up(struct canvas *canvas, struct box box, struct axis axis)
{
    struct marks marks;
    const double gap = fmin(LEAST_GAP_UP, box.height / 5.0); /* Even a low box gets two marks. */
    find_marks(axis, box.height, step_for(axis, box.height, gap), &marks);
    const int edge = box.left - TICK - 5;
    double widest = 0;
    for (int i = 0; i < marks.count; i++) {
        const int y = box.top + box.height - marks.places[i];
        canvas_fill(canvas, (struct box){box.left, y, box.width, 1}, FAINT_RULE);
        canvas_fill(canvas, (struct box){box.left - TICK - 1, y, TICK, 1}, RULE);
        text_draw(canvas, LABEL_STYLE, ANCHOR_END, edge, y + 7, marks.labels[i].text);
        widest = fmax(widest, text_width(LABEL_STYLE, marks.labels[i].text));
    }
    text_draw_upwards(canvas, BODY_STYLE, edge - (int)widest - 12, box.top + box.height / 2.0,
                      axis.name);
}

void axes_draw(struct canvas *canvas, struct box box, struct axis across, struct axis up)
{
    draw_across(canvas, box, across);
    draw_up(canvas, box, up);
    canvas_frame(canvas, box, RULE);
}
