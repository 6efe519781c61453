/* The computed figures of a collective: its schedule laid over the routes, beside the bounds that
 * hold for any algorithm. docs/figures.md defines each. */
#pragma once

#include "collectives/bounds.h"
#include "mapping/hashing.h"
#include "mapping/load.h"

typedef struct {
    int rounds, rounds_bound;
    int64_t messages;
    double contention; /* the most transfers, each by its share, on one direction in one round */
    double bisection_bytes; /* its own, across the halving cut, both ways together */
    double predicted;       /* seconds */
    Loads loads;            /* in bytes, with the background */
    HashedLoad hashed;      /* under hashed routes, in messages */
} Analysis;

/* Takes a whole schedule that has passed the checker. */
bool analysis_run(const Schedule *schedule, const Collective *collective,
                  const CollectiveBounds *bounds, Analysis *analysis, Error *error);
void analysis_free(Analysis *analysis);
