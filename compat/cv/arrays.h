/* Taking a CvArr argument. `name` is for messages, such as "the source". */
#ifndef COMPAT_CV_ARRAYS_H
#define COMPAT_CV_ARRAYS_H

#include "compat/cv/failure.h"
#include "compat/cv/grid.h"

/* Gives a grid with packed rows. An image with a channel of interest is refused. */
CVStatus take_array(const CvArr *array, const char *name, struct grid *grid);

/* The same, but such an image gives that channel alone. */
CVStatus take_channels_of_interest(const CvArr *array, const char *name, struct grid *grid);

/* Turns a grid with packed rows into a packed copy at this depth. The caller frees its data. */
CVStatus replace_by_copy(struct grid *grid, int depth);

/* Refuses more channels than a CvScalar has. */
CVStatus check_channels(const struct grid *grid, const char *name);

/* Refuses a grid whose rows and columns are not those of `model`. */
CVStatus check_same_size(const struct grid *grid, const char *name, const struct grid *model,
                         const char *model_name);

#endif
