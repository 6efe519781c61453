/* What is proven so far of a pattern's cuts, by their size. */
#pragma once

#include "mapping/shape.h"

typedef struct {
    double traffic;
    const char *method; /* that proves it, to follow "by" */
} Floor;

/* Sets of edges and of ranks that the symmetries of a grid or stencil exchange. */
typedef struct {
    int count;
    int *of_direction; /* or NULL, where each direction and each rank stands alone */
    double *weight;    /* by orbit: its lightest direction's, or 0 if the pattern lacks one */
    double *size;      /* by orbit */
    int *leader;       /* by rank: the one that stands for all like it */
} Orbits;

typedef struct {
    const Pattern *pattern;
    int ranks;
    Graph graph;
    Shape shape;
    Orbits orbits;
    Floor *leaving; /* [m]: between any m ranks and the others */
    Floor *parted;  /* [m]: between the parts, however the ranks are split into parts of up to m */
    double granularity;
    bool is_settled;     /* no flow would raise them */
    uint64_t reaches[2]; /* the quick and the thorough flows so far, as bits by the logarithm of
                            their reach */
    Pool pool;
} Floors;
