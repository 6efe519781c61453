/* The bytes that are sent. They depend on a key and on the offset, so that stale, misplaced or
 * misdelivered data cannot pass for the right data. */
#pragma once

#include <stdint.h>

/* Each 64-bit word is multiplied by `factor`, so that a sum of payloads is a payload too. */
void payload_fill(char *bytes, int64_t length, uint64_t key, uint64_t factor);

/* Makes every byte differ from the payload's. */
void payload_poison(char *bytes, int64_t length, uint64_t key, uint64_t factor);

/* The offset of the first wrong byte, or -1. */
int64_t payload_check(const char *bytes, int64_t length, uint64_t key, uint64_t factor);
