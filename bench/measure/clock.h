/* One clock for all ranks, so that they can start at an agreed instant. Starting after a barrier
 * would add the barrier's own skew to every time. */
#pragma once

#include <mpi.h>
#include <stdbool.h>

typedef struct {
    MPI_Comm machine; /* borrowed: the ranks that read the same hardware clock */
    MPI_Comm leaders; /* one rank of each machine; MPI_COMM_NULL on the others */
    double offset;    /* from this machine's clock to rank 0's */
} Clock;

/* These three are collective. */
Clock clock_create(MPI_Comm comm, MPI_Comm machine);
void clock_free(Clock *clock);

/* Takes O(log machines) rounds. Clocks drift by microseconds a second, so repeat it often. */
void clock_synchronise(Clock *clock);

/* In seconds. */
double clock_now(const Clock *clock);

/* Spins, unless it may `sleep`. False if the instant has already passed. */
bool clock_wait_until(const Clock *clock, double instant, bool sleep);

/* The processor time that this process has used. */
double clock_cpu_seconds(void);
