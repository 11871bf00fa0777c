/* A CPU function in the SIMD dialect. codelet_simd.c says how to build it. */
#include <pointcell/dispatch.h>
#include <pointcell/simd.h>

int PCELL_VARIANT(lengths)(pcell_segment *segment);

int PCELL_VARIANT(lengths)(pcell_segment *segment)
{
    const float *xs = segment->buffers[0];
    const float *ys = segment->buffers[1];
    float *lengths = segment->buffers[2];
    for (size_t i = 0; i < segment->count; i += PCELL_LANES) {
        const size_t left = segment->count - i;
        const pcell_vfloat x = pcell_vload_first(xs + i, left);
        const pcell_vfloat y = pcell_vload_first(ys + i, left);
        pcell_vstore_first(lengths + i, pcell_vsqrt(x * x + y * y), left);
    }
    return 0;
}
