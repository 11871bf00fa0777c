/* The parameter blocks, and the order of sums, for the CPU's kernels and the GPU's alike. */
#ifndef COMPAT_CV_KERNELS_PARAMS_H
#define COMPAT_CV_KERNELS_PARAMS_H

#include "kernels/dialect.h"

#ifdef PCELL_NO_DOUBLE
#error "this device has no double precision"
#endif

enum { MOST_CHANNELS = 4 };

/* A segment's numbers are one stream, of which number i goes to running total i mod TOTALS. Those
 * are folded by halves down to FOLDED. Any count of channels divides both, so each total belongs
 * to one channel and nothing has to be shuffled. */
enum { TOTALS = 96, FOLDED = 12 };

enum term { TERM_VALUE, TERM_SIZE, TERM_SQUARE, TERM_LARGEST };

struct reduce_params {
    uint32_t term;
    uint32_t channels;
};

struct reduce_record {
    double totals[FOLDED];
    uint64_t elements; /* Those that the mask keeps. */
};

struct moments_params {
    double mean[MOST_CHANNELS];
    uint32_t channels;
};

/* Each centred number times the one that is `lag` after it. A total whose pairs span two elements
 * means nothing. */
struct moments_record {
    double by_lag[MOST_CHANNELS][FOLDED];
};

/* Whatever the channels, the shift is in the last column and the divisor in the last row. */
enum { LAST = MOST_CHANNELS };

struct map_params {
    double matrix[LAST + 1][LAST + 1];
    uint32_t from; /* Channels. */
    uint32_t to;
    uint32_t is_perspective;
};

struct random_params {
    uint64_t state;
    double scale[MOST_CHANNELS];
    double offset[MOST_CHANNELS];
    uint64_t width[MOST_CHANNELS]; /* Integers are `lowest` + a draw mod `width`. */
    int32_t lowest[MOST_CHANNELS];
    uint32_t channels;
    uint32_t draws_bytes; /* One step then serves four numbers. */
};

#endif
