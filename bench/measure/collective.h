/* A broadcast, reduction or allgather as a trial. */
#pragma once

#include "bench/measure/session.h"
#include "bench/measure/trial.h"
#include "collectives/algorithms/algorithm.h"

/* The most memory that a rank needs for the task, with the library's or our own scratch space. */
int64_t collective_bytes(const Task *task);

/* Collective. The task must outlive the trial. An ERROR_INPUT or ERROR_LIMIT means that the
 * algorithm does not apply, and says why. */
bool trial_collective(Trial *trial, const Session *session, const Algorithm *algorithm,
                      const Task *task, Error *error);
