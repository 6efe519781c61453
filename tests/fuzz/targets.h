/* Every parser, behind one interface, for libFuzzer and for the seeded test that CI runs.
 * A target's example input is tests/fixtures/formats/NAME.*. */
#pragma once

#include <stddef.h>

/* The name of target `index`, or NULL past the last. */
const char *fuzz_target_name(int index);

/* Aborts unless the bytes give either one line of error or a result that can be used. */
void fuzz_target_run(int index, const char *bytes, size_t length);
