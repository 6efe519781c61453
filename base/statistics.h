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

/* The chance of a mean of `b` so far above that of `a`, if both come from one distribution: Welch's
 * one-sided test. One of the counts may be 1, and then the other side's variance serves for both.
 */
double chance_of_excess(const double *a, int a_count, const double *b, int b_count);

/* Holm's correction: turns the chances of `count` tests into ones that hold for all together. NaN
 * stands for no test. `order` is room for `count` numbers. */
bool correct_chances(double *chances, int count, int *order, Error *error);
