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
