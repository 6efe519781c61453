/* An undirected graph with weighted edges, which may be parallel.
 *
 * Edge e has two directions: 2e runs from edges[e].from to edges[e].to, and 2e + 1 runs back. */
#pragma once

#include "base/memory.h"

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION /* so that a fuzzer meets the limits, and quickly  \
                                                 */
enum { VERTEX_LIMIT = 1 << 12, EDGE_LIMIT = 1 << 15 };
#else
enum { VERTEX_LIMIT = 1 << 21, EDGE_LIMIT = 1 << 25 };
#endif

typedef struct {
    int from, to;
    double weight;
} Edge;

typedef VECTOR(Edge) EdgeVector;

/* The ways out of vertex v are first[v] <= i < first[v + 1], ordered by peer, then by edge. */
typedef struct {
    int vertices, edge_count;
    Edge *edges;
    int *first, *peer, *direction;
    Pool pool;
} Graph;

/* Copies the edges, none of which may be a loop. */
bool graph_create(int vertices, const Edge *edges, int64_t edge_count, Graph *graph, Error *error);

/* The same, with all edges between the same two vertices merged into one of their summed weight. */
bool graph_create_merged(int vertices, const Edge *edges, int64_t edge_count, Graph *graph,
                         Error *error);

/* The graph among some of the vertices, numbered as listed. `local` is room for a number by vertex:
 * all -1, and left so. */
bool graph_extract(const Graph *graph, const int *vertices, int count, int *local, Graph *part,
                   Error *error);
void graph_free(Graph *graph);

static inline int graph_degree(const Graph *graph, int vertex) {
    return graph->first[vertex + 1] - graph->first[vertex];
}

static inline int direction_tail(const Graph *graph, int direction) {
    const Edge *edge = &graph->edges[direction >> 1];
    return direction & 1 ? edge->to : edge->from;
}

static inline int direction_head(const Graph *graph, int direction) {
    return direction_tail(graph, direction ^ 1);
}

static inline double direction_weight(const Graph *graph, int direction) {
    return graph->edges[direction >> 1].weight;
}

/* The summed weight of a vertex's edges. */
double graph_strength(const Graph *graph, int vertex);

/* The first direction that leads from one vertex straight to the other, or -1. */
int graph_direction(const Graph *graph, int from, int to);

/* Breadth-first search that does not pass through vertices below `first_relay`. `distance` must
 * hold -1 for every unvisited vertex. Lists the vertices reached in `order`, and counts them. */
int graph_search(const Graph *graph, int source, int first_relay, int *distance, int *order);

/* The number of connected components, or -1 on failure. */
int graph_components(const Graph *graph, Error *error);

typedef enum { MERGE_SUM, MERGE_MAX } Merge;

/* Sorts edges by their ends, drops loops, and merges repeats. Unless `directed`, an edge repeats
 * its reverse. */
void edges_simplify(EdgeVector *edges, bool directed, Merge merge);

/* Finds an edge in a simplified list, or returns NULL. */
const Edge *edges_find(const EdgeVector *edges, int from, int to);
