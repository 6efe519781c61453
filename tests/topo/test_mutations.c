/* A quick, seeded stand-in for `make fuzz`: each parser meets damaged copies of its example. */
#include <glob.h>

#include "base/text.h"
#include "tests/fuzz/targets.h"
#include "tests/support/unit.h"

enum { ROOM = 4096, BYTES_A_TARGET = 200000 };

static size_t damage(char *bytes, size_t length, Random *random) {
    static const char *const scraps[] = {
        "\n", " ", "0", "-1", "99999999999999999999", "1e999", "[", "]", "\"", "'", ",", ";", "\\",
        "#",  "=", "-", "x"};
    size_t at = (size_t)random_below(random, (int)length + 1),
           skipped = (size_t)random_below(random, 8);
    if (random_below(random, 8) == 0)
        return at;
    const char *scrap =
        random_below(random, 3) ? scraps[random_below(random, COUNT_OF(scraps))] : "";
    size_t added = strlen(scrap);
    if (skipped > length - at)
        skipped = length - at;
    memmove(bytes + at + added, bytes + at + skipped, length - at - skipped);
    for (size_t i = 0; i < added; i++)
        bytes[at + i] = scrap[i];
    return length - skipped + added;
}

TEST(damaged_files_give_a_usable_result_or_one_line_of_error) {
    Random random = {9};
    for (int target = 1; fuzz_target_name(target); target++) {
        Error error;
        Text example;
        glob_t found;
        const char *name = fuzz_target_name(target);
        REQUIRE(glob(label_format("tests/fixtures/formats/%s.*", name).text, 0, NULL, &found) == 0,
                "%s has no example", name);
        SUCCEEDS(text_read(found.gl_pathv[0], &example, &error));
        globfree(&found);
        for (int trial = 0; trial < BYTES_A_TARGET / (100 + (int)strlen(example.whole)); trial++) {
            char bytes[ROOM];
            size_t length = strlen(example.whole);
            assert_true(length < ROOM - 100);
            memcpy(bytes, example.whole, length);
            for (int edits = trial % 4; edits > 0; edits--)
                length = damage(bytes, length, &random);
            fuzz_target_run(target, bytes, length);
            fuzz_target_run(0, bytes, length);
        }
        text_free(&example);
    }
}
