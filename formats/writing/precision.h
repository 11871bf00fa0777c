/* Whether float positions may stay float once they have been moved. */
#ifndef FORMATS_WRITING_PRECISION_H
#define FORMATS_WRITING_PRECISION_H

#include "formats/writing/motion.h"

/* `positions` is a cloud's own view. */
pcell_type precision_for_moved(pcell_points positions, const struct motion *motion);

#endif
