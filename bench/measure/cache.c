#include "bench/measure/cache.h"

enum { SHORTEST_LINE = 64 };

#if defined(__x86_64__)
#define FLUSH_LINE "clflush (%0)"
#define AWAIT_FLUSHES "mfence"
#elif defined(__aarch64__)
#define FLUSH_LINE "dc civac, %0"
#define AWAIT_FLUSHES "dsb ish"
#elif defined(__powerpc64__)
#define FLUSH_LINE "dcbf 0, %0"
#define AWAIT_FLUSHES "sync"
#else
#define FLUSH_LINE ""
#define AWAIT_FLUSHES ""
#endif

void cache_flush(const char *bytes, int64_t length) {
    for (int64_t offset = 0; offset < length; offset += SHORTEST_LINE)
        __asm__ volatile(FLUSH_LINE : : "r"(bytes + offset) : "memory");
    __asm__ volatile(AWAIT_FLUSHES : : : "memory");
}
