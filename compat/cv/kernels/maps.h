/* Affine and perspective maps of points. */
#ifndef COMPAT_CV_KERNELS_MAPS_H
#define COMPAT_CV_KERNELS_MAPS_H

#include "compat/cv/kernels/chunks.h"
#include "compat/cv/kernels/formulas.h"
#include "compat/cv/kernels/pixels.h"

INLINE void map_points(const struct map_params *params, const real *source, size_t count,
                       real *mapped)
{
    INDEPENDENT_ITERATIONS
    for (size_t i = 0; i < count; i++)
        map_point(params, source + i * params->from, mapped + i * params->to);
}

/* With its shape fixed at compile time, the loop is vectorised over the points. */
INLINE bool map_if_shaped(uint32_t from, uint32_t to, bool is_perspective,
                          const struct map_params *params, const real *source, size_t count,
                          real *mapped)
{
    if (params->from != from || params->to != to || params->is_perspective != is_perspective)
        return false;
    struct map_params fixed = *params;
    fixed.from = from;
    fixed.to = to;
    fixed.is_perspective = is_perspective;
    map_points(&fixed, source, count, mapped);
    return true;
}

static void map_chunk(const struct map_params *params, const real *source, size_t count,
                      real *mapped)
{
    const bool is_done = map_if_shaped(3, 3, false, params, source, count, mapped) ||
                         map_if_shaped(2, 2, false, params, source, count, mapped) ||
                         map_if_shaped(4, 4, false, params, source, count, mapped) ||
                         map_if_shaped(1, 1, false, params, source, count, mapped) ||
                         map_if_shaped(3, 1, false, params, source, count, mapped) ||
                         map_if_shaped(3, 2, false, params, source, count, mapped) ||
                         map_if_shaped(2, 2, true, params, source, count, mapped) ||
                         map_if_shaped(3, 3, true, params, source, count, mapped);
    if (!is_done)
        map_points(params, source, count, mapped);
}

uint64_t REAL_KERNEL(map)(const struct operands *operands, const pcell_segment *segment,
                          void *record)
{
    (void)record;
    const bool has_pixels = REAL_DEPTH == CV_32F && are_packed_pixels(&operands->first) &&
                            are_packed_pixels(&operands->output);
    struct chunk from;
    struct chunk to;
    for (chunk_start(&from, segment->first); chunk_advance(&from, segment, CHUNK);) {
        if (has_pixels && from.count == CHUNK) {
            const size_t at = from.first * PIXEL_BYTES;
            map_pixels(segment->params, operands->first.data + at, operands->output.data + at);
            continue;
        }
        to.first = from.first;
        to.count = from.count;
        real *mapped = chunk_place(&to, &operands->output);
        map_chunk(segment->params, chunk_read(&from, &operands->first), from.count, mapped);
        chunk_write(&to, &operands->output, mapped);
    }
    return 0;
}

#endif
