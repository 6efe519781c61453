/* A pattern seen as a grid, also when it came from a file with its ranks in any order. It may
 * have other edges than the grid's, such as diagonals, and may lack some. */
#pragma once

#include "mapping/pattern.h"

typedef struct {
    Grid grid;    /* GRID_NONE if it is not one; a torus if any dimension wraps */
    int *rank_at; /* by point */
    Pool pool;
} Shape;

/* Call shape_free also after a failure. */
bool shape_find(const Pattern *pattern, Shape *shape, Error *error);
void shape_free(Shape *shape);

/* Whether the pattern's graph joins the two ends of that axis. */
bool shape_wraps(const Shape *shape, const Graph *graph, int dimension);
