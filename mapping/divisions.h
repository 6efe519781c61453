/* The ways in which a job's network divides: by its tiers, by the planes and tiles of a grid, and
 * by the lightest cuts that a search finds. */
#pragma once

#include "mapping/job.h"
#include "topo/tiers.h"

typedef struct {
    Grouping parts;
    const char *name; /* of the links between them */
    bool is_tier;     /* then a part is best named by its highest node */
    bool is_bisection;
} Division;

/* The division lasts only for the call. */
typedef bool DivisionVisitor(void *context, const Division *division, Error *error);

/* Those that need no search. */
bool divisions_visit_regular(const Job *job, DivisionVisitor *visit, void *context, Error *error);

/* The others, a bisection first. */
bool divisions_visit_found(const Job *job, DivisionVisitor *visit, void *context, Error *error);
