/* What failures do to a network, whatever the tree. The figures are of the hosts that the root
 * still reaches, which are the only allocated ones in `rest`. */
#pragma once

#include "topo/entropy/levels.h"
#include "topo/failure.h"

typedef struct {
    Network rest;
    Levels levels;   /* from the root */
    int unreachable; /* sound hosts that have no path to it */
} Wreck;

/* A Wreck must not move. Call wreck_free also after a failure. */
bool wreck_create(const Network *network, const Failure *failure, int root, Wreck *wreck,
                  Error *error);
void wreck_free(Wreck *wreck);

typedef struct {
    int diameter;
    double average_distance;
    int best_root; /* the host of least energy; of several, the nearest to the present root */
} Spread;

bool wreck_spread(const Wreck *wreck, Spread *spread, Error *error);

/* Of one message between every two hosts, along the fixed routes. */
bool wreck_congestion(const Wreck *wreck, double *congested, Error *error);
