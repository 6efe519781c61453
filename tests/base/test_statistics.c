#include <math.h>

#include "base/random.h"
#include "base/statistics.h"
#include "tests/support/unit.h"

/* The ranks of the interval's ends are those of the sign test's tables. */
TEST(the_medians_interval_is_the_textbooks) {
    static const int cases[][3] = {
        {6, 1, 6}, {10, 2, 9}, {20, 6, 15}, {100, 40, 61}, {1000, 469, 532}};
    double samples[1000];
    for (int c = 0; c < COUNT_OF(cases); c++) {
        int count = cases[c][0];
        for (int i = 0; i < count; i++)
            samples[i] = count - i;
        Summary summary = summarise(samples, count);
        REQUIRE(summary.low == cases[c][1] && summary.high == cases[c][2], "%d samples", count);
        REQUIRE(summary.median == (count + 1) / 2.0 && summary.least == 1, "%d samples", count);
        REQUIRE(summary.p95 == ceil(count * 95 / 100.0) && summary.p99 == ceil(count * 99 / 100.0),
                "%d samples", count);
    }
    REQUIRE(isnan(summarise(samples, 5).low) && isnan(summarise(samples, 0).median), "too few");
}

TEST(the_interval_holds_the_median_of_a_skewed_distribution) {
    Random random = {1};
    int held = 0;
    for (int trial = 0; trial < 2000; trial++) {
        double samples[60];
        for (int i = 0; i < COUNT_OF(samples); i++)
            samples[i] = -log(1 - random_unit(&random));
        Summary summary = summarise(samples, COUNT_OF(samples));
        held += summary.low <= log(2) && log(2) <= summary.high;
    }
    REQUIRE(held >= 1900 && held < 1990, "it held %d times in 2000", held);
}

/* Equal variances and 5 a side give 8 degrees of freedom, for which the tables have t = 2.306. */
TEST(the_chance_of_an_excess_is_that_of_students_table) {
    double a[] = {1, 2, 3, 4, 5}, b[5];
    for (int i = 0; i < 5; i++)
        b[i] = a[i] + 2.306;
    REQUIRE(fabs(chance_of_excess(a, 5, b, 5) - 0.025) < 1e-4, "%g", chance_of_excess(a, 5, b, 5));
    REQUIRE(fabs(chance_of_excess(b, 5, a, 5) - 0.975) < 1e-4, "%g", chance_of_excess(b, 5, a, 5));
}

TEST(holms_correction_counts_only_the_tests_that_are_left) {
    Error error;
    double chances[] = {0.04, NAN, 0.01, 0.03};
    SUCCEEDS(correct_chances(chances, 4, (int[4]){0}, &error));
    REQUIRE(fabs(chances[2] - 0.03) + fabs(chances[3] - 0.06) + fabs(chances[0] - 0.06) < 1e-12 &&
                isnan(chances[1]),
            "%g %g %g", chances[0], chances[2], chances[3]);
}
