/* A sample's middle stands for the cloud, since one stray point would stretch its bounds. */
#include "formats/writing/precision.h"

#include "support/view.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_SAMPLES = 512, SAMPLES_PER_STRAY = 20 };

/* The share of a cloud's size that rounding to float may cost: 0.1 mm in 100 m. */
static const double HARMLESS_ROUNDING = 1e-6;

struct sample {
    size_t count;
    double coordinates[3][MOST_SAMPLES];
};

/* Sensors write NaN or (0, 0, 0) where they saw nothing. */
static bool is_measured(pcell_points positions, size_t row)
{
    double position[3];
    view_read(positions, row, position);
    const double size = fabs(position[0]) + fabs(position[1]) + fabs(position[2]);
    return isfinite(size) && size > 0;
}

static void take_sample(pcell_points positions, const struct motion *motion, struct sample *sample)
{
    const size_t step = positions.count / MOST_SAMPLES + 1;
    for (size_t row = 0; row < positions.count; row += step) {
        while (row + 1 < positions.count && !is_measured(positions, row))
            row++;
        if (!is_measured(positions, row))
            return;
        double moved[3];
        motion_move_position(motion, positions, row, moved);
        for (size_t axis = 0; axis < 3; axis++)
            sample->coordinates[axis][sample->count] = moved[axis];
        sample->count++;
    }
}

static int compare_numbers(const void *first, const void *second)
{
    const double left = *(const double *)first;
    const double right = *(const double *)second;
    return (left > right) - (left < right);
}

static bool float_suffices(struct sample *sample)
{
    const size_t strays = sample->count / SAMPLES_PER_STRAY;
    double squared_size = 0;
    double farthest = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        double *coordinates = sample->coordinates[axis];
        qsort(coordinates, sample->count, sizeof *coordinates, compare_numbers);
        const double lowest = coordinates[strays];
        const double highest = coordinates[sample->count - 1 - strays];
        squared_size += (highest - lowest) * (highest - lowest);
        farthest = fmax(farthest, fmax(-lowest, highest));
    }
    return farthest < FLT_MAX && farthest * FLT_EPSILON <= HARMLESS_ROUNDING * sqrt(squared_size);
}

pcell_type precision_needed(pcell_points positions, const struct motion *motion)
{
    if (positions.type == PCELL_FLOAT64)
        return PCELL_FLOAT64;
    struct sample sample = {0};
    take_sample(positions, motion, &sample);
    return sample.count == 0 || float_suffices(&sample) ? PCELL_FLOAT32 : PCELL_FLOAT64;
}
