/* LAS stores a coordinate as a 32-bit count of steps from an offset. These calls choose the steps
 * and offsets for a job's bounds, and note it if a cloud is too wide to keep its millimetres. */
#ifndef FORMATS_LAS_GRID_H
#define FORMATS_LAS_GRID_H

#include "formats/export.h"

enum { LAS_FEWEST_DECIMALS = 2, LAS_MOST_DECIMALS = 15 };

/* For a moved cloud: keeps each of its steps that is fine enough and still reaches. */
pcell_status las_grid_follow(struct packing axes[3], const struct export_job *job);

/* Takes steps with so many decimals, or as many as reach. */
pcell_status las_grid_choose(struct packing axes[3], const struct export_job *job, int decimals);

/* The fewest decimals, from `decimals` up, that write a position as it is. */
int las_grid_decimals(const struct export_job *job, const double position[3], int decimals);

#endif
