/* Proven lower bounds on the congestion of a pattern. They hold for every placement in the job's
 * slots and for every routing. docs/bounds.md gives the arguments. */
#pragma once

#include "mapping/best_bound.h"
#include "mapping/job.h"
#include "mapping/pattern.h"

/* Call bounds_free also after a failure. */
bool bounds_compute(const Pattern *pattern, const Job *job, Bounds *bounds, Error *error);
void bounds_free(Bounds *bounds);
