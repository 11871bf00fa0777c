#include "commands/plot/panel.h"

#include "commands/plot/axes.h"
#include "commands/plot/layer.h"

#include <math.h>
#include <stdlib.h>

static double column_of(const struct panel *panel, double value)
{
    return panel->box.width / 2.0 + (value - panel->centre[panel->view.across]) / panel->pixel;
}

static double line_of(const struct panel *panel, double value)
{
    const double height = (value - panel->centre[panel->view.up]) / panel->pixel;
    return panel->box.height / 2.0 + (panel->view.is_flipped ? height : -height);
}

static enum exit_status make_layer(struct layer *layer, const struct panel *panel,
                                   const struct posed_cloud *cloud)
{
    RETURN_IF_FAILED(layer_create(layer, panel->box.width, panel->box.height));
    const struct view view = panel->view;
    const bool is_seen_from_above = ((view.across + 1) % 3 == view.up) != view.is_flipped;
    for (size_t row = 0; row < cloud->points.count; row++) {
        double point[3];
        if (!posed_point(cloud, row, point))
            continue;
        const double x = column_of(panel, point[view.across]);
        const double y = line_of(panel, point[view.up]);
        const double depth = (point[view.depth] - panel->centre[view.depth]) / panel->pixel;
        if (x >= 0 && x < panel->box.width && y >= 0 && y < panel->box.height)
            layer_add(layer, x, y, is_seen_from_above ? depth : -depth, panel->dot_radius);
    }
    layer_finish(layer);
    return STATUS_SUCCESS;
}

/* What both clouds cover gets the third colour, and what is left over of one gets its own. */
static void paint_layers(struct canvas *canvas, struct box box, const struct layer *source,
                         const struct layer *target)
{
    for (int y = 0; y < box.height; y++) {
        for (int x = 0; x < box.width; x++) {
            const double of_source = layer_strength(source, x, y);
            const double of_target = layer_strength(target, x, y);
            if (of_source + of_target == 0)
                continue;
            const double shared = fmin(of_source, of_target);
            if (shared < 1)
                canvas_blend(canvas, box.left + x, box.top + y,
                             of_source > of_target ? SOURCE_COLOR : TARGET_COLOR,
                             fabs(of_source - of_target) / (1 - shared));
            canvas_blend(canvas, box.left + x, box.top + y, OVERLAP_COLOR, shared);
        }
    }
}

static struct words axis_name(const struct panel *panel, int axis)
{
    return panel->unit ? words_of("%c (%s)", "xyz"[axis], panel -> unit)
                       : words_of("%c", "xyz"[axis]);
}

static struct axis axis_of(const struct panel *panel, int axis, int pixels, const char *name)
{
    const double half = pixels * panel->pixel / 2;
    return (struct axis){panel->centre[axis] - half, panel->centre[axis] + half, name, false};
}

static void draw_frame(struct canvas *canvas, const struct panel *panel)
{
    const struct view view = panel->view;
    const struct words across = axis_name(panel, view.across);
    const struct words up = axis_name(panel, view.up);
    const int height = view.is_flipped ? -panel->box.height : panel->box.height;
    axes_draw(canvas, panel->box, axis_of(panel, view.across, panel->box.width, across.text),
              axis_of(panel, view.up, height, up.text));
}

/* It stands above the panel's right end, where it hides no point. */
static void draw_scale_bar(struct canvas *canvas, const struct panel *panel)
{
    const double length = round_length(panel->pixel * panel->box.width / 14);
    const int pixels = (int)round(length / panel->pixel);
    const int left = panel->box.left + panel->box.width - pixels;
    const int baseline = panel->box.top - 14;
    canvas_fill(canvas, (struct box){left, baseline - 9, pixels, 6}, INK);
    canvas_fill(canvas, (struct box){left + 1, baseline - 8, pixels / 2 - 1, 4}, PAPER);

    const char *unit = panel->unit ? panel->unit : length == 1 ? "unit" : "units";
    const struct words label = words_of("%s %s", words_of_multiple(length, length).text, unit);
    text_draw(canvas, LABEL_STYLE, ANCHOR_END, left - 8, baseline, label.text);
}

enum exit_status panel_draw(struct canvas *canvas, const struct panel *panel)
{
    struct layer source_layer = {0};
    struct layer target_layer = {0};
    enum exit_status status = make_layer(&source_layer, panel, &panel->source);
    if (status == STATUS_SUCCESS)
        status = make_layer(&target_layer, panel, &panel->target);
    if (status == STATUS_SUCCESS) {
        draw_frame(canvas, panel);
        paint_layers(canvas, panel->box, &source_layer, &target_layer);
        draw_scale_bar(canvas, panel);
    }
    free(source_layer.cells);
    free(target_layer.cells);
    return status;
}

void panel_mark_section(struct canvas *canvas, const struct panel *panel, struct section section)
{
    enum { LENGTH = 12, HALF_HEIGHT = 6 };
    const struct box box = panel->box;
    const int middle = box.top + (int)line_of(panel, (section.lowest + section.highest) / 2);
    for (int rise = -HALF_HEIGHT; rise <= HALF_HEIGHT; rise++) {
        const int length = LENGTH - abs(rise) * LENGTH / HALF_HEIGHT;
        const int y = middle + rise;
        canvas_fill(canvas, (struct box){box.left, y, length, 1}, INK);
        canvas_fill(canvas, (struct box){box.left + box.width - length, y, length, 1}, INK);
    }
}
