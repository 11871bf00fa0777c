/* What the manual's snippets of C take for granted. A snippet may declare any of it again. */
#include <opencv/cv.h>
#include <pointcell/pointcell.h>
#include <pointcell/simd.h>
#include <pointcell/starpu.h>

#include <stdio.h>
#include <stdlib.h>

#define SCALE_ON_GPU ""

void check(pcell_status status);
void use(pcell_transform transform);
int scale_on_cpu(pcell_segment *segment);

extern size_t count, k, m, n, n1, n2;
extern float factor, *base, *lengths, *queries, *squared_distances, *xs, *xyz, *ys;
extern float *source_xyz, *target_xyz;
extern unsigned char *sift1, *sift2;
extern int32_t *indices;
extern double fitness, rmse;

extern pcell_points source, target;
extern pcell_match *matches;
extern CvMat *distances, *moving, *fixed, *pairs, *set1, *set2, *transform;

extern pcell_segment *segment;
extern pcell_binding binding;
extern pcell_code code;
extern pcell_range range;
extern uint64_t *sums;
extern struct starpu_codelet fill;
extern starpu_data_handle_t vector;
