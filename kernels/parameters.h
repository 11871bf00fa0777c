/* The parameter blocks and results that the host and the GPU kernels both see. */
#ifndef KERNELS_PARAMETERS_H
#define KERNELS_PARAMETERS_H

#include "kernels/layout.h"

/* The transform's first three rows are the bits of doubles, which a device need not have. */
struct transform_params {
    uint64_t rows[3][4];
    uint64_t stride;
    uint32_t reads_doubles;
    uint32_t writes_doubles;
};

/* For the search and for normals. */
struct neighbor_params {
    struct tree_shape shape;
    uint32_t k;
    uint32_t queries;
};

enum step_metric { METRIC_GICP, METRIC_PLANE, METRIC_POINT, METRIC_COLOR };
enum step_weight {
    WEIGHT_UNIFORM,
    WEIGHT_GEMAN_MCCLURE,
    WEIGHT_HUBER,
    WEIGHT_CAUCHY,
    WEIGHT_TUKEY
};

struct step_settings {
    float rotation[3][3]; /* Times the pose's scale. */
    float translation[3];
    float inverse_pose_scale; /* 0 unless the scale is being estimated. */
    float max_squared_distance;
    float inverse_squared_scale; /* Of the robust weight. */
    float inverse_squared_cut;   /* Larger residuals are trimmed. 0 for none. */
    float normal_variance;       /* Added to the thinness of GICP's planes. */
    float color_weight;          /* Turns a squared brightness into a squared length. */
    float color_trust;           /* One over the variance of a gradient. */
    uint32_t metric;
    uint32_t weight;
};

/* A step is (turn, shift) about the source's origin. A 6x6 matrix takes 21 sums: the upper
 * triangle of its turn block, its mixed block by rows, and the upper triangle of its shift block.
 */
enum {
    SUM_HESSIAN = 0,
    SUM_GRADIENT = 21,  /* 6 */
    SUM_EVIDENCE = 27,  /* The point-to-plane Hessian, each normal divided by its noise. */
    SUM_WEIGHT = 48,    /* The robust weights, and with them: */
    SUM_LEVER = 49,     /* 3: the source points, turned but not shifted; */
    SUM_LEVER2 = 52,    /* 6: their outer products; */
    SUM_RESIDUAL2 = 58, /* the metric's squared residuals. */
    SUM_PAIRS = 59,     /* The pairs, unweighted, */
    SUM_DISTANCE2 = 60, /* and their squared distances. */
    SUM_UNDEFINED = 61, /* The pairs for which an objective is not finite. */
    RIGID_SUM_COUNT = 64,

    /* Only with a scale: the last rows of the 7x7 matrices, for growth about the origin. */
    SUM_GROWTH_HESSIAN = 64,
    SUM_GROWTH_EVIDENCE = 71,
    SUM_GROWTH_GRADIENT = 78,
    SUM_COUNT = 80,
};

/* How many sums a segment leaves. */
INLINE uint32_t step_width(const struct step_settings *settings)
{
    return settings->inverse_pose_scale > 0 ? SUM_COUNT : RIGID_SUM_COUNT;
}

/* A leaf of source points' matches. One without has NO_ID, and zeros. */
struct pair_block {
    int32_t id[BLOCK];
    float distance2[BLOCK];
    float residual2[BLOCK];
};

struct step_params {
    struct step_settings settings;
    struct tree_shape target_shape;
    uint32_t source_points;
};

#endif
