/* The numbers that a compiled ICP objective takes and gives for one pair. Points are centred. */
#ifndef KERNELS_OBJECTIVE_LAYOUT_H
#define KERNELS_OBJECTIVE_LAYOUT_H

#include "kernels/parameters.h"

/* Where each 3-vector starts among the parameters, */
enum { PARAMETER_POINT = 0, PARAMETER_NORMAL = 3, OBJECTIVE_PARAMETERS = 6 };

/* and among the inputs. */
enum {
    INPUT_MATCH = 0,
    INPUT_NORMAL = 3,
    INPUT_SOURCE_COLOR = 6,
    INPUT_TARGET_COLOR = 9,
    INPUT_LEVER = 12,
    INPUT_UNIFORMS = 15 /* The rest are the same for every pair. */
};

/* The origin is what centring took from the points. */
enum { UNIFORM_ORIGIN = 0, UNIFORM_SETTINGS = 3, MOST_UNIFORMS = UNIFORM_SETTINGS + 32 };

/* Each residual has a row of derivatives: by a step's turn, its shift and its growth. */
enum { ROW_TURN = 0, ROW_SHIFT = 3, ROW_GROWTH = 6, ROW_LENGTH = 7 };

struct objective_params {
    struct step_params step;
    float uniforms[MOST_UNIFORMS];
};

#endif
