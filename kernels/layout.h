/* How points, trees and normals lie in memory. The same for every instruction set and device. */
#ifndef KERNELS_LAYOUT_H
#define KERNELS_LAYOUT_H

#include "kernels/dialect.h"

enum {
    BLOCK = 16,            /* Points in a leaf, and children of a node. */
    TREE_LEVELS = 7,       /* Enough levels of nodes for 2^31 points. */
    LEAST_TREE_LEVELS = 2, /* So that even a lone node of level 0 is some node's child. */
    NO_ID = 0x7fffffff,
    NO_SLOT = -1,
    BATCH_BLOCKS = 16, /* In a segment of queries. */
    BATCH = BATCH_BLOCKS * BLOCK,
    NORMALS_BLOCKS = 8, /* In a segment of normals. */
    MOST_NEIGHBORS = 256,
};

/* No coordinate lies farther than this from its cloud's origin, so that sums of squares stay
 * finite in float. */
#define COORDINATE_LIMIT 1e15

/* A leaf. `id` is a point's row in the caller's array, and ascends within a leaf. The last leaf
 * is padded with infinity and NO_ID. A point's slot is BLOCK * its leaf + its place there. */
struct point_block {
    float at[3][BLOCK];
    int32_t id[BLOCK];
};

/* A node: its children's boxes, and the lowest id in each, which lets a search pass over any
 * number of duplicates. A missing child has a box at infinity and NO_ID. */
struct box_block {
    float low[3][BLOCK];
    float high[3][BLOCK];
    int32_t first_id[BLOCK];
};

/* A leaf's normals: unit vectors, or zero where there is none. `noise` estimates the variance,
 * in square radians, that the roughness of the neighbourhood gives each. */
struct normal_block {
    float along[3][BLOCK];
    float noise[BLOCK];
};

/* How a leaf's brightness changes along the surface. `noise` estimates the variance of each
 * gradient. A tree's brightness alone is one float for each slot. */
struct shade_block {
    float gradient[3][BLOCK];
    float brightness[BLOCK];
    float noise[BLOCK];
};

/* A leaf's red, green and blue. */
struct color_block {
    float channels[3][BLOCK];
};

/* The tree is implicit: node n's children are 16n to 16n + 15 of the level below. Level 0 lies
 * just above the leaves, and the top level is the root alone. */
struct tree_shape {
    uint32_t points;
    uint32_t levels;
    uint32_t level_start[TREE_LEVELS + 1]; /* In the array of nodes. */
};

struct tree {
    struct tree_shape shape;
    PCELL_GLOBAL const struct point_block *leaves;
    PCELL_GLOBAL const struct box_block *nodes;
};

struct neighbor {
    int32_t id;
    float distance;
};

#endif
