/* Proven lower bounds on the congestion of a pattern. They hold for every placement in the job's
 * slots and for every routing. docs/figures.md gives the arguments. */
#pragma once

#include "mapping/job.h"
#include "mapping/pattern.h"
#include "topo/cuts/cut.h"

typedef struct {
    double best;
    const char *best_name;    /* bisection, cut, degree or distance */
    Label argument;           /* why the best holds, with its arithmetic */
    double bisection;         /* unless there is a reason why not */
    const char *no_bisection; /* that reason, or NULL */
    Cut cut; /* of the network: the one with the highest bound, if it has `inside` */
} Bounds;

/* Call bounds_free also after a failure. */
bool bounds_compute(const Pattern *pattern, const Job *job, Bounds *bounds, Error *error);
void bounds_free(Bounds *bounds);
