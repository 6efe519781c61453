#include "mapping/growth.h"

#include <math.h>

#include "base/heap.h"

bool cuts_by_growth(const Graph *graph, double *weight, Error *error) {
    Pool pool = {0};
    int vertices = graph->vertices;
    Heap gain = heap_create(&pool, vertices);
    bool *is_inside = POOL_ARRAY(&pool, bool, vertices);
    if (!pool_ready(&pool, error))
        return false;
    weight[0] = 0;
    for (int size = 1, seed = vertices / 3; size <= vertices; size++) {
        while (gain.count == 0 && is_inside[seed])
            seed = (seed + 1) % vertices;
        if (gain.count == 0)
            heap_set(&gain, seed, -graph_strength(graph, seed));
        int vertex = heap_pop(&gain);
        is_inside[vertex] = true;
        weight[size] = fmax(0, weight[size - 1] - gain.key[vertex]);
        for (int i = graph->first[vertex]; i < graph->first[vertex + 1]; i++) {
            int peer = graph->peer[i];
            if (!is_inside[peer])
                heap_set(
                    &gain, peer,
                    2 * direction_weight(graph, graph->direction[i]) +
                        (heap_holds(&gain, peer) ? gain.key[peer] : -graph_strength(graph, peer)));
        }
    }
    for (int size = 0; size <= vertices / 2; size++)
        weight[size] = weight[vertices - size] = fmin(weight[size], weight[vertices - size]);
    pool_free(&pool);
    return true;
}
