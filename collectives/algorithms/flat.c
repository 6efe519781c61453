/* Flat tree: the root sends the whole message to every rank. That is P - 1 rounds with one port.
 * With all ports it is one round, in which the transfers crowd the root's links. */
#include "collectives/algorithms/algorithm.h"

void build_flat(const Task *task, Schedule *schedule) {
    for (int to = 1; to < task->ranks; to++)
        schedule_add(schedule, task->ports == PORTS_ONE ? to - 1 : 0, task->root,
                     task_rank(task, to), 0, task->size);
}
