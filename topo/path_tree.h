/* Shortest paths from one vertex, under lengths given to the directions (Dijkstra's search). */
#pragma once

#include "base/heap.h"
#include "topo/graph.h"

typedef struct {
    const Graph *graph;
    const int *kind; /* NULL, or by direction: which of the lengths is its own */
    int reached;
    int *order;      /* the vertices reached, nearest first */
    int *arrival;    /* by vertex: the last direction of its path */
    double *carried; /* by vertex; see path_tree_carry */
    Heap heap;       /* by negated distance */
} PathTree;

/* It lives in the pool; check the pool before use. */
PathTree path_tree_create(Pool *pool, const Graph *graph);

/* Lengths are not negative. A direction of infinite length is never taken. */
void path_tree_grow(PathTree *tree, int source, const double *length);

/* The same, to the `most` nearest vertices only. It takes no time for the others. */
void path_tree_grow_near(PathTree *tree, int source, const double *length, int most);

static inline double path_tree_distance(const PathTree *tree, int vertex) {
    return -tree->heap.key[vertex];
}

/* Sets `carried` to the mass whose paths lead through or to each vertex. */
void path_tree_carry(PathTree *tree, const int *mass);
