/* The nodes that a root can reach, by distance, and the links that lead one step back to it.
 * A shortest-path tree is one such link for each node. Parallel cables are different links. */
#pragma once

#include "topo/network.h"

typedef struct {
    const Network *network;
    int root, count;
    int *order;    /* `count` nodes, nearest first */
    int *distance; /* by node, or -1 */
    int *first;    /* the parents of node v are parent[first[v]] up to parent[first[v + 1]] */
    int *parent;   /* in rising order, once for each cable */
    Pool pool;
} Levels;

bool levels_create(const Network *network, int root, Levels *levels, Error *error);
void levels_free(Levels *levels);

static inline int levels_choices(const Levels *levels, int node) {
    return levels->first[node + 1] - levels->first[node];
}

/* The allocated hosts' summed distance from the root, which is the energy of every shortest-path
 * tree. */
int64_t levels_energy(const Levels *levels);

/* The base-2 logarithm of the number of shortest-path trees. */
double levels_tree_bits(const Levels *levels);
