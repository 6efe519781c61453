#include "base/units.h"
#include "tests/support/unit.h"

TEST(sizes_are_powers_of_1024) {
    Error error;
    SizeList list;
    SUCCEEDS(parse_size_list("0, 7,4k,1MiB,1.5G,2B,0:4,3:20", &list, &error));
    const int64_t expected[] = {0, 7, 4096, 1 << 20, 3 << 29, 2, 0, 1, 2, 4, 3, 6, 12};
    assert_int_equal(list.count, COUNT_OF(expected));
    assert_memory_equal(list.size, expected, sizeof expected);
    assert_string_equal(size_label(3 << 20).text, "3M");
    assert_string_equal(size_label(1025).text, "1025");
}

TEST(bad_sizes_are_refused) {
    Error error;
    SizeList list;
    const char *const malformed[] = {"-1", "1.5", "4X", "K", "0x10", "nan", "8:", "1:2:3", "1e999"};
    for (int i = 0; i < COUNT_OF(malformed); i++)
        FAILS_WITH(parse_size_list(malformed[i], &list, &error), "is not a size");
    FAILS_WITH(parse_size_list("1M:8", &list, &error), "write 8:1M");
    FAILS_WITH(parse_size_list("99999999999999999999", &list, &error), "limit");
    FAILS_WITH(parse_size_list(",", &list, &error), "no size");
}

TEST(rates_are_bits_in_powers_of_1000) {
    Error error;
    double rate;
    SUCCEEDS(parse_rate("100mbit", &rate, &error));
    assert_true(rate == 1e8);
    SUCCEEDS(parse_rate("2.5 Gb/s", &rate, &error));
    assert_true(rate == 2.5e9);
    FAILS_WITH(parse_rate("10GB/s", &rate, &error), "bits per second");
    FAILS_WITH(parse_rate("100", &rate, &error), "bits per second");
}

TEST(names_sort_naturally) {
    const char *const names[] = {
        "a",    "n2",  "n09", "n10", "n10a", "n123456789012345678901", "n123456789012345678902",
        "r1n9", "r2n1"};
    for (int i = 0; i < COUNT_OF(names); i++)
        for (int j = 0; j < COUNT_OF(names); j++)
            REQUIRE(COMPARE(name_compare(names[i], names[j]), 0) == COMPARE(i, j), "%s, %s",
                    names[i], names[j]);
    assert_int_not_equal(name_compare("n1", "n01"), 0);
}
