/* An affine transform, as it acts on positions and on normals. */
#ifndef FORMATS_WRITING_MOTION_H
#define FORMATS_WRITING_MOTION_H

#include <pointcell/points.h>
#include <pointcell/status.h>

#include <stdbool.h>

struct motion {
    bool is_still; /* Every value then keeps its bits. */
    pcell_transform transform;
    double for_normals[3][3]; /* The inverse transpose, times some positive number. */
};

/* Fails unless the transform is finite and affine. */
pcell_status motion_check(const pcell_transform *transform);

/* NULL stands for the identity. */
struct motion motion_of(const pcell_transform *transform);

/* These read one row of a cloud's own view. A normal keeps its length. */
void motion_move_position(const struct motion *motion, pcell_points positions, size_t row,
                          double moved[3]);
void motion_turn_normal(const struct motion *motion, pcell_points normals, size_t row,
                        double turned[3]);

#endif
