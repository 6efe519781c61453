/* The traffic on each direction of each link: the network's background, and flows on top of it. */
#pragma once

#include "base/arithmetic.h"
#include "topo/route.h"

typedef struct {
    Router router;
    double *traffic;    /* by direction, in the unit of the flows */
    double hop_traffic; /* each flow's amount times its hops; the background is not in it */
    int64_t crossed;    /* links, summed over the flows */
    int dilation;       /* the longest route taken */
    Pool pool;
} Loads;

/* For flows that are measured in messages. */
bool loads_create(const Network *network, Loads *loads, Error *error);
void loads_free(Loads *loads);

/* Goes back to the background, for flows in which one message amounts to `message`. */
void loads_restart(Loads *loads, double message);

/* A flow with no route adds nothing. */
static inline void loads_add_flow(Loads *loads, Flow flow, double amount) {
    if (flow.links < 0)
        return;
    double hops = 0;
    for (int i = 0; i < flow.links; i++) {
        loads->traffic[flow.direction[i]] += amount * flow.share[i];
        hops += flow.share[i];
    }
    loads->crossed += flow.links;
    loads->hop_traffic += amount * hops;
    loads->dilation = max_int(loads->dilation, flow.hops);
}

/* Adds the flow between two hosts, which must have a route. */
bool loads_add(Loads *loads, int from, int to, double amount, Error *error);

/* The most traffic on one direction, over that link's capacity. Unless it is NULL, `busiest` gets
 * that direction, or -1 if there is no traffic. */
double congestion(const Network *network, const double *traffic, int *busiest);
