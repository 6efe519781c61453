/* A pattern cut into parts of exact sizes, each of which has links of its own to the rest. */
#pragma once

#include "base/random.h"
#include "mapping/shape.h"

/* Parts with the same parent are consecutive. */
typedef struct {
    int count;
    int *size;        /* ranks */
    double *capacity; /* of the links that leave it */
    int *parent;      /* the part of the tier above */
} Parts;

typedef struct {
    const Graph *graph; /* the pattern's */
    const Grid *grid;   /* its shape, or GRID_NONE */
    const int *point;   /* by rank: where it lies in the grid */
    const Parts *parts;
} Partitioning;

/* Sets each part's cut, and returns the most of a cut over its capacity. */
double parts_weigh(const Partitioning *problem, const int *part, double *cut);

/* halving.c: `part` holds each rank's parent, and gets its part. A grid is cut `along_planes` if
 * that is asked for. With `shuffled`, parts may be neighbours in any order. */
bool parts_by_halving(const Partitioning *problem, bool along_planes, bool shuffled, Random *random,
                      int *part, Error *error);

/* smoothing.c: lightens the busiest part's cut, and never leaves it heavier. `heat` is about 1 for
 * parts that may lose their shape. If `fenced`, ranks stay with their parents. */
bool parts_smooth(const Partitioning *problem, double heat, int sweeps, bool fenced, Random *random,
                  int *part, Error *error);

/* balance.c: passes ranks from part to part until each has its size. */
bool parts_balance(const Partitioning *problem, bool fenced, int *part, Error *error);
