#include "topo/route_census.h"

#include "base/arithmetic.h"
#include "topo/route.h"
#include "topo/routing.h"

bool route_census(const Network *network, RouteCensus *census, Error *error) {
    const Graph *graph = &network->graph;
    *census = (RouteCensus){0};
    int group = network->multipath == MULTIPATH_NONE ? network_dragonfly_group(network) : 0;
    Pool pool = {0};
    Router router = {0};
    double *routes = POOL_ARRAY(&pool, double, network_directions(network));
    bool ok = pool_ready(&pool, error) && router_create(network, &router, error);
    for (int to = 0; ok && to < network->hosts; to++) {
        for (int from = 0; network->allocated[to] && from < network->hosts; from++) {
            if (!network->allocated[from])
                continue;
            Flow flow = router_flow(&router, from, to);
            census->diameter = max_int(census->diameter, flow.hops);
            int global = 0;
            for (int i = 0; i < flow.links; i++) {
                int d = flow.direction[i];
                routes[d] += flow.share[i];
                global += group > 0 &&
                          direction_tail(graph, d) / group != direction_head(graph, d) / group;
            }
            census->global_hops = max_int(census->global_hops, global);
        }
    }
    for (int d = 0; ok && d < network_directions(network); d++)
        if (direction_tail(graph, d) >= network_first_relay(network) &&
            direction_head(graph, d) >= network_first_relay(network))
            census->load = max_real(census->load, routes[d]);
    router_free(&router);
    pool_free(&pool);
    return ok;
}
