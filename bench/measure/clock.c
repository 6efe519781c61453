#include "bench/measure/clock.h"

#include <math.h>
#include <time.h>

enum { EXCHANGES = 16 };

static double read_clock(clockid_t id) {
    struct timespec now;
    clock_gettime(id, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double clock_now(const Clock *clock) {
    return read_clock(CLOCK_MONOTONIC) + clock->offset;
}

double clock_cpu_seconds(void) {
    return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

Clock clock_create(MPI_Comm comm, MPI_Comm machine) {
    Clock clock = {.machine = machine};
    int local_rank;
    MPI_Comm_rank(machine, &local_rank);
    MPI_Comm_split(comm, local_rank == 0 ? 0 : MPI_UNDEFINED, 0, &clock.leaders);
    return clock;
}

void clock_free(Clock *clock) {
    if (clock->leaders != MPI_COMM_NULL)
        MPI_Comm_free(&clock->leaders);
}

static void teach(const Clock *clock, int pupil) {
    for (int i = 0; i < EXCHANGES; i++) {
        MPI_Recv(NULL, 0, MPI_DOUBLE, pupil, 0, clock->leaders, MPI_STATUS_IGNORE);
        MPI_Send(&(double){clock_now(clock)}, 1, MPI_DOUBLE, pupil, 0, clock->leaders);
    }
}

/* Cristian's method: the quickest round trip pins the teacher's reading most tightly. */
static void learn(Clock *clock, int teacher) {
    double quickest = INFINITY;
    for (int i = 0; i < EXCHANGES; i++) {
        double asked = read_clock(CLOCK_MONOTONIC), told;
        MPI_Sendrecv(NULL, 0, MPI_DOUBLE, teacher, 0, &told, 1, MPI_DOUBLE, teacher, 0,
                     clock->leaders, MPI_STATUS_IGNORE);
        double trip = read_clock(CLOCK_MONOTONIC) - asked;
        if (trip < quickest) {
            quickest = trip;
            clock->offset = told - (asked + trip / 2);
        }
    }
}

void clock_synchronise(Clock *clock) {
    if (clock->leaders != MPI_COMM_NULL) {
        int rank, count;
        MPI_Comm_rank(clock->leaders, &rank);
        MPI_Comm_size(clock->leaders, &count);
        for (int taught = 1; taught < count; taught *= 2) {
            if (rank < taught && rank + taught < count)
                teach(clock, rank + taught);
            else if (rank >= taught && rank < 2 * taught)
                learn(clock, rank - taught);
        }
    }
    MPI_Bcast(&clock->offset, 1, MPI_DOUBLE, 0, clock->machine);
}

bool clock_wait_until(const Clock *clock, double instant, bool sleep) {
    double left = instant - clock_now(clock);
    bool in_time = left > 0;
    while (left > 0) {
        if (sleep)
            nanosleep(&(struct timespec){(time_t)left, (long)(1e9 * fmod(left, 1))}, NULL);
        left = instant - clock_now(clock);
    }
    return in_time;
}
