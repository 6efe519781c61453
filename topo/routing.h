/* The ways in which a network may route, by the names that users give them. */
#pragma once

#include "topo/network.h"

#define ROUTING_NAMES "fixed|hashed|split|minimal|valiant"
typedef enum {
    ROUTES_FIXED,
    ROUTES_HASHED,
    ROUTES_SPLIT,
    ROUTES_MINIMAL,
    ROUTES_VALIANT,
    ROUTES_KINDS
} Routes;

/* The seed is for all that is later drawn of its hashes. */
bool network_set_routes(Network *network, Routes routes, uint64_t seed, Error *error);
const char *network_routing_name(const Network *network);

/* For a cluster that carries real packets: hashed routes become one outcome. Others that split a
 * flow are refused. */
bool network_draw_routes(Network *network, Error *error);

/* The routers in a group, or 0 if it is no dragonfly. */
int network_dragonfly_group(const Network *network);
