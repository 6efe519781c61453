/* Where the time went: a row for each call, region, communicator size and class of message size. */
#pragma once

#include "bench/output/results.h"
#include "bench/profile/records.h"

/* Counts and seconds are summed over the ranks. */
typedef struct {
    const char *name;
    int region, ranks, size_class;
    int64_t calls, bytes;
    double seconds, waiting;
    double least, most; /* of one rank that made the call */
    int slowest, callers;
    bool is_sampled;
    double each; /* the seconds of one that all ranks begin together, on the slowest rank */
} CallTimes;

typedef struct {
    VECTOR(CallTimes) rows; /* from the longest */
    /* Seconds, as means over the ranks but for the first. */
    double wall, in_mpi, waiting;
    double imbalance; /* the most that a rank spends outside MPI, less the mean */
    int latest;       /* that rank */
} Times;

bool times_find(const Records *records, Times *times, Error *error);
void times_put(const Times *times, int ranks, Results *results);
