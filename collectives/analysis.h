/* The computed figures of a collective: its schedule laid over the routes, beside the bounds that
 * hold for any algorithm. docs/figures.md defines each. */
#pragma once

#include "collectives/task.h"
#include "mapping/job.h"
#include "mapping/load.h"
#include "topo/cuts/cut.h"

/* What the network allows, whatever the algorithm and size. */
typedef struct {
    double bound;     /* on congestion; 0 if all ranks are on one host */
    int eccentricity; /* links from the root to its farthest rank */
    Cut halving;      /* of the job's ranks; its weight is INFINITY if there is none */
} Limits;

/* `occupied` has just the slots in use. */
bool limits_find(const Job *occupied, const Task *task, Limits *limits, Error *error);
void limits_free(Limits *limits);

typedef struct {
    int rounds, rounds_bound;
    int64_t transfers;
    int contention;         /* the most transfers on one direction in one round */
    double bisection_bytes; /* across the halving cut, both ways together */
    double predicted;       /* seconds */
    Loads loads;            /* in bytes */
} Analysis;

/* Takes a whole schedule that has passed the checker. */
bool analysis_run(const Schedule *schedule, const Task *task, const Limits *limits,
                  Analysis *analysis, Error *error);
void analysis_free(Analysis *analysis);
