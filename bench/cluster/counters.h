/* The kernel's byte counters on every link of the emulated cluster, switches' links included. */
#pragma once

#include <stdio.h>

#include "topo/network.h"

/* A zeroed Counters counts nothing, and is safe to use. */
typedef struct {
    FILE **files; /* /proc/net/dev of each namespace */
    int file_count, directions;
    uint64_t *last; /* by direction */
    Pool pool;
} Counters;

bool counters_open(const Network *network, Counters *counters, Error *error);

/* Adds the bytes sent in each direction since the last call to `bytes`, unless that is NULL. */
void counters_collect(Counters *counters, double *bytes);
void counters_close(Counters *counters);
