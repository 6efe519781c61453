/* --dry-run: the time and memory that a run would take, by the cost model. It starts no MPI. */
#pragma once

#include "bench/options.h"
#include "bench/output/results.h"

bool estimate_collective(Options *options, Results *results, Error *error);
bool estimate_exchange(Options *options, Results *results, Error *error);
