/* Proven lower bounds on the congestion of a pattern. They hold for every placement in the job's
 * slots and for every routing. docs/figures.md gives the arguments. */
#pragma once

#include "mapping/job.h"
#include "mapping/pattern.h"

typedef struct {
    double best;
    const char *best_name;
    double bisection;         /* unless there is a reason why not */
    const char *no_bisection; /* that reason, or NULL */
} Bounds;

bool bounds_compute(const Pattern *pattern, const Job *job, Bounds *bounds, Error *error);
