/* A collective that is ready to run on this rank: its part of the schedule, and any shared memory.
 */
#pragma once

#include "collectives/algorithms/algorithm.h"
#include "runtime/executor.h"

/* A zeroed Prepared holds nothing, and is safe to free. */
typedef struct {
    Executor *executor;
    bool shares;
    SharedMemory shared;
} Prepared;

/* Collective over the channel, whose ranks are the task's. It keeps nothing of the task. An
 * ERROR_INPUT or ERROR_LIMIT means that the algorithm does not apply, and says why. */
bool prepared_create(const Algorithm *algorithm, const Task *task, Channel channel, bool may_share,
                     Prepared *prepared, Error *error);

/* Collective, also after a failure. */
void prepared_free(Prepared *prepared);

/* Collective. What `auto` stands for, as rank 0 finds it; any other algorithm stands for itself. */
bool algorithm_resolve(const Algorithm *asked, const Task *task, MPI_Comm comm,
                       const Algorithm **running, Error *error);
