/* libFuzzer's entry. FUZZ_TARGET names the parser; without it, the program lists them. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    const char *wanted = getenv("FUZZ_TARGET");
    for (int target = 0; fuzz_target_name(target); target++) {
        if (!wanted) {
            puts(fuzz_target_name(target));
        } else if (strcmp(wanted, fuzz_target_name(target)) == 0) {
            fuzz_target_run(target, (const char *)bytes, length);
            return 0;
        }
    }
    fflush(stdout);
    _Exit(wanted != NULL);
}
