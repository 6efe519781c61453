/* Divide and conquer: ceil(log2 P) rounds, each of which carries the whole message.
 *
 * The ranks form a chain that follows the network. The one rank of a stretch that holds the
 * message halves the stretch, and sends to the nearest rank of the other half. On a line or mesh
 * no two transfers of a round then share a direction of a link, whichever hosts the job has
 * (McKinley, Xu, Esfahanian and Ni's U-mesh, 1994). For a line of 8 from root 2:
 *
 *     round 0   2>4
 *     round 1   2>1   4>6
 *     round 2   1>0   2>3   4>5   6>7
 *
 * The Petersen-torus has a published algorithm of its own, in quadrants.c.
 */
#include "collectives/algorithms/algorithm.h"
#include "collectives/chain.h"

/* chain[holder] informs the rest of chain[first..end). */
static void halve(const Task *task, const int *chain, Schedule *schedule, int first, int end,
                  int holder, int round) {
    if (end - first < 2)
        return;
    int middle = first + (end - first + 1) / 2;
    int low = holder < middle ? holder : middle - 1, high = holder < middle ? middle : holder;
    schedule_add(schedule, round, chain[holder], chain[holder == low ? high : low], 0, task->size);
    halve(task, chain, schedule, first, middle, low, round + 1);
    halve(task, chain, schedule, middle, end, high, round + 1);
}

static bool fills_network(const Task *task, bool *has_rank) {
    int hosts = 0;
    for (int rank = 0; rank < task->ranks; rank++) {
        hosts += !has_rank[task->placement[rank]];
        has_rank[task->placement[rank]] = true;
    }
    return hosts == task->network->hosts;
}

void build_divide(const Task *task, Schedule *schedule) {
    Pool pool = {0};
    int *chain = POOL_ARRAY(&pool, int, task->ranks);
    bool *has_rank = POOL_ARRAY(&pool, bool, task->network->hosts);
    if (!pool_ready(&pool, &schedule->error))
        return;
    if (starts_with(task->network->family.text, "petersen") && !task->network->health &&
        fills_network(task, has_rank)) {
        build_quadrants(task, schedule);
    } else if (chain_ranks(task, chain, &schedule->error)) {
        int root = 0;
        while (chain[root] != task->root)
            root++;
        halve(task, chain, schedule, 0, task->ranks, root, 0);
    }
    pool_free(&pool);
}
