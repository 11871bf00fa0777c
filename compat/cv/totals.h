/* Totals over the elements of an array, or of the difference of two. */
#ifndef COMPAT_CV_TOTALS_H
#define COMPAT_CV_TOTALS_H

#include "compat/cv/failure.h"
#include "compat/cv/kernels/kernels.h"

struct totals {
    double by_channel[MOST_CHANNELS];
    size_t elements; /* Those that the mask keeps. */
};

CVStatus find_totals(const struct operands *operands, enum term term, struct totals *totals);

/* Zeros if there are no elements. */
CVStatus find_mean(const struct operands *operands, double mean[MOST_CHANNELS]);

/* Sums the products of each pair of channels, less their means, into a packed square matrix. */
CVStatus find_moments(const struct grid *grid, const double *mean, double *moments);

#endif
