/* The normal equations for a homography's nine entries. Their scale is free, so even the best pairs
 * leave one direction open. */
#ifndef COMPAT_FEATURES_HOMOGRAPHY_EQUATIONS_H
#define COMPAT_FEATURES_HOMOGRAPHY_EQUATIONS_H

#include "compat/features/homography/model.h"

enum { PRODUCTS = 6 };

/* Each pair adds the rows (p, 0, -u p) and (0, p, -v p), for a homogeneous point p and its image
 * (u, v). So every block of the matrix is a weighted sum of the six products in p times p. */
struct equations {
    double plain[PRODUCTS];
    double times_u[PRODUCTS];
    double times_v[PRODUCTS];
    double times_squares[PRODUCTS];
    double right_side[ENTRIES];
    size_t pairs;
};

/* `miss` is what the two rows should come to. */
static inline void equations_add(struct equations *equations, CvPoint3D64f p, CvPoint2D64f image,
                                 CvPoint2D64f miss)
{
    const double products[] = {p.x * p.x, p.x * p.y, p.x * p.z, p.y * p.y, p.y * p.z, p.z * p.z};
    const double squares = squared_length(image);
#pragma GCC unroll 6
    for (size_t i = 0; i < PRODUCTS; i++) {
        equations->plain[i] += products[i];
        equations->times_u[i] += products[i] * image.x;
        equations->times_v[i] += products[i] * image.y;
        equations->times_squares[i] += products[i] * squares;
    }
    const double misses[] = {miss.x, miss.y, -(image.x * miss.x + image.y * miss.y)};
#pragma GCC unroll 3
    for (size_t row = 0; row < 3; row++) {
        equations->right_side[3 * row] += misses[row] * p.x;
        equations->right_side[3 * row + 1] += misses[row] * p.y;
        equations->right_side[3 * row + 2] += misses[row] * p.z;
    }
    equations->pairs++;
}

/* The entries, of length 1, that bring the rows nearest to 0. It fails if others do as well. */
bool equations_null_vector(const struct equations *equations, struct homography *model);

/* Adds their solution to a model of length 1, and keeps that length. Damping shortens the step. */
bool equations_step(const struct equations *equations, double damping, struct homography *model);

#endif
