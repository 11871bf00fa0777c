/* The page: a heading, a column for before and one for after, and the histogram. Each column has a
 * view of the whole, and under it a thin section, in which two surfaces that differ show as two. */
#include "commands/plot/plot.h"

#include "commands/plot/heading.h"
#include "commands/plot/histogram.h"
#include "commands/plot/panel.h"
#include "commands/plot/text.h"

#include <math.h>
#include <stdlib.h>

/* In pixels. */
enum {
    PAGE_WIDTH = 1600,
    LEFT_MARGIN = 128,
    PANEL_WIDTH = 652,
    CONTENT_WIDTH = 2 * PANEL_WIDTH + LEFT_MARGIN,
    HEADING_TOP = 24,
    HEADING_HEIGHT = 88,
    FIRST_ROW_TOP = 172,
    ROW_GAP = 104,
    BOTTOM_MARGIN = 72,
    LOWEST_PANEL = 120,
    TALLEST_VIEW = 560,
    TALLEST_SECTION = 300,
    HISTOGRAM_HEIGHT = 170
};

static const double PADDING = 1.06;

/* Before and after share their bounds unless that shrinks the clouds by more than this. */
static const double TOLERATED_SHRINKING = 1.6;

enum { BEFORE, AFTER, COLUMNS };
enum { WHOLE, SECTION, ROWS };

struct page {
    struct panel panels[ROWS][COLUMNS];
    struct box histogram;
};

/* Gives empty bounds, and those of one point, a size. */
static struct bounds with_size(struct bounds bounds)
{
    const bool is_empty = bounds.lowest[0] > bounds.highest[0];
    if (!is_empty && bounds_size(bounds) > 0)
        return bounds;
    for (int axis = 0; axis < 3; axis++) {
        const double centre = is_empty ? 0 : bounds.lowest[axis];
        const double half = fmax(1, 1e-6 * fabs(centre));
        bounds.lowest[axis] = centre - half;
        bounds.highest[axis] = centre + half;
    }
    return bounds;
}

static enum exit_status find_bounds(const struct panel row[COLUMNS], struct bounds bounds[COLUMNS])
{
    struct bulk target;
    RETURN_IF_FAILED(measure_bulk(&row[AFTER].target, &target));
    for (int i = 0; i < COLUMNS; i++) {
        struct bulk source;
        RETURN_IF_FAILED(measure_bulk(&row[i].source, &source));
        bounds[i] = with_size(bounds_around(source.bounds, target.bounds));
    }
    const struct bounds both = bounds_around(bounds[BEFORE], bounds[AFTER]);
    if (bounds_size(both) <= TOLERATED_SHRINKING * bounds_size(bounds[AFTER]))
        bounds[BEFORE] = bounds[AFTER] = both;
    return STATUS_SUCCESS;
}

static double padded_side(struct bounds bounds, int axis)
{
    return PADDING * (bounds.highest[axis] - bounds.lowest[axis]);
}

static double pixel_to_fit(struct bounds bounds, struct view view, int height)
{
    const double pixel =
        fmax(padded_side(bounds, view.across) / PANEL_WIDTH, padded_side(bounds, view.up) / height);
    return pixel > 0 ? pixel : bounds_size(bounds) / PANEL_WIDTH;
}

static int height_for(struct bounds bounds, struct view view, int tallest)
{
    const double height = padded_side(bounds, view.up) / pixel_to_fit(bounds, view, tallest);
    return (int)fmax(ceil(height), LOWEST_PANEL);
}

/* Places a row of panels at `*top`, which then moves below them, and fits them to their clouds. */
static enum exit_status fit_row(struct panel row[COLUMNS], int tallest, int *top)
{
    struct bounds bounds[COLUMNS];
    RETURN_IF_FAILED(find_bounds(row, bounds));
    const int height = height_for(bounds[AFTER], row[AFTER].view, tallest);
    for (int i = 0; i < COLUMNS; i++) {
        const int left = LEFT_MARGIN + i * (PANEL_WIDTH + LEFT_MARGIN);
        row[i].box = (struct box){left, *top, PANEL_WIDTH, height};
        row[i].pixel = pixel_to_fit(bounds[i], row[i].view, height);
        for (int axis = 0; axis < 3; axis++)
            row[i].centre[axis] = (bounds[i].lowest[axis] + bounds[i].highest[axis]) / 2;
    }
    *top += height + ROW_GAP;
    return STATUS_SUCCESS;
}

/* Fewer points get larger dots. */
static double dot_radius_for(size_t points)
{
    const double radius = 16 / sqrt(sqrt((double)points + 1));
    return radius < 0.9 ? 0 : fmin(radius, 4);
}

static struct panel section_of(struct panel panel, const struct bulk *target)
{
    const struct view whole = panel.view;
    panel.view = (struct view){whole.across, whole.depth, whole.up, false};
    panel.source.section = panel.target.section = choose_section(target, whole.up);
    panel.dot_radius = fmax(panel.dot_radius, 0.9);
    return panel;
}

static enum exit_status lay_out(struct page *page, const struct plot *plot)
{
    const struct posed_cloud target = {plot->target, pcell_identity(), {0}};
    struct bulk bulk;
    RETURN_IF_FAILED(measure_bulk(&target, &bulk));
    const pcell_transform poses[COLUMNS] = {plot->report->options->initial,
                                            plot->report->result.transform};
    for (int i = 0; i < COLUMNS; i++) {
        page->panels[WHOLE][i] = (struct panel){.source = {plot->source, poses[i], {0}},
                                                .target = target,
                                                .view = choose_view(plot->target, &bulk),
                                                .dot_radius = dot_radius_for(bulk.points),
                                                .unit = plot->unit};
        page->panels[SECTION][i] = section_of(page->panels[WHOLE][i], &bulk);
    }
    int top = FIRST_ROW_TOP;
    RETURN_IF_FAILED(fit_row(page->panels[WHOLE], TALLEST_VIEW, &top));
    RETURN_IF_FAILED(fit_row(page->panels[SECTION], TALLEST_SECTION, &top));
    page->histogram = (struct box){LEFT_MARGIN, top, CONTENT_WIDTH, HISTOGRAM_HEIGHT};
    return STATUS_SUCCESS;
}

static void draw_caption(struct canvas *canvas, const struct panel *panel, const char *name)
{
    const struct section section = panel->target.section;
    const char axis = "xyz"[panel->view.depth];
    const struct words remark =
        section_cuts(section)
            ? words_of("section, %c from %.10g to %.10g", axis, section.lowest, section.highest)
            : words_of("seen along %c", axis);
    const int baseline = panel->box.top - 14;
    const double end =
        text_draw(canvas, HEADING_STYLE, ANCHOR_START, panel->box.left, baseline, name);
    text_draw(canvas, LABEL_STYLE, ANCHOR_START, end + 12, baseline, remark.text);
}

static enum exit_status draw_page(struct canvas *canvas, const struct page *page,
                                  const struct plot *plot)
{
    const char *const names[COLUMNS] = {plot->has_first_guess ? "First guess" : "Before", "After"};
    const struct box heading = {LEFT_MARGIN, HEADING_TOP, CONTENT_WIDTH, HEADING_HEIGHT};
    heading_draw(canvas, heading, plot);
    for (int i = 0; i < COLUMNS; i++) {
        for (int row = 0; row < ROWS; row++) {
            RETURN_IF_FAILED(panel_draw(canvas, &page->panels[row][i]));
            draw_caption(canvas, &page->panels[row][i], names[i]);
        }
        const struct section section = page->panels[SECTION][i].target.section;
        if (section_cuts(section))
            panel_mark_section(canvas, &page->panels[WHOLE][i], section);
    }
    histogram_draw(canvas, page->histogram, plot->pairs, plot->unit);
    return STATUS_SUCCESS;
}

enum exit_status write_plot(const char *path, const struct plot *plot)
{
    struct page page;
    struct canvas canvas;
    RETURN_IF_FAILED(lay_out(&page, plot));
    const int height = page.histogram.top + page.histogram.height + BOTTOM_MARGIN;
    RETURN_IF_FAILED(canvas_create(&canvas, PAGE_WIDTH, height));
    enum exit_status status = draw_page(&canvas, &page, plot);
    if (status == STATUS_SUCCESS)
        status = canvas_write_png(&canvas, path);
    free(canvas.pixels);
    return status;
}
