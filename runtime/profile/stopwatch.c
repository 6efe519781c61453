#include "runtime/profile/stopwatch.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

double stopwatch_tick;

#ifdef __x86_64__
enum { CALIBRATION = 5000000 /* nanoseconds */, UNDISTURBED = 2000 };

static bool kernel_uses_counter(void) {
    char name[8] = "";
    FILE *file = fopen("/sys/devices/system/clocksource/clocksource0/current_clocksource", "re");
    bool does = file && fgets(name, sizeof name, file) && strcmp(name, "tsc\n") == 0;
    if (file)
        fclose(file);
    return does;
}

/* Both clocks at one instant. False if the rank lost its core between them. */
static bool read_both(int64_t *nanoseconds, uint64_t *ticks) {
    *nanoseconds = nanoseconds_now();
    *ticks = __builtin_ia32_rdtsc();
    return nanoseconds_now() - *nanoseconds < UNDISTURBED;
}

void stopwatch_calibrate(void) {
    int64_t start, end;
    uint64_t first, last;
    nanoseconds_now(); /* the first reading is slow */
    if (!kernel_uses_counter() || !read_both(&start, &first))
        return;
    nanosleep(&(struct timespec){.tv_nsec = CALIBRATION}, NULL);
    nanoseconds_now();
    if (read_both(&end, &last) && end - start >= CALIBRATION)
        stopwatch_tick = (double)(end - start) / (double)(last - first);
}
#else
void stopwatch_calibrate(void) {
}
#endif
