/* Searches that run side by side, on all the cores, each with a mapping of its own. */
#pragma once

#include "mapping/problem.h"

typedef bool Rival(const MappingProblem *problem, int index, const void *context, Mapping *mapping,
                   Error *error);

/* Each starts from a copy of `best`, and leaves its copy scored. `best` gets the winner's; on a
 * tie, the earliest one's. */
bool rivals_run(const MappingProblem *problem, int count, Rival *rival, const void *context,
                Mapping *best, Error *error);

/* For one search with several seeds: how many there are, and the problem of each. More effort
 * means both more and longer searches. */
int rivals_for_effort(const MappingProblem *problem);
MappingProblem rival_problem(const MappingProblem *problem, int index);
