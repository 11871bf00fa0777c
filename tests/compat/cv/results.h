#ifndef TESTS_COMPAT_CV_RESULTS_H
#define TESTS_COMPAT_CV_RESULTS_H

#include "tests/compat/cv/trials.h"

/* Asserts that two streams hold the same results: within rounding, or to the bit. */
void assert_same_results(FILE *expected, FILE *found, bool to_the_bit);

#endif
