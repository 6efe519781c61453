#include "topo/route.h"

#include <string.h>

#include "base/arithmetic.h"

enum { CACHE_ENTRIES = 1 << 25 };

bool router_create(const Network *network, Router *router, Error *error) {
    int nodes = network->graph.vertices;
    int lines = network->grid.kind != GRID_NONE ? 0 : min_int(nodes, CACHE_ENTRIES / nodes);
    *router = (Router){.network = network, .cache_lines = lines};
    router->path = POOL_ARRAY(&router->pool, int, nodes);
    router->order = POOL_ARRAY(&router->pool, int, max_int(nodes, network->graph.edge_count));
    router->target = pool_ints(&router->pool, lines, -1);
    router->distances = POOL_ARRAY(&router->pool, int, (int64_t)lines *nodes);
    if (network->outer)
        router->outer = POOL_ARRAY(&router->pool, Router, 1);
    bool ok = !router->pool.failed || FAIL_RUN(error, "out of memory");
    ok = ok && (!router->outer || router_create(network->outer, router->outer, error));
    if (!ok)
        router_free(router);
    return ok;
}

void router_free(Router *router) {
    if (router->outer)
        router_free(router->outer);
    pool_free(&router->pool);
    *router = (Router){0};
}

static const int *distances_to(Router *router, int target) {
    const Graph *graph = &router->network->graph;
    int line = target % router->cache_lines;
    int *distance = router->distances + (int64_t)line * graph->vertices;
    if (router->target[line] != target) {
        memset(distance, -1, (size_t)graph->vertices * sizeof *distance);
        graph_search(graph, target, network_first_relay(router->network), distance, router->order);
        router->target[line] = target;
    }
    return distance;
}

static int next_on_shortest_path(Router *router, int node, int destination) {
    const Graph *graph = &router->network->graph;
    int first_relay = network_first_relay(router->network);

    int *choices = router->order, count = 0;
    if (graph_direction(graph, node, destination) >= 0) { /* no search is needed for a neighbour */
        for (int i = graph->first[destination]; i < graph->first[destination + 1]; i++)
            if (graph->peer[i] == node)
                choices[count++] = graph->direction[i] ^ 1;
        return count > 0 ? choices[destination % count] : -1;
    }

    /* Hosts that hang off one node share that node's search. */
    int target = destination;
    if (graph_degree(graph, destination) == 1 &&
        graph->peer[graph->first[destination]] >= first_relay)
        target = graph->peer[graph->first[destination]];
    const int *distance = distances_to(router, target);
    if (distance[node] < 0)
        return -1;

    for (int i = graph->first[node]; i < graph->first[node + 1]; i++) {
        int peer = graph->peer[i];
        if (distance[peer] == distance[node] - 1 && (peer >= first_relay || peer == destination))
            choices[count++] = graph->direction[i];
    }
    return count > 0 ? choices[destination % count] : -1;
}

int router_next(Router *router, int node, int destination) {
    const Network *network = router->network;
    if (network->grid.kind != GRID_NONE)
        return graph_direction(&network->graph, node, grid_step(&network->grid, node, destination));
    if (network->forwarding && node >= network->hosts)
        return network->forwarding[(int64_t)(node - network->hosts) * network->hosts + destination];
    if (network->forwarding && graph_degree(&network->graph, node) == 1)
        return network->graph.direction[network->graph.first[node]];
    if (network->outer) {
        int outer_node = node - network->hosts,
            machine = destination / (network->hosts / network->outer->hosts);
        if (outer_node >= 0 && outer_node < network->outer->graph.vertices && outer_node != machine)
            return router_next(router->outer, outer_node, machine);
    }
    return next_on_shortest_path(router, node, destination);
}

int router_path(Router *router, int from, int to) {
    int hops = 0;
    for (int node = from; node != to; hops++) {
        int direction = router_next(router, node, to);
        if (direction < 0 || hops == router->network->graph.vertices)
            return -1;
        router->path[hops] = direction;
        node = direction_head(&router->network->graph, direction);
    }
    return hops;
}

bool router_require_path(Router *router, int from, int to, int *hops, Error *error) {
    const Network *network = router->network;
    *hops = router_path(router, from, to);
    return *hops >= 0 ||
           FAIL_INPUT(error,
                      "%s has no route from host '%s' to host '%s'; keep the job to one "
                      "component with --nodes, or add the switch that joins them",
                      network->name.text, network_node_name(network, from).text,
                      network_node_name(network, to).text);
}
