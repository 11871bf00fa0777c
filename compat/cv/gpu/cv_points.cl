/* Mapping packed float points, and filling them with uniform random numbers. */
typedef float real;
#include "compat/cv/kernels/formulas.h"
#include "compat/cv/kernels/generator.h"

PCELL_KERNEL void pcell_cv_map(pcell_share share, struct map_params params,
                               PCELL_GLOBAL const float *all_source, PCELL_GLOBAL float *all_mapped)
{
    PCELL_GLOBAL const float *source = PCELL_PART(const float, share, 1, all_source);
    PCELL_GLOBAL float *mapped = PCELL_PART(float, share, 2, all_mapped);
    const uint32_t count = (uint32_t)pcell_count(share);
    for (uint32_t i = pcell_thread(); i < count; i += pcell_threads())
        map_point(&params, source + i * params.from, mapped + i * params.to);
}

/* Each thread leaps over the others' numbers, so that neighbours write side by side. The group's
 * size is a multiple of the channels, so a thread stays on one. */
PCELL_KERNEL void pcell_cv_uniform(pcell_share share, PCELL_GLOBAL pcell_mail *mail,
                                   struct random_params params, PCELL_GLOBAL float *all_numbers)
{
    PCELL_GLOBAL float *numbers = PCELL_PART(float, share, 1, all_numbers);
    const uint32_t count = (uint32_t)pcell_count(share) * params.channels;
    const float scale = (float)for_channel(params.scale, pcell_thread() % params.channels);
    const float offset = (float)for_channel(params.offset, pcell_thread() % params.channels);
    const uint64_t leap = leap_of(pcell_threads());

    const uint64_t steps_before = pcell_first(share) * params.channels + pcell_thread();
    uint64_t state = state_after(params.state, steps_before + 1);
    for (uint32_t i = pcell_thread(); i < count; i += pcell_threads()) {
        numbers[i] = uniform_float(state, scale, offset);
        if (i == count - 1)
            mail[pcell_group()].answer = state;
        state = leapt(state, leap);
    }
}
