#include "topo/dissection.h"

#include "topo/cuts/methods.h"
#include "topo/tiers.h"

typedef struct {
    const Network *network;
    const bool *used;
    int *position, placed;
    int *local; /* by node: its number in the part being cut, or -1 */
} Dissection;

/* Moves one half of the used hosts, and the nodes that go with it, to the front. */
static bool halve(Dissection *d, int *nodes, int count, int used, int *front, Error *error) {
    Graph part;
    if (!graph_extract(&d->network->graph, nodes, count, d->local, &part, error))
        return false;
    int *mass = POOL_ARRAY(&part.pool, int, count);
    int *original = pool_copy(&part.pool, nodes, count, sizeof *nodes);
    bool *inside = POOL_ARRAY(&part.pool, bool, count);
    if (!pool_ready(&part.pool, error))
        return false;
    for (int i = 0; i < count; i++)
        mass[i] = d->used[nodes[i]];
    CutProblem problem = {.graph = &part, .mass = mass, .target = used / 2};
    if (!cut_by_metis(&problem, 0, inside))
        inside[0] = true;
    bool ok = cut_refine(&problem, inside, error);

    *front = 0;
    for (int i = 0; i < count; i++)
        if (inside[i])
            nodes[(*front)++] = original[i];
    for (int i = 0, back = *front; i < count; i++)
        if (!inside[i])
            nodes[back++] = original[i];
    graph_free(&part);
    return ok;
}

static bool dissect(Dissection *d, int *nodes, int count, Error *error) {
    int used = 0, front = 0;
    for (int i = 0; i < count; i++)
        used += d->used[nodes[i]];
    if (used > 2 && !halve(d, nodes, count, used, &front, error))
        return false;
    if (front > 0 && front < count)
        return dissect(d, nodes, front, error) && dissect(d, nodes + front, count - front, error);
    for (int i = 0; i < count; i++)
        if (d->used[nodes[i]])
            d->position[nodes[i]] = d->placed++;
    return true;
}

/* Depth first from the highest switches, only ever going down. */
static void walk_down(Dissection *d, int *order, int *height, int *stack, bool *seen) {
    const Graph *graph = &d->network->graph;
    for (int top = network_heights(d->network, height, order) - 1; top >= 0; top--) {
        int depth = 0;
        if (!seen[order[top]])
            stack[depth++] = order[top];
        while (depth > 0) {
            int node = stack[--depth];
            if (node < d->network->hosts && d->used[node])
                d->position[node] = d->placed++;
            for (int i = graph->first[node + 1] - 1; i >= graph->first[node]; i--) {
                if (!seen[graph->peer[i]] && height[graph->peer[i]] < height[node]) {
                    seen[graph->peer[i]] = true;
                    stack[depth++] = graph->peer[i];
                }
            }
        }
    }
}

bool network_dissect(const Network *network, const bool *used, int *position, Error *error) {
    Pool pool = {0};
    int count = network->graph.vertices;
    Dissection dissection = {network, used, position, 0, pool_ints(&pool, count, -1)};
    int *nodes = POOL_ARRAY(&pool, int, count), *height = POOL_ARRAY(&pool, int, count);
    int *stack = POOL_ARRAY(&pool, int, count);
    bool *seen = POOL_ARRAY(&pool, bool, count);
    if (!pool_ready(&pool, error))
        return false;
    for (int node = 0; node < count; node++)
        nodes[node] = node;
    bool ok = true;
    if (network->switches > 0)
        walk_down(&dissection, nodes, height, stack, seen);
    else
        ok = dissect(&dissection, nodes, count, error);
    pool_free(&pool);
    return ok;
}
