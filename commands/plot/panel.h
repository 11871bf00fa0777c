/* One view of both clouds, with its axes and its scale bar. */
#ifndef COMMANDS_PLOT_PANEL_H
#define COMMANDS_PLOT_PANEL_H

#include "commands/plot/canvas.h"
#include "commands/plot/view.h"

/* Orange and blue stay apart in each common kind of colour blindness, and the third is darker. */
#define SOURCE_COLOR ((struct color){240, 134, 0})
#define TARGET_COLOR ((struct color){26, 133, 235})
#define OVERLAP_COLOR ((struct color){52, 48, 66})

struct panel {
    struct posed_cloud source;
    struct posed_cloud target;
    struct box box;
    struct view view;
    double centre[3];
    double pixel;      /* Its side, in the clouds' unit. */
    double dot_radius; /* In pixels, up to 4; 0 for the finest. */
    const char *unit;  /* NULL if it is not known. */
};

enum exit_status panel_draw(struct canvas *canvas, const struct panel *panel);

/* Marks where a section, across the axis that points up, cuts through the panel. */
void panel_mark_section(struct canvas *canvas, const struct panel *panel, struct section section);

#endif
