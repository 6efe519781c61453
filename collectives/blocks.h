/* Phases that move the message as P blocks, block b belonging to the rank b places after the root.
 * Each starts in `round`. With `scattered`, ranks still hold what passed through them in
 * blocks_scatter, and are not sent that again. */
#pragma once

#include "collectives/task.h"

/* Gives each rank its block, down a binomial tree. Returns the next free round. */
int blocks_scatter(const Task *task, Schedule *schedule);

/* Every rank gets every block in P - 1 rounds, passing on to the next what it last received. */
void blocks_ring(const Task *task, int round, bool scattered, Schedule *schedule);

/* The same in log2 P rounds of exchanges that double. If P is not a power of two, ranks whose
 * partner does not exist are served by their own group in a few more. */
void blocks_doubling(const Task *task, int round, bool scattered, Schedule *schedule);
