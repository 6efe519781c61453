/* Pipelined k-ary tree: about k (n + log_k P) rounds for n segments with one port, and n + log_k P
 * with all. A rank sends the message k times, so a large k suits only small messages.
 *
 * Ranks are counted from the root. Each subtree is a run of consecutive ranks led by its first,
 * which keeps most edges short.
 */
#include "collectives/algorithms/algorithm.h"
#include "collectives/tree.h"

void build_kary(const Task *task, Schedule *schedule) {
    Pool pool = {0};
    int *ranks = POOL_ARRAY(&pool, int, task->ranks), *parent = POOL_ARRAY(&pool, int, task->ranks);
    if (!pool_ready(&pool, &schedule->error))
        return;
    for (int offset = 0; offset < task->ranks; offset++)
        ranks[offset] = task_rank(task, offset);
    tree_of_runs(ranks, task->ranks, task->radix, parent);
    tree_pipeline(task, parent, schedule);
    pool_free(&pool);
}
