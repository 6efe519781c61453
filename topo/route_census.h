/* What the routes between all ordered pairs of allocated hosts add up to. */
#pragma once

#include "topo/network.h"

typedef struct {
    int diameter; /* the longest route */
    double
        load; /* the most routes, each by its share, on one direction of a cable between switches */
    int global_hops; /* on a dragonfly with single paths: the most global links of a route */
} RouteCensus;

bool route_census(const Network *network, RouteCensus *census, Error *error);
