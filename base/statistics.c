#include "base/statistics.h"

#include <math.h>

#include "base/arithmetic.h"

/* The count of samples below the true median is binomial. Returns the most that may be left out at
 * each end while missing the median there has a chance of at most 2.5%, or -1 if even 0 is too
 * many. */
static int samples_outside(int count) {
    double log_chance = -count * log(2), tail = 0;
    int outside = 0;
    for (; (tail += exp(log_chance)) <= 0.025; outside++)
        log_chance += log((double)(count - outside) / (outside + 1));
    return outside - 1;
}

static double percentile(const double *sorted, int count, int percent) {
    return sorted[divide_up((int64_t)count * percent, 100) - 1];
}

Summary summarise(double *samples, int count) {
    Summary summary = {count, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    if (count == 0)
        return summary;
    sort_reals(samples, count);
    summary.median = (samples[(count - 1) / 2] + samples[count / 2]) / 2;
    summary.least = samples[0];
    summary.p95 = percentile(samples, count, 95);
    summary.p99 = percentile(samples, count, 99);
    summary.mean = 0;
    for (int i = 0; i < count; i++)
        summary.mean += samples[i] / count;
    int outside = samples_outside(count);
    if (outside >= 0) {
        summary.low = samples[outside];
        summary.high = samples[count - 1 - outside];
    }
    return summary;
}
