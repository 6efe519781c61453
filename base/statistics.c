#include "base/statistics.h"

#include <math.h>

#include "base/arithmetic.h"
#include "base/memory.h"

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

/* With t = sqrt(freedom) tan(x), Student's density becomes cos(x)^(freedom - 1). */
static double student_tail(double t, double freedom) {
    enum { STEPS = 2000 };
    double start = atan(t / sqrt(freedom)), step = (acos(0) - start) / STEPS, sum = 0;
    for (int i = 0; i < STEPS; i++)
        sum += pow(cos(start + (i + 0.5) * step), freedom - 1);
    return fmin(1, sum * step * exp(lgamma((freedom + 1) / 2) - lgamma(freedom / 2)) /
                       sqrt(2 * acos(0)));
}

static double mean_of(const double *values, int count, double *variance) {
    double mean = 0;
    for (int i = 0; i < count; i++)
        mean += values[i] / count;
    *variance = 0;
    for (int i = 0; count > 1 && i < count; i++)
        *variance += (values[i] - mean) * (values[i] - mean) / (count - 1);
    return mean;
}

double chance_of_excess(const double *a, int a_count, const double *b, int b_count) {
    double of_a, of_b, excess = mean_of(b, b_count, &of_b) - mean_of(a, a_count, &of_a);
    bool is_lone = a_count == 1 || b_count == 1;
    double left = (a_count > 1 ? of_a : of_b) / a_count,
           right = (b_count > 1 ? of_b : of_a) / b_count;
    if (left + right < 1e-24)
        return excess > 1e-12 ? 0 : 1;
    return student_tail(excess / sqrt(left + right),
                        is_lone ? a_count + b_count - 2
                                : pow(left + right, 2) / (left * left / (a_count - 1) +
                                                          right * right / (b_count - 1)));
}

bool correct_chances(double *chances, int count, int *order, Error *error) {
    int tests = 0;
    for (int i = 0; i < count; i++) {
        tests += !isnan(chances[i]);
        chances[i] = isnan(chances[i]) ? INFINITY : chances[i];
    }
    if (!sort_by_key(chances, count, order, error))
        return false;
    double most = 0;
    for (int i = 0; i < count; i++)
        chances[order[i]] =
            i < tests ? most = fmax(most, fmin(1, chances[order[i]] * (tests - i))) : NAN;
    return true;
}
