/* The profiler's clock. Two readings are most of what it adds to a call. */
#pragma once

#include <stdint.h>
#include <time.h>

/* Nanoseconds in a tick of the processor's counter, or 0 where the kernel does not trust that. */
extern double stopwatch_tick;

void stopwatch_calibrate(void);

static inline int64_t nanoseconds_now(void) {
#ifdef __x86_64__
    if (stopwatch_tick > 0)
        return (int64_t)((double)(int64_t)__builtin_ia32_rdtsc() * stopwatch_tick);
#endif
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}
