/* Routes, as flows: the links that a message crosses, and the share of it on each.
 *
 * Under fixed routing a flow is one path, and the next link depends only on the node and the
 * destination host.
 *
 * Grids use dimension order, and fabrics their forwarding tables if given. Elsewhere a node takes,
 * of its k links on shortest paths, number (destination mod k), with links ordered by the node that
 * they lead to. A grid with failures keeps each step of dimension order that is still on a shortest
 * path.
 *
 * Under MULTIPATH_EVEN each node divides what reaches it evenly among those k links, as a switch
 * that sprays packets does. Under MULTIPATH_HASHED a node picks one of them for each connection,
 * and a flow is the mean over all such choices, which is the same. Under MULTIPATH_VALIANT a flow
 * between two groups of a dragonfly is spread evenly over the other groups. */
#pragma once

#include "topo/network.h"

/* It points into a router, and holds until that is asked for another route. Each direction comes
 * once. The first leaves the source, and the last reaches the destination. */
typedef struct {
    int links; /* or -1 if there is no route */
    int hops;  /* on its longest path */
    const int *direction;
    const double *share;
} Flow;

/* Routes are found on demand and cached within a fixed amount of memory, so one thread at a time
 * may use a router. */
typedef struct Router {
    const Network *network;
    int *path;       /* the directions of the route last asked for */
    int cache_lines; /* each holds every node's distance to one target */
    int *target, *distances, *order;
    int *memo;     /* directions already found, plus 1: by grid step, or by destination and node */
    double *whole; /* the shares of a path: all 1 */
    double *share, *inflow; /* for a split: by link of the flow, and by node */
    int *reached;           /* the nodes of that flow */
    struct Router *outer;   /* for network->outer */
    Pool pool;
} Router;

/* The network must outlive the router. */
bool router_create(const Network *network, Router *router, Error *error);
void router_free(Router *router);

/* The direction in which `node` sends towards another node, a host, under fixed routing; or -1. */
int router_next(Router *router, int node, int destination);

/* The fixed route, whatever the network's multipath, for work that needs one path or only its
 * length. Fills router->path, and returns the number of links, or -1 if there is no route. */
int router_path(Router *router, int from, int to);

/* The same, with an error that names the two hosts. */
bool router_require_path(Router *router, int from, int to, int *hops, Error *error);

/* All of a message along these directions. */
static inline Flow flow_along(const Router *router, const int *path, int hops) {
    return (Flow){hops, hops, path, router->whole};
}

/* Lists in router->order the directions out of a node that lie on shortest paths. */
int router_ways(Router *router, int node, int destination);

/* As router_path, for one outcome of hashing. Each connection has a key of its own. */
int router_hashed_path(Router *router, int from, int to, uint64_t key);

/* The flow of a network that has a multipath. */
Flow router_split(Router *router, int from, int to);

/* The flow between two hosts under the network's own routing. All that loads links uses this. */
static inline Flow router_flow(Router *router, int from, int to) {
    return router->network->multipath != MULTIPATH_NONE
               ? router_split(router, from, to)
               : flow_along(router, router->path, router_path(router, from, to));
}

int compare_steps(const void *a, const void *b);

/* Always false. Says that the network has no route between the two hosts. */
bool fail_without_route(const Network *network, int from, int to, Error *error);
