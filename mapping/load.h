/* The traffic that flows put on each direction of each link, under the network's fixed routes. */
#pragma once

#include "topo/route.h"

typedef struct {
    Router router;
    double *traffic;    /* by direction, in the unit of the flows */
    double hop_traffic; /* each flow's amount times its number of links */
    int64_t hops;       /* links crossed, summed over the flows */
    int dilation;       /* the longest route taken */
    int last_hops;      /* the route of the last flow added, which is in router.path */
    Pool pool;
} Loads;

bool loads_create(const Network *network, Loads *loads, Error *error);
void loads_free(Loads *loads);

/* Adds a flow between two hosts. */
bool loads_add(Loads *loads, int from, int to, double amount, Error *error);

/* Adds a flow along the first `hops` directions of loads->router.path. */
void loads_add_path(Loads *loads, int hops, double amount);
void loads_clear(Loads *loads);

/* The most traffic on one direction, over that link's capacity. Unless it is NULL, `busiest` gets
 * that direction, or -1 if there is no traffic. */
double congestion(const Network *network, const double *traffic, int *busiest);
