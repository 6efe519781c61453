/* The part of bounds.h that argues from cuts. */
#pragma once

#include "mapping/bounds.h"

bool bound_by_cuts(const Pattern *pattern, const Job *job, Bounds *bounds, Error *error);

/* Returns traffic / capacity, and keeps it if it is the best so far. `whole` says that whole
 * messages cross links of capacity 1, so that it may be rounded up. */
double bounds_offer(Bounds *bounds, const char *name, double traffic, double capacity, bool whole,
                    Label argument);
