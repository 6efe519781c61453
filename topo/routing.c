#include "topo/routing.h"

#include <string.h>

static const char *const NAMES[] = {"fixed", "hashed", "split", "minimal", "valiant"};

bool network_set_routes(Network *network, Routes routes, uint64_t seed, Error *error) {
    static const Multipath multipaths[ROUTES_KINDS] = {[ROUTES_HASHED] = MULTIPATH_HASHED,
                                                       [ROUTES_SPLIT] = MULTIPATH_EVEN,
                                                       [ROUTES_VALIANT] = MULTIPATH_VALIANT};
    network->multipath = multipaths[routes];
    network->seed = seed;
    if (routes != ROUTES_FIXED && network->forwarding)
        return FAIL_INPUT(error, "--routing %s takes the place of the tables; leave out --routes",
                          NAMES[routes]);
    if (routes != ROUTES_MINIMAL && routes != ROUTES_VALIANT)
        return true;
    if (network_dragonfly_group(network) == 0 || network->health)
        return FAIL_INPUT(error,
                          "--routing %s is for a dragonfly with no failures, as in dragonfly:4x2",
                          NAMES[routes]);
    network->group_size = network_dragonfly_group(network);
    return true;
}

int network_dragonfly_group(const Network *network) {
    return strcmp(network->family.text, "dragonfly") == 0
               ? (int)strtol(strchr(network->name.text, ':') + 1, NULL, 10)
               : 0;
}

const char *network_routing_name(const Network *network) {
    return NAMES[network->is_drawn || network->multipath == MULTIPATH_HASHED ? ROUTES_HASHED
                 : network->multipath == MULTIPATH_EVEN                      ? ROUTES_SPLIT
                 : network->multipath == MULTIPATH_VALIANT                   ? ROUTES_VALIANT
                 : network->group_size > 0                                   ? ROUTES_MINIMAL
                                                                             : ROUTES_FIXED];
}

bool network_draw_routes(Network *network, Error *error) {
    if (network->multipath == MULTIPATH_HASHED) {
        network->multipath = MULTIPATH_NONE;
        network->is_drawn = true;
    }
    return network->multipath == MULTIPATH_NONE ||
           FAIL_INPUT(error,
                      "--routing %s spreads a flow over several paths, and this needs one; plan "
                      "and map can model it",
                      network_routing_name(network));
}
