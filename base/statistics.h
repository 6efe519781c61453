/* Summaries of samples that assume nothing about their distribution. */
#pragma once

#include "base/memory.h"

/* The fewest samples whose range holds the true median 95 times in 100. */
enum { INTERVAL_SAMPLES = 6 };

typedef struct {
    int count;
    double median, mean, least, p95, p99; /* percentiles are by nearest rank */
    double low, high;                     /* the median's 95% confidence interval, or NaN */
} Summary;

/* Sorts the samples. With none, every figure is NaN. */
Summary summarise(double *samples, int count);

/* Whether two intervals share a point, so that the medians cannot be told apart. */
static inline bool intervals_meet(double low, double high, double other_low, double other_high) {
    return low <= other_high && other_low <= high;
}
