/* `auto`: the algorithm that the cost model predicts to be fastest. */
#pragma once

#include "collectives/algorithms/algorithm.h"

/* Sets *chosen to an index in the operation's table. It is the library's own collective unless one
 * of ours is clearly better. This builds whole schedules, so one rank should do it for all. */
bool choose_algorithm(const Task *task, int *chosen, Error *error);
