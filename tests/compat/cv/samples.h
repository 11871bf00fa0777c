/* Seeded arrays of every shape. This is plain C on the API that OpenCV has too. */
#ifndef TESTS_COMPAT_CV_SAMPLES_H
#define TESTS_COMPAT_CV_SAMPLES_H

#include <opencv2/core/core_c.h>

#include <stdbool.h>

/* One block of memory with gaps between its rows, described in both ways. */
struct sample {
    CvMat mat;
    IplImage image; /* A little larger, with the matrix as its region of interest. */
    IplROI roi;
    CvArr *array; /* One of the two. */
};

int pick(CvRNG *rng, int below);
double pick_between(CvRNG *rng, double low, double high);

/* Fills it with numbers from `low` to `high`, as far as the type holds them. */
struct sample *sample_create(CvRNG *rng, int rows, int cols, int type, double low, double high);
void sample_free(struct sample *sample);

/* Numbers are counted along the rows, channels included. */
size_t count_numbers(const CvMat *mat);
double number_at(const CvMat *mat, size_t index);

/* Are the bytes between and around the rows as they were? */
bool has_clean_gaps(const struct sample *sample);

#endif
