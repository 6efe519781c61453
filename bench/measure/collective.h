/* A broadcast, reduction or allgather as a trial. */
#pragma once

#include "bench/measure/trial.h"
#include "collectives/algorithms/algorithm.h"

/* The most memory that a rank needs for the task, with the library's or our own scratch space. */
int64_t collective_bytes(const Task *task);

/* Collective over `comm`, whose ranks are the task's, and of which `channel` is a copy. The task
 * must outlive the trial. An ERROR_INPUT or ERROR_LIMIT means that the algorithm does not apply,
 * and says why. */
bool trial_collective(Trial *trial, Channel channel, MPI_Comm comm, const Algorithm *algorithm,
                      const Task *task, Error *error);

enum { ROTATION_LIMIT = 16 };

/* After trial_collective, with the same arguments: adds the other roots, spread over the ranks. */
bool trial_rotate_root(Trial *trial, Channel channel, MPI_Comm comm, const Algorithm *algorithm,
                       const Task *task, Error *error);
