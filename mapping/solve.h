/* From a mapper's name to a placement and its loads: the one way in, for commands and libraries. */
#pragma once

#include "mapping/hashing.h"
#include "mapping/problem.h"

typedef struct {
    const char *mapper; /* as it was asked for; mapping.mapper is the one that `best` chose */
    Mapping mapping;
    Loads loads;       /* in messages of weight 1 */
    HashedLoad hashed; /* under hashed routes, where mapping.congestion is its mean */
} RoutedMapping;

/* Runs the mapper of this name, or reads the placement file at this path; finds paths if the
 * routing is free; and scores the result. Call routed_mapping_free also after a failure. */
bool mapping_solve(const char *mapper, const MappingProblem *problem, RoutedMapping *routed,
                   Error *error);
void routed_mapping_free(RoutedMapping *routed);

/* The same for a caller that wants each rank's host and no figures. It finds the bounds itself. */
bool mapping_place(const char *mapper, MappingProblem problem, int *placement, Error *error);
