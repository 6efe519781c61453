#include "bench/measure/payload.h"
#include "tests/support/unit.h"

enum { LENGTH = 43 };

TEST(payload_check_finds_each_wrong_byte) {
    char good[LENGTH], poison[LENGTH];
    payload_fill(good, LENGTH, 7, 1);
    payload_poison(poison, LENGTH, 7, 1);
    assert_int_equal(payload_check(good, LENGTH, 7, 1), -1);
    for (int i = 0; i < LENGTH; i++) {
        char spoilt[LENGTH];
        memcpy(spoilt, good, LENGTH);
        spoilt[i] = poison[i];
        assert_int_equal(payload_check(spoilt, LENGTH, 7, 1), i);
    }
}

TEST(payload_differs_between_keys_and_offsets) {
    char bytes[LENGTH];
    payload_fill(bytes, LENGTH, 7, 1);
    assert_true(payload_check(bytes, LENGTH, 8, 1) >= 0);
    for (int shift = 1; shift <= 32; shift++)
        assert_true(payload_check(bytes + shift, LENGTH - shift, 7, 1) >= 0);
}
