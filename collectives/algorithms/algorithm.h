/* A broadcast algorithm is a pure function from a task to transfers. It calls no MPI.
 *
 * To add one: write a file like binomial.c, declare its function below, and give it a row in
 * algorithm.c. It is then listed, checked, planned, run and tested like the others. */
#pragma once

#include "collectives/task.h"

/* Adds transfers with schedule_add. If it cannot, it sets schedule->error and returns. */
typedef void AlgorithmBuilder(const Task *task, Schedule *schedule);

typedef struct {
    const char *name, *summary;
    AlgorithmBuilder *build; /* NULL for the MPI library's own, which has no schedule */
} Algorithm;

/* Ends with an entry that has no name. */
extern const Algorithm BROADCASTS[];

/* Builds the whole schedule, or only one rank's part. After a failure there is nothing to free. */
bool algorithm_schedule(const Algorithm *algorithm, const Task *task, int only, Schedule *schedule,
                        Error *error);

AlgorithmBuilder build_binomial, build_binary, build_ring, build_divide;
