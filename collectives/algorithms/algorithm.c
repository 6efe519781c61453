#include "collectives/algorithms/algorithm.h"

const Algorithm BROADCASTS[] = {
    {"binomial", "the informed ranks double in each round", build_binomial},
    {"binary", "a pipeline down a binary tree", build_binary},
    {"ring", "a pipeline from each rank to the next", build_ring},
    {"divide", "halves the network, so that a round's transfers keep apart", build_divide},
    {"mpi", "the MPI library's MPI_Bcast, as the baseline", NULL},
    {0},
};

bool algorithm_schedule(const Algorithm *algorithm, const Task *task, int only, Schedule *schedule,
                        Error *error) {
    *schedule = schedule_begin(task->ranks, only);
    algorithm->build(task, schedule);
    return schedule_finish(schedule, error);
}
