/* The adapter for the instruction that evicts a line from every cache. */
#pragma once

#include <stdint.h>

#if defined(__x86_64__) || defined(__aarch64__) || defined(__powerpc64__)
#define CACHE_CAN_FLUSH 1
#else
#define CACHE_CAN_FLUSH 0
#endif

void cache_flush(const char *bytes, int64_t length);
