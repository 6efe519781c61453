#include "topo/distance.h"

#include "base/arithmetic.h"

void distances_summarise(Distances *distances, int length) {
    for (int d = 0; d < length; d++) {
        if (distances->histogram[d] > 0)
            distances->diameter = d;
        distances->pairs += distances->histogram[d];
        distances->sum += d * distances->histogram[d];
    }
}

static int farthest_along(const Grid *grid, int side) {
    if (grid->kind == GRID_COMPLETE)
        return side > 1;
    return grid->kind == GRID_TORUS ? side / 2 : side - 1;
}

/* Ordered pairs at this distance in one dimension taken alone. */
static int64_t pairs_along(const Grid *grid, int64_t side, int distance) {
    if (distance == 0)
        return side;
    if (grid->kind == GRID_COMPLETE)
        return side * (side - 1);
    if (grid->kind == GRID_TORUS)
        return 2 * distance == side ? side : 2 * side;
    return 2 * (side - distance);
}

/* Distances in a product add up over its dimensions, so their histograms convolve. This gives
 * Parhami's averages for meshes and tori (his equations 2-5 and 7), for odd sides too. */
static bool measure_grid(const Grid *grid, Distances *distances, Error *error) {
    int length = 1;
    for (int d = 0; d < grid->dimensions; d++)
        length += farthest_along(grid, grid->side[d]);
    int64_t *histogram = POOL_ARRAY(&distances->pool, int64_t, length);
    if (!pool_ready(&distances->pool, error))
        return false;

    histogram[0] = 1;
    for (int d = 0, reach = 0; d < grid->dimensions; d++) {
        int side = grid->side[d], farthest = farthest_along(grid, side);
        for (int old = reach; old >= 0; old--) {
            for (int step = 1; step <= farthest; step++)
                histogram[old + step] += histogram[old] * pairs_along(grid, side, step);
            histogram[old] *= side;
        }
        reach += farthest;
    }
    distances->histogram = histogram;
    distances->method = "closed form";
    distances_summarise(distances, length);
    return true;
}

/* In a tree, a link with b of the P hosts below it lies on 2 b (P - b) ordered paths. This gives
 * Parhami's tree averages (his equations 9-18) for a tree of any shape. Sets distances->method
 * only if the network is such a tree. */
static bool measure_tree(const Network *network, Distances *distances, Error *error) {
    const Graph *graph = &network->graph;
    int nodes = graph->vertices, first_relay = network_first_relay(network);
    Pool pool = {0};
    int *depth = pool_ints(&pool, nodes, -1), *order = POOL_ARRAY(&pool, int, nodes);
    int *below = POOL_ARRAY(&pool, int, nodes);
    int *deepest = pool_ints(&pool, nodes, -1); /* links down to the farthest host, if any */
    if (!pool_ready(&pool, error))
        return false;

    if (graph_search(graph, nodes - 1, first_relay, depth, order) == nodes) {
        int64_t hosts = network_allocated_hosts(network);
        for (int i = nodes - 1; i >= 0; i--) {
            int node = order[i];
            if (node < network->hosts && network->allocated[node]) {
                below[node] = 1;
                deepest[node] = 0;
            }
            for (int k = graph->first[node]; k < graph->first[node + 1]; k++) {
                int child = graph->peer[k];
                if (depth[child] < depth[node] || below[child] == 0)
                    continue;
                if (deepest[node] >= 0)
                    distances->diameter =
                        max_int(distances->diameter, deepest[node] + deepest[child] + 1);
                deepest[node] = max_int(deepest[node], deepest[child] + 1);
                below[node] += below[child];
            }
            distances->sum += 2 * (hosts - below[node]) * below[node];
        }
        distances->pairs = hosts * hosts;
        distances->method = "closed form";
    }
    pool_free(&pool);
    return true;
}

bool distances_measure(const Network *network, bool want_histogram, Distances *distances,
                       Error *error) {
    *distances = (Distances){0};
    if (network->grid.kind != GRID_NONE && network_allocated_hosts(network) == network->hosts)
        return measure_grid(&network->grid, distances, error);
    if (!want_histogram && network->graph.edge_count == network->graph.vertices - 1 &&
        !measure_tree(network, distances, error))
        return false;
    return distances->method || distances_by_search(network, distances, error);
}

void distances_free(Distances *distances) {
    pool_free(&distances->pool);
    *distances = (Distances){0};
}
