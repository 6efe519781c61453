#include "topo/entropy/levels.h"

#include <math.h>

bool levels_create(const Network *network, int root, Levels *levels, Error *error) {
    const Graph *graph = &network->graph;
    *levels = (Levels){.network = network, .root = root};
    levels->order = POOL_ARRAY(&levels->pool, int, graph->vertices);
    levels->distance = pool_ints(&levels->pool, graph->vertices, -1);
    levels->first = POOL_ARRAY(&levels->pool, int, graph->vertices + 1);
    levels->parent = POOL_ARRAY(&levels->pool, int, graph->edge_count);
    if (!pool_ready(&levels->pool, error))
        return false;
    int first_relay = network_first_relay(network), count = 0;
    levels->count = graph_search(graph, root, first_relay, levels->distance, levels->order);
    for (int node = 0; node < graph->vertices; levels->first[++node] = count) {
        for (int i = graph->first[node]; levels->distance[node] > 0 && i < graph->first[node + 1];
             i++) {
            int peer = graph->peer[i];
            if (levels->distance[peer] == levels->distance[node] - 1 &&
                (peer >= first_relay || peer == root))
                levels->parent[count++] = peer;
        }
    }
    return true;
}

void levels_free(Levels *levels) {
    pool_free(&levels->pool);
}

int64_t levels_energy(const Levels *levels) {
    int64_t energy = 0;
    for (int i = 0; i < levels->count; i++)
        if (network_is_allocated_host(levels->network, levels->order[i]))
            energy += levels->distance[levels->order[i]];
    return energy;
}

double levels_tree_bits(const Levels *levels) {
    double bits = 0;
    for (int i = 1; i < levels->count; i++)
        bits += log2(levels_choices(levels, levels->order[i]));
    return bits;
}
