/* Seeded random numbers that are the same on every machine (SplitMix64: Steele, Lea and Flood). */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t state; /* any value is a good seed */
} Random;

/* A one-to-one scrambling of 64 bits. */
static inline uint64_t random_mix(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

static inline uint64_t random_next(Random *random) {
    return random_mix(random->state += 0x9e3779b97f4a7c15U);
}

/* In 0..limit-1, for limit >= 1. */
static inline int random_below(Random *random, int limit) {
    return (int)(((random_next(random) >> 32) * (uint64_t)limit) >> 32);
}

/* In [0, 1). */
static inline double random_unit(Random *random) {
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

static inline void random_shuffle(Random *random, int *items, int count) {
    for (int i = count - 1; i > 0; i--) {
        int j = random_below(random, i + 1), item = items[i];
        items[i] = items[j];
        items[j] = item;
    }
}
