/* The busiest link under hashed routes. Each pair of ranks is a connection, and each node picks one
 * of its shortest ways for a connection at random. */
#pragma once

#include "topo/network.h"

typedef struct {
    double mean;
    double error;      /* the mean's standard error, which is 0 if it is exact */
    double low, high;  /* the 5th and the 95th percentile over hashes */
    double flow_share; /* the mean, over flows, of capacity over load at a flow's busiest link */
} HashedLoad;

/* `arcs` are between ranks, with no repeats. A message weighs `message` in them. */
bool hashed_load_find(const Network *network, const EdgeVector *arcs, const int *placement,
                      double message, HashedLoad *load, Error *error);
