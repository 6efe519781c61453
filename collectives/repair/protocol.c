#include "collectives/repair/protocol.h"

#include <string.h>

enum { UNSEEN = -2, LOOSE = -1 };

bool repair_begin(const Levels *before, const Tree *tree, const Network *after, Repair *repair,
                  Error *error) {
    int nodes = after->graph.vertices;
    *repair = (Repair){.network = after, .favour = tree->favour, .root = before->root};
    repair->parent = pool_copy(&repair->pool, tree->parent, nodes, sizeof(int));
    repair->depth = pool_copy(&repair->pool, before->distance, nodes, sizeof(int));
    if (!pool_ready(&repair->pool, error))
        return false;
    for (int node = 0; node < nodes; node++) {
        if (repair->depth[node] < 0)
            repair->depth[node] = nodes;
        if (repair->parent[node] >= 0 &&
            graph_direction(&after->graph, node, repair->parent[node]) < 0)
            repair->parent[node] = -1;
    }
    return true;
}

void repair_free(Repair *repair) {
    pool_free(&repair->pool);
}

typedef struct {
    int node, parent, depth;
} Decision;

/* Among equally near neighbours: the present parent, then one that is not a child of its own, then
 * the tree's favourite. */
static bool prefers(const Repair *repair, int node, int peer, int best) {
    if (repair->depth[peer] != repair->depth[best])
        return repair->depth[peer] < repair->depth[best];
    if (peer == repair->parent[node] || best == repair->parent[node])
        return peer == repair->parent[node];
    if ((repair->parent[peer] == node) != (repair->parent[best] == node))
        return repair->parent[best] == node;
    return repair->favour[peer] > repair->favour[best];
}

static Decision decide(const Repair *repair, int node) {
    const Graph *graph = &repair->network->graph;
    if (node == repair->root)
        return (Decision){node, -1, 0};
    int best = -1, first_relay = network_first_relay(repair->network);
    for (int i = graph->first[node]; i < graph->first[node + 1]; i++) {
        int peer = graph->peer[i];
        if ((peer >= first_relay || peer == repair->root) &&
            (best < 0 || prefers(repair, node, peer, best)))
            best = peer;
    }
    return best < 0 || repair->depth[best] + 1 >= graph->vertices
               ? (Decision){node, -1, graph->vertices}
               : (Decision){node, best, repair->depth[best] + 1};
}

typedef struct {
    int loose_nodes, loose_hosts; /* reachable, but not hanging from the root */
    int64_t host_depth;
    bool is_shortest;
} Observation;

/* Follows each node's parents up to the root, a loose end or a loop. */
static Observation observe(const Repair *repair, const Levels *target, int *true_depth,
                           int *stack) {
    Observation seen = {.is_shortest = true};
    for (int i = 0; i < target->count; i++)
        true_depth[target->order[i]] = UNSEEN;
    true_depth[target->root] = 0;
    for (int i = 0; i < target->count; i++) {
        int node = target->order[i], height = 0, above = node;
        for (; above >= 0 && target->distance[above] >= 0 && true_depth[above] == UNSEEN;
             above = repair->parent[above])
            true_depth[stack[height++] = above] = LOOSE;
        bool hangs = above >= 0 && target->distance[above] >= 0 && true_depth[above] >= 0;
        for (int depth = hangs ? true_depth[above] : 0; hangs && height > 0;)
            true_depth[stack[--height]] = ++depth;
        bool is_host = network_is_allocated_host(target->network, node);
        seen.loose_nodes += true_depth[node] == LOOSE;
        seen.loose_hosts += true_depth[node] == LOOSE && is_host;
        seen.host_depth += is_host ? true_depth[node] : 0;
        seen.is_shortest = seen.is_shortest && true_depth[node] == target->distance[node];
    }
    return seen;
}

typedef struct {
    int count, *nodes;
    bool *is_listed;
    Decision *decisions;
} Wakeful;

static void wake(Wakeful *wakeful, int node) {
    if (!wakeful->is_listed[node])
        wakeful->nodes[wakeful->count++] = node;
    wakeful->is_listed[node] = true;
}

/* Only a node whose neighbour has changed can decide otherwise. True if a parent changed. */
static bool step(Repair *repair, Wakeful *wakeful) {
    const Graph *graph = &repair->network->graph;
    int count = wakeful->count;
    bool moved = false;
    for (int i = 0; i < count; i++) {
        wakeful->decisions[i] = decide(repair, wakeful->nodes[i]);
        wakeful->is_listed[wakeful->nodes[i]] = false;
    }
    wakeful->count = 0;
    for (const Decision *d = wakeful->decisions; d < wakeful->decisions + count; d++) {
        if (d->parent == repair->parent[d->node] && d->depth == repair->depth[d->node])
            continue;
        moved = moved || d->parent != repair->parent[d->node];
        repair->parent[d->node] = d->parent;
        repair->depth[d->node] = d->depth;
        for (int i = graph->first[d->node]; i < graph->first[d->node + 1]; i++)
            wake(wakeful, graph->peer[i]);
    }
    return moved;
}

bool repair_run(Repair *repair, const Levels *target, Recovery *recovery, Error *error) {
    int nodes = repair->network->graph.vertices;
    Pool pool = {0};
    Wakeful wakeful = {0, POOL_ARRAY(&pool, int, nodes), POOL_ARRAY(&pool, bool, nodes),
                       POOL_ARRAY(&pool, Decision, nodes)};
    int *true_depth = POOL_ARRAY(&pool, int, nodes), *stack = POOL_ARRAY(&pool, int, nodes);
    int *original = pool_copy(&pool, repair->parent, nodes, sizeof(int));
    if (!pool_ready(&pool, error))
        return false;
    repair->root = target->root;
    for (int node = 0; node < nodes; node++)
        wake(&wakeful, node);

    Observation seen = observe(repair, target, true_depth, stack);
    *recovery = (Recovery){.cut_off = seen.loose_hosts, .blink_depth = seen.host_depth};
    for (int steps = 1; wakeful.count > 0; steps++) {
        if (!step(repair, &wakeful))
            continue;
        Observation before = seen;
        seen = observe(repair, target, true_depth, stack);
        if (before.loose_nodes > 0) {
            recovery->blink_steps = steps;
            recovery->blink_depth = seen.host_depth;
        }
        if (!before.is_shortest)
            recovery->settle_steps = steps;
    }
    for (const int *node = target->order; node < target->order + target->count; node++)
        recovery->reparented += network_is_allocated_host(target->network, *node) &&
                                repair->parent[*node] != original[*node];
    pool_free(&pool);
    return true;
}
