#include "formats/las/grid.h"

#include "formats/las/coordinate_system.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* In metres. Rounding to it on three axes moves a point by less than itself. */
static const double MILLIMETRE = 0.001;

static double ten_to_the(int exponent)
{
    double power = 1;
    for (int i = 0; i < abs(exponent); i++)
        power *= 10;
    return exponent < 0 ? 1 / power : power;
}

/* Heights may have another unit than x and y, but none larger than a metre. */
static double millimetre_along(const struct export_job *job, size_t axis)
{
    return axis < 2 ? MILLIMETRE / las_unit_in_metres(pcell_cloud_unit(job->cloud)) : MILLIMETRE;
}

/* A whole offset is preferred, since it leaves decimal coordinates on the grid. */
static bool try_step(struct packing *packing, const struct export_job *job, size_t axis,
                     double step)
{
    const double middle = job->lowest[axis] / 2 + job->highest[axis] / 2;
    const double offsets[] = {rint(middle), middle};
    for (size_t i = 0; i < 2; i++) {
        const double reach = fmax(job->highest[axis] - offsets[i], offsets[i] - job->lowest[axis]);
        if (reach < fabs(step) * INT32_MAX) {
            *packing = (struct packing){PCELL_INT32, axis * sizeof(int32_t), .scale = step,
                                        .shift = offsets[i]};
            return true;
        }
    }
    return false;
}

static pcell_status choose_step(struct packing *packing, const struct export_job *job, size_t axis,
                                int decimals)
{
    enum { WIDEST_STEP = 290 };
    for (int exponent = -decimals; exponent <= WIDEST_STEP; exponent++) {
        if (!try_step(packing, job, axis, ten_to_the(exponent)))
            continue;
        if (exponent > -decimals && packing->scale > millimetre_along(job, axis))
            export_note_left_out(job, "digits of %s below 1e%d", role_name(ROLE_POSITION, axis),
                                 exponent);
        return PCELL_OK;
    }
    return FAIL(PCELL_ERROR_ARGUMENT, "the cloud's %s coordinates lie too far apart for LAS",
                role_name(ROLE_POSITION, axis));
}

pcell_status las_grid_follow(struct packing axes[3], const struct export_job *job)
{
    /* Some writers store a step such as 0.001 after it has been a float. */
    const double slack = 1 + FLT_EPSILON;
    for (size_t axis = 0; axis < 3; axis++) {
        const double step = axes[axis].scale;
        const double coarsest = millimetre_along(job, axis) * slack;
        if (fabs(step) <= coarsest && try_step(&axes[axis], job, axis, step))
            continue;
        int decimals = 0;
        while (ten_to_the(-decimals) > fmin(fabs(step), coarsest) && decimals < LAS_MOST_DECIMALS)
            decimals++;
        TRY(choose_step(&axes[axis], job, axis, decimals));
    }
    return PCELL_OK;
}

pcell_status las_grid_choose(struct packing axes[3], const struct export_job *job, int decimals)
{
    for (size_t axis = 0; axis < 3; axis++)
        TRY(choose_step(&axes[axis], job, axis, decimals));
    return PCELL_OK;
}

/* A decimal that has been through a scale and an offset is off by a few of the largest
 * coordinate's last bits. */
static bool lies_on_grid(const struct export_job *job, size_t axis, double value, int decimals)
{
    const double steps_per_unit = ten_to_the(decimals);
    const double largest = fabs(job->lowest[axis]) + fabs(job->highest[axis]);
    const double steps = value * steps_per_unit;
    return fabs(steps - rint(steps)) <= 4 * DBL_EPSILON * largest * steps_per_unit;
}

int las_grid_decimals(const struct export_job *job, const double position[3], int decimals)
{
    for (size_t axis = 0; axis < 3; axis++) {
        while (decimals < LAS_MOST_DECIMALS && !lies_on_grid(job, axis, position[axis], decimals))
            decimals++;
    }
    return decimals;
}
