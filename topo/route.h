/* Fixed routing: the next link depends only on the node and the destination host.
 *
 * Grids use dimension order, and fabrics their forwarding tables if given. Elsewhere a node takes,
 * of its k links on shortest paths, number (destination mod k), with links ordered by the node that
 * they lead to. A grid with failures keeps each step of dimension order that is still on a shortest
 * path. */
#pragma once

#include "topo/network.h"

/* Routes are found on demand and cached within a fixed amount of memory, so one thread at a time
 * may use a router. */
typedef struct Router {
    const Network *network;
    int *path;       /* the directions of the route last asked for */
    int cache_lines; /* each holds every node's distance to one target */
    int *target, *distances, *order;
    int *memo; /* directions already found, plus 1: by grid step, or by destination and node */
    struct Router *outer; /* for network->outer */
    Pool pool;
} Router;

/* The network must outlive the router. */
bool router_create(const Network *network, Router *router, Error *error);
void router_free(Router *router);

/* The direction in which `node` sends towards another node, a host, or -1 if it has no route. */
int router_next(Router *router, int node, int destination);

/* Fills router->path, and returns the number of links, or -1 if there is no route. */
int router_path(Router *router, int from, int to);

/* The same, with an error that names the two hosts. */
bool router_require_path(Router *router, int from, int to, int *hops, Error *error);
