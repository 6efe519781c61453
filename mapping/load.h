/* The traffic that flows put on each direction of each link, under the network's fixed routes. */
#pragma once

#include "mapping/pattern.h"
#include "topo/route.h"

typedef struct {
    Router router;
    double *traffic;    /* by direction, in the unit of the flows */
    double hop_traffic; /* each flow's amount times its number of links */
    int dilation;       /* the longest route taken */
    int last_hops;      /* the route of the last flow added, which is in router.path */
    Pool pool;
} Loads;

bool loads_create(const Network *network, Loads *loads, Error *error);
void loads_free(Loads *loads);

/* Adds a flow between two hosts. */
bool loads_add(Loads *loads, int from, int to, double amount, Error *error);

/* Adds each arc's weight, between the hosts of its ranks. */
bool loads_add_pattern(Loads *loads, const Pattern *pattern, const int *placement, Error *error);

/* The most traffic on one direction, over that link's capacity. Unless it is NULL, `busiest` gets
 * that direction, or -1 if there is no traffic. */
double congestion(const Network *network, const double *traffic, int *busiest);
