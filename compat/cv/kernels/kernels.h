/* The CPU's kernels. Each runs one segment of a job, and is compiled for each instruction set. */
#ifndef COMPAT_CV_KERNELS_KERNELS_H
#define COMPAT_CV_KERNELS_KERNELS_H

#include "compat/cv/grid.h"
#include "compat/cv/kernels/params.h"

#include <pointcell/dispatch.h>

/* The arrays of a call, all with the same elements. One that it does not have has no data. */
struct operands {
    struct grid first;
    struct grid second;
    struct grid mask;
    struct grid output;
};

/* The items of `gram` are tiles of this many rows and columns of its output. */
enum { GRAM_TILE = 4 };

/* `record` is the segment's partial result, if it has one. Returns its answer for the mailbox. */
typedef uint64_t kernel(const struct operands *operands, const pcell_segment *segment,
                        void *record);

#ifdef HAVE_AVX_KERNELS
#define VARIANTS(name) name##_generic, name##_avx2, name##_avx512
#else
#define VARIANTS(name) name##_generic
#endif

/* Those for floats also take the integers that a float holds exactly. */
kernel VARIANTS(reduce_floats), VARIANTS(reduce_doubles);
kernel VARIANTS(moments_floats), VARIANTS(moments_doubles);
kernel VARIANTS(map_floats), VARIANTS(map_doubles);
kernel VARIANTS(uniform_floats), VARIANTS(uniform_doubles);
kernel VARIANTS(normal_floats), VARIANTS(normal_doubles);
kernel VARIANTS(gram);

#endif
