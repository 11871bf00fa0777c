/* The affine map of a whole chunk of packed CV_8UC3, with the bits that maps.h gives. Channels are
 * far cheaper to part and to join as bytes than as floats. */
#ifndef COMPAT_CV_KERNELS_PIXELS_H
#define COMPAT_CV_KERNELS_PIXELS_H

#include "compat/cv/kernels/chunks.h"

enum { PIXEL_BYTES = 3 };

INLINE bool are_packed_pixels(const struct grid *grid)
{
    return grid->depth == CV_8U && grid->channels == PIXEL_BYTES && grid_is_packed(grid);
}

/* The lowest byte of each result is the rounded and saturated value. */
INLINE void mix_planes(const double *row, float planes[PIXEL_BYTES][CHUNK], int32_t *mixed)
{
    const float whole = 0x1.8p23F;
    const float factors[PIXEL_BYTES] = {(float)row[0], (float)row[1], (float)row[2]};
    const float shift = (float)row[LAST];
    for (size_t i = 0; i < CHUNK; i += LANES) {
        vfloat sum = factors[0] * vload(planes[0] + i);
        sum += factors[1] * vload(planes[1] + i);
        sum += factors[2] * vload(planes[2] + i);
        const vfloat raised = vmax(sum + shift, vsplat(0));
        vstore(mixed + i, vmin(raised, vsplat(UINT8_MAX)) + whole);
    }
}

/* `mapped` may be `source`. */
static void map_pixels(const struct map_params *params, const uint8_t *source, uint8_t *mapped)
{
    _Alignas(64) float planes[PIXEL_BYTES][CHUNK];
    for (size_t i = 0; i < CHUNK; i++) {
        UNROLL
        for (size_t channel = 0; channel < PIXEL_BYTES; channel++)
            planes[channel][i] = source[PIXEL_BYTES * i + channel];
    }

    _Alignas(64) int32_t mixed[PIXEL_BYTES][CHUNK];
    for (size_t channel = 0; channel < PIXEL_BYTES; channel++)
        mix_planes(params->matrix[channel], planes, mixed[channel]);

    for (size_t i = 0; i < CHUNK; i++) {
        UNROLL
        for (size_t channel = 0; channel < PIXEL_BYTES; channel++)
            mapped[PIXEL_BYTES * i + channel] = (uint8_t)mixed[channel][i];
    }
}

#endif
