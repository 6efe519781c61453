#include "collectives/hosts.h"

#include "collectives/chain.h"
#include "collectives/tree.h"

bool host_groups_create(const Task *task, HostGroups *groups, Error *error) {
    int ranks = task->ranks;
    *groups = (HostGroups){0};
    groups->first = POOL_ARRAY(&groups->pool, int, ranks + 1);
    groups->ranks = POOL_ARRAY(&groups->pool, int, ranks);
    groups->group_of = pool_ints(&groups->pool, task->network->hosts, -1);
    int *chain = POOL_ARRAY(&groups->pool, int, ranks);
    if (!pool_ready(&groups->pool, error) || !chain_ranks(task, chain, error)) {
        host_groups_free(groups);
        return false;
    }
    int start = 0;
    while (task->placement[chain[start]] != task->placement[task->root])
        start++;
    for (int i = 0; i < ranks; i++) {
        int rank = groups->ranks[i] = chain[(start + i) % ranks],
            *group = &groups->group_of[task->placement[rank]];
        if (*group < 0) {
            *group = groups->count;
            groups->first[groups->count++] = i;
        }
        if (rank == task->root) {
            groups->ranks[i] = groups->ranks[0];
            groups->ranks[0] = rank;
        }
    }
    groups->first[groups->count] = ranks;
    return true;
}

void host_groups_free(HostGroups *groups) {
    pool_free(&groups->pool);
}

/* Inside a host the tree is binomial with one port, and flat with all. The order of the hosts does
 * not matter here, so this needs no chain. */
void host_tree_broadcast(const Task *task, const int *parent_host, Schedule *schedule) {
    Pool pool = {0};
    int hosts = task->network->hosts;
    int *parent = POOL_ARRAY(&pool, int, task->ranks),
        *member = POOL_ARRAY(&pool, int, task->ranks);
    int *first = POOL_ARRAY(&pool, int, hosts + 1), *count = POOL_ARRAY(&pool, int, hosts);
    if (!pool_ready(&pool, &schedule->error))
        return;
    for (int rank = 0; rank < task->ranks; rank++)
        first[task->placement[rank] + 1]++;
    for (int host = 0; host < hosts; host++)
        first[host + 1] += first[host];
    for (int offset = 0; offset < task->ranks; offset++) {
        int rank = task_rank(task, offset), host = task->placement[rank], index = count[host]++;
        member[first[host] + index] = rank;
        parent[rank] = member[first[host] + (task->ports == PORTS_ONE ? index & (index - 1) : 0)];
    }
    for (int host = 0; host < hosts; host++)
        if (count[host] > 0 && host != task->placement[task->root])
            parent[member[first[host]]] = member[first[parent_host[host]]];
    tree_broadcast(task, parent, schedule);
    pool_free(&pool);
}
