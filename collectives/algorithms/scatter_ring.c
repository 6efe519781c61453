/* Scatter, then ring allgather (van de Geijn's broadcast): ceil(log2 P) + P - 1 rounds, and about
 * two link times whatever P is. MPI libraries use it for large messages. */
#include "collectives/algorithms/algorithm.h"
#include "collectives/blocks.h"

void build_scatter_ring(const Task *task, Schedule *schedule) {
    blocks_ring(task, blocks_scatter(task, schedule), true, schedule);
}
