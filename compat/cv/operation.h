/* Running a kernel over some arrays, through the public dispatch calls. */
#ifndef COMPAT_CV_OPERATION_H
#define COMPAT_CV_OPERATION_H

#include "compat/cv/failure.h"
#include "compat/cv/kernels/kernels.h"

/* The GPU kernels, as the build embeds them from gpu/. */
extern const char cv_points_gpu_text[], cv_reductions_gpu_text[];
extern const unsigned char cv_points_cuda_image[], cv_reductions_cuda_image[];

#ifdef HAVE_CUDA
#define GPU_KERNELS(file) .gpu = file##_gpu_text, .cuda_image = file##_cuda_image
#else
#define GPU_KERNELS(file) .gpu = file##_gpu_text
#endif

enum { INSTRUCTION_SETS = PCELL_ISA_AVX512 + 1 };

/* An operation is two codelets with the same CPU kernels. The one for packed floats also names them
 * as buffers, and has a GPU kernel; the other takes any arrays, on the CPU. */
struct operation {
    const char *name;
    const char *packed_name; /* NULL if there is no GPU kernel. */
    size_t param_bytes;
    size_t record_bytes; /* 0 if segments leave no partial result. */
    kernel *for_floats[INSTRUCTION_SETS];
    kernel *for_doubles[INSTRUCTION_SETS];
    const char *gpu;
    const void *cuda_image;
    bool gpu_replies;
    _Atomic pcell_code codes[2];
};

struct job {
    struct operands operands;
    pcell_range range;
    const void *params;
    /* If segments leave records, this gets each of them, in order. */
    void (*gather)(const void *params, const void *record, void *result);
    void *result;
    uint64_t last_answer; /* From the last segment's mail. */
};

/* All of a grid's elements, in the usual segments. */
pcell_range range_over(const struct grid *grid, double nanoseconds_per_number);

CVStatus operation_run(struct operation *operation, struct job *job);

#endif
