/* Small helpers for numbers. */
#pragma once

#include <stdint.h>

static inline int min_int(int a, int b) {
    return a < b ? a : b;
}

static inline int max_int(int a, int b) {
    return a > b ? a : b;
}

static inline int64_t min_int64(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t max_int64(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* For inner loops that meet no NaN, since fmax is a call into the C library. */
static inline double max_real(double a, double b) {
    return a > b ? a : b;
}

static inline double min_real(double a, double b) {
    return a < b ? a : b;
}

/* For a >= 0 and b > 0. */
static inline int64_t divide_up(int64_t a, int64_t b) {
    return a / b + (a % b != 0);
}

/* a mod n in 0..n-1, for negative a too. */
static inline int wrap(int64_t a, int n) {
    return (int)((a % n + n) % n);
}

/* The least k with 2^k >= n. */
static inline int log2_up(int64_t n) {
    int k = 0;
    while (((int64_t)1 << k) < n)
        k++;
    return k;
}

/* Where part `index` begins when `total` is split into `parts` that differ by at most one. */
static inline int64_t part_start(int64_t total, int64_t parts, int64_t index) {
    return total / parts * index + min_int64(index, total % parts);
}
