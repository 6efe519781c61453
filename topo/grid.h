/* Products of lines, rings or complete graphs: meshes, tori and generalized hypercubes.
 *
 * Point (a, b, c) of a grid AxBxC is number a + A * (b + B * c). */
#pragma once

#include "topo/graph.h"

enum { DIMENSION_LIMIT = 24 };

typedef enum { GRID_NONE, GRID_MESH, GRID_TORUS, GRID_COMPLETE } GridKind;

typedef struct {
    GridKind kind; /* GRID_NONE: not known to be a grid */
    int dimensions;
    int side[DIMENSION_LIMIT];
} Grid;

int grid_points(const Grid *grid);

/* The difference in number between two points one step apart in this dimension. */
int grid_stride(const Grid *grid, int dimension);

/* True if the dimension has a link from its last point to its first, besides the others. */
static inline bool grid_wraps(const Grid *grid, int dimension) {
    return grid->kind == GRID_TORUS && grid->side[dimension] > 2;
}

/* The next point under dimension-order routing: first coordinate first, the shorter way round,
 * upwards on a tie. */
int grid_step(const Grid *grid, int from, int to);

/* The most ordered pairs of points on one direction of a link when all pairs are routed in
 * dimension order, and a tie sends half each way. */
double grid_all_pairs_load(const Grid *grid);
