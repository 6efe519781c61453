/* The lightest cut that puts a given mass on one side: bisections, and cuts of any other size.
 *
 * The problem is NP-hard, so the answer is an interval. `weight` belongs to a cut that exists,
 * and `lower` is proven. Work is counted in steps, not seconds, so results repeat exactly. */
#pragma once

#include "topo/grid.h"

typedef struct {
    const Graph *graph;
    const int *mass;  /* by vertex; one of mass 0, such as a switch, may fall on either side */
    int64_t target;   /* the mass inside the cut, exactly */
    const Grid *grid; /* the graph's shape, with all weights 1; or NULL */
} CutProblem;

typedef struct {
    bool *inside;      /* by vertex */
    double weight;     /* INFINITY if no cut of that mass was found */
    double lower;      /* no cut of that mass is lighter */
    const char *proof; /* where `lower` comes from */
    Pool pool;
} Cut;

/* The steps that take about a second. */
#define CUT_EFFORT 2e8

/* Finds a good cut, and the lower bounds that cost nothing more. */
bool cut_find(const CutProblem *problem, Cut *cut, Error *error);

/* After cut_find: narrows the interval from both ends, within about `effort` steps. */
bool cut_prove(const CutProblem *problem, double effort, Cut *cut, Error *error);
void cut_free(Cut *cut);

static inline bool cut_is_exact(const Cut *cut) {
    return cut->lower >= cut->weight * (1 - 1e-9);
}

double cut_weight(const Graph *graph, const bool *inside);
int64_t cut_total_mass(const CutProblem *problem);
