/* Running the generator quickly. Each step waits for a product, so four chains run side by side,
 * each from a leap ahead of the first. */
#ifndef COMPAT_CV_KERNELS_CHAINS_H
#define COMPAT_CV_KERNELS_CHAINS_H

#include "compat/cv/kernels/generator.h"

enum { CHAINS = 4, CHAIN_STEPS = 64, BATCH_STEPS = CHAINS * CHAIN_STEPS };

struct chains {
    uint64_t state;
    uint64_t leaps[CHAINS]; /* To each later chain's start. 0 until a batch needs them. */
};

INLINE void run_batch(struct chains *chains, uint64_t *restrict states)
{
    uint64_t heads[CHAINS] = {chains->state};
    UNROLL
    for (size_t chain = 1; chain < CHAINS; chain++) {
        if (chains->leaps[chain] == 0)
            chains->leaps[chain] = leap_of(chain * CHAIN_STEPS);
        heads[chain] = leapt(heads[0], chains->leaps[chain]);
    }
    for (size_t step = 0; step < CHAIN_STEPS; step++) {
        UNROLL
        for (size_t chain = 0; chain < CHAINS; chain++) {
            heads[chain] = stepped(heads[chain]);
            states[chain * CHAIN_STEPS + step] = heads[chain];
        }
    }
    chains->state = heads[CHAINS - 1];
}

/* Writes the state after each of the next `count` steps. */
static void run_chains(struct chains *chains, size_t count, uint64_t *restrict states)
{
    size_t done = 0;
    for (; done + BATCH_STEPS <= count; done += BATCH_STEPS)
        run_batch(chains, states + done);
    for (; done < count; done++) {
        chains->state = stepped(chains->state);
        states[done] = chains->state;
    }
}

#endif
