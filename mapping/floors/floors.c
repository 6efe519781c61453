#include "mapping/floors/floors.h"

#include <math.h>

#include "base/arithmetic.h"
#include "mapping/floors/methods.h"
#include "topo/cuts/cut.h"

/* More than the rounding errors of the sums that the methods take. */
#define SAFE_SIDE (1 - 1e-10)

/* On a grid of d dimensions, a reach of (d + 1) m proves the most for m ranks. */
#define REACH_PER_RANK 3.5
#define QUICK_EFFORT 0.06

static void raise_floor(Floor *floor, double traffic, const char *method) {
    if (traffic > floor->traffic)
        *floor = (Floor){traffic, method};
}

void raise_leaving(Floors *floors, int size, double traffic, const char *method) {
    traffic = cut_round_up(traffic * SAFE_SIDE, floors->granularity);
    raise_floor(&floors->leaving[size], traffic, method);
    raise_floor(&floors->leaving[floors->ranks - size], traffic, method);
}

/* The parts' own cuts add up to twice this one. */
void raise_parted(Floors *floors, int size, double traffic, const char *method) {
    raise_floor(&floors->parted[size], cut_round_up(traffic * SAFE_SIDE, floors->granularity / 2),
                method);
}

bool floors_create(const Pattern *pattern, Floors *floors, Error *error) {
    *floors = (Floors){.pattern = pattern, .ranks = pattern->ranks};
    floors->leaving = POOL_ARRAY(&floors->pool, Floor, pattern->ranks + 1);
    floors->parted = POOL_ARRAY(&floors->pool, Floor, pattern->ranks + 1);
    if (!pool_ready(&floors->pool, error) || !pattern_graph(pattern, &floors->graph, error) ||
        !shape_find(pattern, &floors->shape, error))
        return false;
    floors->granularity = cut_granularity(&floors->graph);
    for (int size = 0; size <= pattern->ranks; size++)
        floors->leaving[size].method = floors->parted[size].method = "counting";
    return floors_by_counting(floors, error) && floors_by_layers(floors, error) &&
           (floors->is_settled || orbits_find(floors, error));
}

void floors_free(Floors *floors) {
    shape_free(&floors->shape);
    graph_free(&floors->graph);
    pool_free(&floors->pool);
}

bool floors_refine(Floors *floors, int size, bool thoroughly, Error *error) {
    int reach = (int)fmin(floors->ranks, REACH_PER_RANK * min_int(size, floors->ranks - size));
    if (reach < 2 || floors->is_settled)
        return true;
    uint64_t bit = (uint64_t)1 << (reach == floors->ranks ? 0 : log2_up(reach));
    bool is_done = (floors->reaches[thoroughly] | floors->reaches[true]) & bit;
    floors->reaches[thoroughly] |= bit;
    return is_done || floors_by_flow(floors, reach, thoroughly ? 1 : QUICK_EFFORT, error);
}

bool floors_search(Floors *floors, int size, double effort, Error *error) {
    Pool pool = {0};
    CutProblem problem = {&floors->graph, pool_ints(&pool, floors->ranks, 1),
                          min_int(size, floors->ranks - size), &floors->pattern->grid};
    Cut cut = {0};
    bool ok = pool_ready(&pool, error) && cut_find(&problem, &cut, error);
    cut.lower = fmax(cut.lower, floors->leaving[size].traffic);
    ok = ok && cut_prove(&problem, effort, &cut, error);
    if (ok)
        raise_leaving(floors, size, cut.lower, "a search");
    cut_free(&cut);
    pool_free(&pool);
    return ok;
}
