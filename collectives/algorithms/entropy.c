/* Broadcasts down shortest-path trees of the network itself (topo/entropy/trees.h): Patterson's
 * tree of high entropy, and for contrast one of low entropy and a random one. With all ports they
 * take as many rounds as the farthest host has links, and no two transfers share one. */
#include "collectives/algorithms/algorithm.h"
#include "collectives/hosts.h"
#include "topo/entropy/trees.h"

static void broadcast_down(const char *kind, const Task *task, Schedule *schedule) {
    const Network *network = task->network;
    Error *error = &schedule->error;
    if (network->switches > 0) {
        error_set(error, ERROR_INPUT, "it needs hosts that are linked to one another directly");
        return;
    }
    Levels levels;
    Tree tree = {0};
    if (!levels_create(network, task->placement[task->root], &levels, error))
        return;
    bool *has_rank = POOL_ARRAY(&levels.pool, bool, network->hosts);
    if (pool_ready(&levels.pool, error) && tree_create(kind, &levels, task->seed, &tree, error)) {
        for (int rank = 0; rank < task->ranks; rank++)
            has_rank[task->placement[rank]] = true;
        /* A host with no rank only forwards, so its children go to the nearest rank above it. */
        for (const int *host = levels.order + 1; host < levels.order + levels.count; host++)
            if (!has_rank[tree.parent[*host]])
                tree.parent[*host] = tree.parent[tree.parent[*host]];
        host_tree_broadcast(task, tree.parent, schedule);
    }
    tree_free(&tree);
    levels_free(&levels);
}

void build_entropy(const Task *task, Schedule *schedule) {
    broadcast_down("entropy", task, schedule);
}

void build_low_entropy(const Task *task, Schedule *schedule) {
    broadcast_down("low-entropy", task, schedule);
}

void build_random_tree(const Task *task, Schedule *schedule) {
    broadcast_down("random-tree", task, schedule);
}
