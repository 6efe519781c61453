/* Exact shortest-path distances between all ordered pairs of a network's allocated hosts. */
#pragma once

#include "topo/network.h"

/* Pairs include each host with itself, and leave out those with no path. */
typedef struct {
    int diameter;
    int64_t pairs, sum;
    int64_t *histogram; /* pairs at each distance 0..diameter; NULL if not asked for and costly */
    const char *method;
    Pool pool;
} Distances;

/* Uses a proven closed form where there is one, and distances_by_search elsewhere. */
bool distances_measure(const Network *network, bool want_histogram, Distances *distances,
                       Error *error);

/* Breadth-first search from every host, many sources at a time, on all cores. */
bool distances_by_search(const Network *network, Distances *distances, Error *error);

/* Sets the diameter, pairs and sum from a histogram of `length` entries. */
void distances_summarise(Distances *distances, int length);
void distances_free(Distances *distances);
