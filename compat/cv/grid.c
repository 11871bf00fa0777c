#include "compat/cv/grid.h"

#include "support/float_mode.h"

typedef double real;
#include "compat/cv/kernels/elements.h"

void grid_read(const struct grid *grid, double *numbers)
{
    const float_mode mode = float_mode_enter();
    move_elements(FROM_GRID, grid, 0, grid_elements(grid), numbers);
    float_mode_leave(mode);
}

void grid_write(const struct grid *grid, const double *numbers)
{
    const float_mode mode = float_mode_enter();
    move_elements(TO_GRID, grid, 0, grid_elements(grid), (double *)numbers);
    float_mode_leave(mode);
}
