/* The nested groups of a network: each host; each switch with its hosts; and then what hangs
 * together below each height, such as the pods of a fat tree or the cells of a Slurm tree. */
#pragma once

#include "topo/network.h"

enum { TIER_LIMIT = 16 };

/* Disjoint sets of nodes that hold every host between them. */
typedef struct {
    int count;
    int *group; /* by node, or -1 */
} Grouping;

typedef struct {
    int count;
    Grouping tier[TIER_LIMIT]; /* the hosts first; none above them is a single group */
    Pool pool;
} Tiers;

/* Call tiers_free also after a failure. */
bool tiers_find(const Network *network, Tiers *tiers, Error *error);
void tiers_free(Tiers *tiers);

/* Sets each node's distance from the nearest host, or -1. Lists the nodes by that height, and
 * returns how many have one. */
int network_heights(const Network *network, int *height, int *order);

/* Sets, by group, the slots inside it and the capacity of the links that leave it. */
void grouping_measure(const Network *network, Grouping grouping, const int *slots, int64_t *inside,
                      double *capacity);
