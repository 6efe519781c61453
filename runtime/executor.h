/* Runs one rank's part of a schedule over MPI point-to-point, under the rules of pacing.h. */
#pragma once

#include <mpi.h>

#include "collectives/task.h"
#include "runtime/shared.h"

/* Two private copies of a communicator, so that no message can match one of the caller's. Any
 * number of executors may share a channel, if all ranks run them in the same order. */
typedef struct {
    MPI_Comm data, receipts;
} Channel;

/* Both are collective. */
Channel channel_open(MPI_Comm comm);
void channel_close(Channel *channel);

typedef struct Executor Executor;

/* Not collective. Does all the allocation, and keeps nothing of `part` or `task`. The task may be
 * NULL for a schedule of one round. With `shared`, transfers between ranks that share it go through
 * it. NULL on failure. */
Executor *executor_create(const Schedule *part, const Task *task, Channel channel,
                          const SharedMemory *shared, Error *error);

/* Collective. Returns when this rank has all its bytes, and may reuse the buffer. For a
 * reduction the buffer must be aligned, and is summed into. */
void executor_run(Executor *executor, char *buffer);
void executor_free(Executor *executor);

/* The rank that a run is waiting for. Another thread may ask. */
int executor_awaited_peer(const Executor *executor);
