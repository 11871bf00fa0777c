/* The hash of tables whose keys are a few whole numbers. */
#ifndef SUPPORT_HASH_WORD_H
#define SUPPORT_HASH_WORD_H

#include <stdint.h>

/* Adds a word to a hash that starts at 0. A product mixes only upwards, so its top is folded down
 * into the bits that choose a slot. */
static inline uint64_t hash_word(uint64_t hash, uint64_t word)
{
    const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);
    hash = (hash ^ word) * golden_ratio;
    return hash ^ hash >> 32;
}

#endif
