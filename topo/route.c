#include "topo/route.h"

#include <float.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/random.h"
#include "topo/families/dragonfly.h"

enum { CACHE_ENTRIES = 1 << 25 };

static bool is_stepped(const Grid *grid) {
    return grid->kind == GRID_MESH || grid->kind == GRID_TORUS;
}

bool router_create(const Network *network, Router *router, Error *error) {
    int nodes = network->graph.vertices;
    int most = max_int(nodes, network->multipath == MULTIPATH_VALIANT ? network_directions(network)
                                                                      : network->graph.edge_count);
    bool splits = network->multipath != MULTIPATH_NONE || network->is_drawn;
    int lines =
        network->grid.kind == GRID_NONE || splits ? min_int(nodes, CACHE_ENTRIES / nodes) : 0;
    *router = (Router){.network = network, .cache_lines = lines};
    router->path = POOL_ARRAY(&router->pool, int, splits ? most : nodes);
    router->whole = POOL_ARRAY(&router->pool, double, nodes);
    if (splits) {
        router->share = POOL_ARRAY(&router->pool, double, most);
        router->inflow = POOL_ARRAY(&router->pool, double, most);
        router->reached = POOL_ARRAY(&router->pool, int, nodes);
    }
    router->order = POOL_ARRAY(&router->pool, int, most);
    router->target = pool_ints(&router->pool, lines, -1);
    router->distances = POOL_ARRAY(&router->pool, int, (int64_t)lines *nodes);
    int64_t memo = is_stepped(&network->grid) ? 2 * network->grid.dimensions * (int64_t)nodes
                                              : (int64_t)network->hosts * nodes;
    if (memo <= CACHE_ENTRIES || is_stepped(&network->grid))
        router->memo = POOL_ARRAY(&router->pool, int, memo);
    if (network->outer)
        router->outer = POOL_ARRAY(&router->pool, Router, 1);
    if (!pool_ready(&router->pool, error)) {
        *router = (Router){0};
        return false;
    }
    for (int hop = 0; hop < nodes; hop++)
        router->whole[hop] = 1;
    bool ok = !network->outer || router_create(network->outer, router->outer, error);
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

/* Lists in router->order the directions out of a node that lie on shortest paths. */
static int list_shortest_ways(Router *router, int node, int destination) {
    const Graph *graph = &router->network->graph;
    int first_relay = network_first_relay(router->network);

    int *choices = router->order, count = 0;
    if (graph_direction(graph, node, destination) >= 0) { /* no search is needed for a neighbour */
        for (int i = graph->first[destination]; i < graph->first[destination + 1]; i++)
            if (graph->peer[i] == node)
                choices[count++] = graph->direction[i] ^ 1;
        return count;
    }

    /* Hosts that hang off one node share that node's search. */
    int target = destination;
    if (graph_degree(graph, destination) == 1 &&
        graph->peer[graph->first[destination]] >= first_relay)
        target = graph->peer[graph->first[destination]];
    const int *distance = distances_to(router, target);
    if (distance[node] < 0)
        return 0;

    for (int i = graph->first[node]; i < graph->first[node + 1]; i++) {
        int peer = graph->peer[i];
        if (distance[peer] == distance[node] - 1 && (peer >= first_relay || peer == destination))
            choices[count++] = graph->direction[i];
    }
    return count;
}

static int next_on_shortest_path(Router *router, int node, int destination) {
    const Graph *graph = &router->network->graph;
    const int *choices = router->order;
    int count = list_shortest_ways(router, node, destination);
    bool is_neighbour = count > 0 && direction_head(graph, choices[0]) == destination;
    if (router->network->layout.kind != GRID_NONE && !is_neighbour) {
        int usual = grid_step(&router->network->layout, node, destination);
        for (int i = 0; i < count; i++)
            if (direction_head(graph, choices[i]) == usual)
                return choices[i];
    }
    return count > 0 ? choices[destination % count] : -1;
}

/* Where the hosts are cores, the network between machines routes from one machine to another. If
 * this is such a step, gives its node and destination in that network's numbers. */
static bool is_outer_step(const Network *network, int *node, int *destination) {
    if (!network->outer)
        return false;
    int outer_node = *node - network->hosts,
        machine = *destination / (network->hosts / network->outer->hosts);
    if (outer_node < 0 || outer_node >= network->outer->graph.vertices || outer_node == machine)
        return false;
    *node = outer_node;
    *destination = machine;
    return true;
}

int router_next(Router *router, int node, int destination) {
    const Network *network = router->network;
    if (network->group_size > 0)
        return graph_direction(
            &network->graph, node,
            dragonfly_step(network->hosts, network->group_size, node, destination));
    if (network->grid.kind != GRID_NONE)
        return graph_direction(&network->graph, node, grid_step(&network->grid, node, destination));
    if (network->forwarding && node >= network->hosts)
        return network->forwarding[(int64_t)(node - network->hosts) * network->hosts + destination];
    if (network->forwarding && graph_degree(&network->graph, node) == 1)
        return network->graph.direction[network->graph.first[node]];
    if (is_outer_step(network, &node, &destination))
        return router_next(router->outer, node, destination);
    return next_on_shortest_path(router, node, destination);
}

/* The route of grid_step, a whole dimension at a time: mappers ask for millions of these. */
static int path_on_grid(Router *router, int from, int to) {
    const Grid *grid = &router->network->grid;
    int hops = 0, node = from;
    for (int d = 0, stride = 1; node != to; stride *= grid->side[d++]) {
        int side = grid->side[d], here = from % side, goal = to / stride % side;
        from /= side;
        if (here == goal)
            continue;
        bool up = grid_goes_up(grid, d, here, goal);
        while (here != goal) {
            int next = grid_advance(here, side, up), peer = node + (next - here) * stride;
            int *known = &router->memo[2 * ((int64_t)node * grid->dimensions + d) + up];
            if (*known == 0)
                *known = 1 + graph_direction(&router->network->graph, node, peer);
            router->path[hops++] = *known - 1;
            node = peer;
            here = next;
        }
    }
    return hops;
}

int router_ways(Router *router, int node, int destination) {
    bool is_outer = is_outer_step(router->network, &node, &destination);
    int ways = list_shortest_ways(is_outer ? router->outer : router, node, destination);
    if (is_outer)
        memcpy(router->order, router->outer->order, (size_t)ways * sizeof *router->order);
    return ways;
}

int compare_steps(const void *a, const void *b) {
    const RouteStep *x = a, *y = b;
    return x->from != y->from ? COMPARE(x->from, y->from)
           : x->to != y->to   ? COMPARE(x->to, y->to)
                              : COMPARE(x->node, y->node);
}

int router_hashed_path(Router *router, int from, int to, uint64_t key) {
    const Network *network = router->network;
    int hops = 0;
    for (int node = from; node != to;
         node = direction_head(&network->graph, router->path[hops++])) {
        int ways = router_ways(router, node, to);
        if (ways == 0)
            return -1;
        const RouteStep *known =
            ways > 1 && network->steps
                ? bsearch(&(RouteStep){from, to, node, 0}, network->steps,
                          (size_t)network->step_count, sizeof(RouteStep), compare_steps)
                : NULL;
        router->path[hops] =
            known ? known->direction
                  : router->order[random_below(&(Random){random_mix(key) + (uint64_t)node}, ways)];
    }
    return hops;
}

int router_path(Router *router, int from, int to) {
    const Graph *graph = &router->network->graph;
    if (router->network->is_drawn)
        return router_hashed_path(router, from, to,
                                  random_mix(router->network->seed) + ((uint64_t)from << 32) +
                                      (uint64_t)to);
    if (is_stepped(&router->network->grid))
        return path_on_grid(router, from, to);
    int hops = 0, nodes = graph->vertices, *path = router->path;
    int *memo = router->memo ? router->memo + (int64_t)to * nodes : NULL;
    for (int node = from; node != to; node = direction_head(graph, path[hops++])) {
        int next = memo ? memo[node] - 1 : -1;
        if (next < 0) {
            next = router_next(router, node, to);
            if (next < 0)
                return -1;
            if (memo)
                memo[node] = next + 1;
        }
        if (hops == nodes)
            return -1;
        path[hops] = next;
    }
    return hops;
}

/* Here `inflow` goes by direction. */
static int add_leg(Router *router, Flow *flow, int from, int to, double share) {
    const Graph *graph = &router->network->graph;
    int hops = 0;
    for (int node = from, next; node != to; node = direction_head(graph, next), hops++) {
        next = router_next(router, node, to);
        if (router->inflow[next] == 0)
            router->path[flow->links++] = next;
        router->inflow[next] += share;
    }
    return hops;
}

static Flow split_over_groups(Router *router, int from, int to) {
    int hosts = router->network->hosts, size = router->network->group_size, groups = hosts / size;
    if (from / size == to / size || groups < 3)
        return flow_along(router, router->path, router_path(router, from, to));
    Flow flow = {.direction = router->path, .share = router->share};
    for (int group = 0; group < groups; group++) {
        if (group == from / size || group == to / size)
            continue;
        int entry = dragonfly_gateway(hosts, size, group, from / size),
            hops = add_leg(router, &flow, from, entry, 1.0 / (groups - 2));
        flow.hops =
            max_int(flow.hops, hops + add_leg(router, &flow, entry, to, 1.0 / (groups - 2)));
    }
    for (int i = 0; i < flow.links - 1; i++) {
        int direction = router->path[i];
        if (direction_head(&router->network->graph, direction) == to) {
            router->path[i] = router->path[flow.links - 1];
            router->path[flow.links - 1] = direction;
        }
    }
    for (int i = 0; i < flow.links; i++) {
        router->share[i] = router->inflow[router->path[i]];
        router->inflow[router->path[i]] = 0;
    }
    return flow;
}

/* Every step comes one link nearer, so a node has all of its inflow before its turn comes. */
Flow router_split(Router *router, int from, int to) {
    if (router->network->multipath == MULTIPATH_VALIANT)
        return split_over_groups(router, from, to);
    Flow flow = {.direction = router->path, .share = router->share};
    double *inflow = router->inflow;
    int reached = 1;
    router->reached[0] = from;
    inflow[from] = 1;
    for (int turn = 0, level_end = 1; turn < reached && router->reached[turn] != to; turn++) {
        int node = router->reached[turn], ways = router_ways(router, node, to);
        for (int way = 0; way < ways; way++) {
            int head = direction_head(&router->network->graph, router->order[way]);
            if (inflow[head] == 0)
                router->reached[reached++] = head;
            router->path[flow.links] = router->order[way];
            /* The corner of a large mesh gets less than any real can hold, but it is reached. */
            inflow[head] += router->share[flow.links++] = max_real(inflow[node] / ways, DBL_MIN);
        }
        if (turn + 1 == level_end) {
            flow.hops++;
            level_end = reached;
        }
    }
    if (inflow[to] == 0)
        flow.links = flow.hops = -1;
    for (int i = 0; router->network->hash_bias > 0 && i < flow.links; i++)
        router->share[i] = min_real(1, router->share[i] * router->network->hash_bias);
    while (reached > 0)
        inflow[router->reached[--reached]] = 0;
    return flow;
}

bool router_require_path(Router *router, int from, int to, int *hops, Error *error) {
    *hops = router_path(router, from, to);
    return *hops >= 0 || fail_without_route(router->network, from, to, error);
}

bool fail_without_route(const Network *network, int from, int to, Error *error) {
    return FAIL_INPUT(error,
                      "%s has no route from host '%s' to host '%s'; keep the job to one "
                      "component with --nodes, or add the switch that joins them",
                      network->name.text, network_node_name(network, from).text,
                      network_node_name(network, to).text);
}
