/* OpenCV's generator, and jumping ahead in it.
 *
 * A step multiplies the state by A, modulo P = A * 2^32 - 1. Since A is the inverse of 2^32, a step
 * is also half of a Montgomery reduction, and so a product needs no division. */
#ifndef COMPAT_CV_KERNELS_GENERATOR_H
#define COMPAT_CV_KERNELS_GENERATOR_H

#include "kernels/dialect.h"

#define GENERATOR_MULTIPLIER ((uint64_t)4164903690U)
#define GENERATOR_MODULUS ((GENERATOR_MULTIPLIER << 32) - 1)

#ifndef PCELL_GPU
INLINE uint64_t pcell_high_product(uint64_t a, uint64_t b)
{
    return (uint64_t)((unsigned __int128)a * b >> 64);
}
#endif

INLINE uint64_t stepped(uint64_t state)
{
    return (uint32_t)state * GENERATOR_MULTIPLIER + (state >> 32);
}

/* a * b * A^2 mod P, for a and b below P. Two steps bring any number down to at most P. */
INLINE uint64_t reduced_product(uint64_t a, uint64_t b)
{
    const uint64_t high = pcell_high_product(a, b);
    const uint64_t room = GENERATOR_MODULUS - stepped(stepped(a * b));
    return high >= room ? high - room : high + (GENERATOR_MODULUS - room);
}

/* What leapt() takes for this many steps, at least 2. It is A^(steps - 4), the rest coming from the
 * two steps and the product in there. */
INLINE uint64_t leap_of(uint64_t steps)
{
    uint64_t leap = 0 - GENERATOR_MODULUS; /* 2^64 mod P, which is A^-2. */
    uint64_t power = (uint64_t)1 << 32;
    for (uint64_t left = steps - 2; left > 0; left /= 2) {
        if (left % 2 == 1)
            leap = reduced_product(leap, power);
        power = reduced_product(power, power);
    }
    return leap;
}

INLINE uint64_t leapt(uint64_t state, uint64_t leap)
{
    const uint64_t settled = stepped(stepped(state));
    /* P never changes, but as a residue it would become 0. */
    return settled == GENERATOR_MODULUS ? settled : reduced_product(settled, leap);
}

INLINE uint64_t state_after(uint64_t state, uint64_t steps)
{
    if (steps < 2)
        return steps == 0 ? state : stepped(state);
    return leapt(state, leap_of(steps));
}

INLINE float uniform_float(uint64_t state, float scale, float offset)
{
    return (float)(int32_t)(uint32_t)state * scale + offset;
}

#endif
