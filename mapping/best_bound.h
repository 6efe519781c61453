/* The best of the lower bounds that the arguments of bounds.h have offered. */
#pragma once

#include "mapping/pattern.h"
#include "topo/cuts/cut.h"
#include "topo/network.h"

typedef struct {
    double best;
    double fractional;        /* the best before any rounding up: it holds even if flows split */
    const char *best_name;    /* bisection, cut, many-way, degree, distance or background */
    Label argument;           /* why the best holds, with its arithmetic */
    double bisection;         /* unless there is a reason why not */
    const char *no_bisection; /* that reason, or NULL */
    bool is_whole;            /* each link carries a whole number of the pattern's messages */

    /* The network's cut with the highest bound, which another argument may still beat. */
    Label cut; /* its name; empty if there is none */
    int *side; /* by node: 1 inside and 0 outside, or the part of a many-way cut */
    bool is_many_way, cut_is_best;
    Pool pool;
} Bounds;

/* Returns traffic / capacity, and keeps it if it is the best so far. `whole` says that whole
 * messages cross links of capacity 1, so that it may be rounded up. */
double bounds_offer(Bounds *bounds, const char *name, double traffic, double capacity, bool whole,
                    Label argument);
