/* Where measured broadcasts beat the library's default by more than the noise, as tuning rules. */
#pragma once

#include "bench/output/results.h"
#include "bench/report/runs.h"
#include "collectives/tuning.h"

/* Whose algorithms the rules may name; in the order of the flag's choices. */
typedef enum { TARGET_TOPOCAST, TARGET_MPICH, TARGET_OPEN_MPI } Target;

/* Adds a row for each number of ranks and size. The rules are sorted by those, and do not overlap.
 */
bool gains_find(const Runs *runs, Target target, double threshold, Tuning *tuning, Results *results,
                Error *error);
