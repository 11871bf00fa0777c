/* Seeded calls of the seven functions that OpenCV has too, and their results. */
#ifndef TESTS_COMPAT_CV_TRIALS_H
#define TESTS_COMPAT_CV_TRIALS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { TRIAL_KINDS = 8 };

/* In a stream of results, each of these is followed by `count` doubles. */
struct result_header {
    char call[96];
    uint64_t count;
    double tolerance; /* How far rounding may move each. 0 asks for the same bits. */
};

/* `is_for_gpu` keeps to floats. */
void run_trials(int kind, int count, bool is_for_gpu, FILE *results);

#endif
