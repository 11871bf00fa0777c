/* Whether float positions may be rounded once more, after a move or on their way into text. */
#ifndef FORMATS_WRITING_PRECISION_H
#define FORMATS_WRITING_PRECISION_H

#include "formats/writing/motion.h"

/* `positions` is a cloud's own view. */
pcell_type precision_needed(pcell_points positions, const struct motion *motion);

#endif
