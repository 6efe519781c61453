/* Allgather, the all-to-all broadcast: each rank starts with its own block and ends with all P.
 * These are the second halves of scatter_ring.c and scatter_doubling.c. */
#include "collectives/algorithms/algorithm.h"
#include "collectives/blocks.h"

void build_allgather_ring(const Task *task, Schedule *schedule) {
    blocks_ring(task, 0, false, schedule);
}

void build_allgather_doubling(const Task *task, Schedule *schedule) {
    blocks_doubling(task, 0, false, schedule);
}
