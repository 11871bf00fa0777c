#include "commands/plot/layer.h"

#include <math.h>
#include <stdlib.h>

enum {
    BORDER = 8, /* For the dots that reach beyond the panel. */
    SHADES = 24 /* More cannot be seen, and swell the file. */
};

/* The strength of one point's ink where others lie thickly. */
static const double FAINTEST = 0.4;

/* Slopes are steepened so that gentle ground shows, and change a pixel's strength by up to RELIEF.
 */
static const double STEEPENING = 2;
static const double RELIEF = 0.2;

struct cell {
    float ink; /* How many points cover the pixel. */
    float height_sum;
};

enum exit_status layer_create(struct layer *layer, int width, int height)
{
    layer->pitch = width + 2 * BORDER;
    layer->cell_count = (size_t)layer->pitch * (size_t)(height + 2 * BORDER);
    layer->cells = calloc(layer->cell_count, sizeof *layer->cells);
    return layer->cells ? STATUS_SUCCESS : fail_out_of_memory();
}

static struct cell *cell_at(const struct layer *layer, int x, int y)
{
    return &layer->cells[(y + BORDER) * layer->pitch + x + BORDER];
}

static void add_ink(struct cell *cell, double ink, double height)
{
    cell->ink += (float)ink;
    cell->height_sum += (float)(ink * height);
}

/* A pixel's worth, shared among the four nearest. */
static void add_speck(struct layer *layer, double x, double y, double height)
{
    const int left = (int)(x + 0.5) - 1;
    const int top = (int)(y + 0.5) - 1;
    const double right_share = x - 0.5 - left;
    const double lower_share = y - 0.5 - top;
    add_ink(cell_at(layer, left, top), (1 - right_share) * (1 - lower_share), height);
    add_ink(cell_at(layer, left + 1, top), right_share * (1 - lower_share), height);
    add_ink(cell_at(layer, left, top + 1), (1 - right_share) * lower_share, height);
    add_ink(cell_at(layer, left + 1, top + 1), right_share * lower_share, height);
}

static void add_disc(struct layer *layer, double x, double y, double height, double radius)
{
    const int reach = (int)(radius + 1);
    for (int line = (int)y - reach; line <= (int)y + reach; line++) {
        for (int column = (int)x - reach; column <= (int)x + reach; column++) {
            const double right = column + 0.5 - x;
            const double down = line + 0.5 - y;
            const double cover = radius + 0.5 - sqrt(right * right + down * down);
            if (cover > 0)
                add_ink(cell_at(layer, column, line), cover < 1 ? cover : 1, height);
        }
    }
}

void layer_add(struct layer *layer, double x, double y, double height, double radius)
{
    if (radius > 0)
        add_disc(layer, x, y, height, radius);
    else
        add_speck(layer, x, y, height);
}

/* The usual ink is the geometric mean, which a few crowded pixels do not sway. */
void layer_finish(struct layer *layer)
{
    double sum = 0;
    double count = 0;
    for (size_t i = 0; i < layer->cell_count; i++) {
        if (layer->cells[i].ink > 0) {
            sum += log(fmax(layer->cells[i].ink, 1));
            count++;
        }
    }
    layer->usual_ink = count > 0 ? exp(sum / count) : 1;
}

/* From -1 where the surface faces a light at the top left to 1 where it faces away, as on a map.
 * Without it, dense ground is a blank. It is 0 where the points leave gaps. */
static double shadow_at(const struct layer *layer, int x, int y)
{
    double fall = 0;
    for (int step = -2; step <= 2; step++) {
        const struct cell *cell = cell_at(layer, x + step, y + step);
        if (cell->ink == 0)
            return 0;
        fall -= step * (double)cell->height_sum / cell->ink;
    }
    /* The squares of the steps add up to 10. */
    const double slope = STEEPENING * fall / (10 * M_SQRT2);
    return isfinite(slope) ? slope / hypot(1, slope) : 0;
}

/* Ink counts against the layer's own usual ink, so that a dense cloud does not drown a sparse one,
 * and surfaces that are seen edge-on stand out. */
double layer_strength(const struct layer *layer, int x, int y)
{
    const double ink = cell_at(layer, x, y)->ink;
    if (ink == 0)
        return 0;
    const double crowding = ink / (ink + layer->usual_ink);
    const double flat = FAINTEST * fmin(2 * ink, 1) + (1 - FAINTEST) * crowding;
    /* Shadows fade towards blank and towards full, so that they never pass either. */
    const double strength = flat + 4 * flat * (1 - flat) * RELIEF * shadow_at(layer, x, y);
    return round(strength * SHADES) / SHADES;
}
