/* In a product of lines and rings, two edges at a vertex lie on a common square just if they are in
 * different dimensions. So the axes can be walked from a corner, and every other point found as the
 * fourth corner of a square. A ring of 4 is itself a square, and comes out as two sides of 2.
 *
 * A stencil with diagonals is such a product once they are taken out. */
#include "mapping/shape.h"

/* The common neighbour of a and b other than `known`, or -1. */
static int fourth_corner(const Graph *graph, int known, int a, int b) {
    for (int i = graph->first[a]; i < graph->first[a + 1]; i++)
        if (graph->peer[i] != known && graph_direction(graph, graph->peer[i], b) >= 0)
            return graph->peer[i];
    return -1;
}

static int straight_on(const Graph *graph, int previous, int here) {
    for (int i = graph->first[here]; i < graph->first[here + 1]; i++)
        if (graph->peer[i] != previous && fourth_corner(graph, here, previous, graph->peer[i]) < 0)
            return graph->peer[i];
    return -1;
}

/* Adds the dimension that leaves the origin through `next`, and returns false if it does not fit.
 */
static bool add_dimension(const Graph *graph, int next, bool *placed, Shape *shape) {
    Grid *grid = &shape->grid;
    int layer = grid_points(grid), *at = shape->rank_at, side = 1;
    for (; next >= 0 && next != at[0]; next = straight_on(graph, at[(side - 2) * layer], next)) {
        if ((side + 1) * (int64_t)layer > graph->vertices)
            return false;
        for (int point = 0, base = side * layer; point < layer; point++) {
            int stride = 1;
            for (int d = 0; point > 0 && point / stride % grid->side[d] == 0; d++)
                stride *= grid->side[d];
            int rank = point == 0
                           ? next
                           : fourth_corner(graph, at[base - layer + point - stride],
                                           at[base - layer + point], at[base + point - stride]);
            if (rank < 0 || placed[rank])
                return false;
            placed[at[base + point] = rank] = true;
        }
        side++;
    }
    if (next >= 0)
        grid->kind = GRID_TORUS;
    grid->side[grid->dimensions++] = side;
    return true;
}

static void recognise(const Graph *graph, bool *placed, Shape *shape) {
    int origin = 0;
    for (int v = 0; v < graph->vertices; v++) {
        if (graph_degree(graph, v) > 2 * DIMENSION_LIMIT)
            return;
        if (graph_degree(graph, v) < graph_degree(graph, origin))
            origin = v;
    }
    shape->grid.kind = GRID_MESH;
    placed[shape->rank_at[0] = origin] = true;
    bool fits = true;
    for (int i = graph->first[origin]; fits && i < graph->first[origin + 1]; i++)
        if (!placed[graph->peer[i]])
            fits = shape->grid.dimensions < DIMENSION_LIMIT &&
                   add_dimension(graph, graph->peer[i], placed, shape);
    if (!fits || grid_points(&shape->grid) != graph->vertices)
        shape->grid = (Grid){0};
}

/* The square of how many vertices are next to, or one of, both ends, over those counts for each
 * end. In a stencil this is a product with a factor below 1 for each coordinate in which they
 * differ. */
static double likeness(const Graph *graph, int a, int b) {
    int common = 2;
    for (int i = graph->first[a], j = graph->first[b];
         i < graph->first[a + 1] && j < graph->first[b + 1];) {
        int order = COMPARE(graph->peer[i], graph->peer[j]);
        common += order == 0;
        i += order <= 0;
        j += order >= 0;
    }
    return (double)common * common / ((graph_degree(graph, a) + 1) * (graph_degree(graph, b) + 1));
}

/* So a diagonal has a way round by two edges whose ends are each more alike than its own. */
static bool is_diagonal(const Graph *graph, const double *alike, int edge) {
    int a = graph->edges[edge].from, b = graph->edges[edge].to;
    for (int i = graph->first[a]; i < graph->first[a + 1]; i++) {
        int onward = alike[graph->direction[i] / 2] > alike[edge]
                         ? graph_direction(graph, graph->peer[i], b)
                         : -1;
        if (onward >= 0 && alike[onward / 2] > alike[edge])
            return true;
    }
    return false;
}

static bool recognise_stencil(Graph *graph, Shape *shape, Error *error) {
    enum { DEGREE_LIMIT = 80 /* of a stencil in four dimensions */ };
    for (int v = 0; v < graph->vertices; v++)
        if (graph_degree(graph, v) > DEGREE_LIMIT)
            return true;
    double *alike = POOL_ARRAY(&graph->pool, double, graph->edge_count);
    Edge *straight = POOL_ARRAY(&graph->pool, Edge, graph->edge_count);
    bool *placed = POOL_ARRAY(&graph->pool, bool, graph->vertices);
    if (!pool_ready(&graph->pool, error))
        return false;
    int count = 0;
    for (int e = 0; e < graph->edge_count; e++)
        alike[e] = likeness(graph, graph->edges[e].from, graph->edges[e].to);
    for (int e = 0; e < graph->edge_count; e++)
        if (!is_diagonal(graph, alike, e))
            straight[count++] = graph->edges[e];
    Graph axes;
    if (!graph_create(graph->vertices, straight, count, &axes, error))
        return false;
    recognise(&axes, placed, shape);
    graph_free(&axes);
    return true;
}

bool shape_find(const Pattern *pattern, Shape *shape, Error *error) {
    *shape = (Shape){.grid = pattern->grid};
    shape->rank_at = POOL_ARRAY(&shape->pool, int, pattern->ranks);
    bool *placed = POOL_ARRAY(&shape->pool, bool, pattern->ranks);
    if (!pool_ready(&shape->pool, error))
        return false;
    for (int rank = 0; rank < pattern->ranks; rank++)
        shape->rank_at[rank] = rank;
    if (pattern->grid.kind != GRID_NONE)
        return true;
    if (pattern->layout.kind != GRID_NONE) {
        shape->grid = pattern->layout;
        return true;
    }
    Graph graph;
    if (!pattern_graph(pattern, &graph, error))
        return false;
    shape->grid = (Grid){0};
    recognise(&graph, placed, shape);
    bool ok = shape->grid.kind != GRID_NONE || recognise_stencil(&graph, shape, error);
    graph_free(&graph);
    return ok;
}

bool shape_wraps(const Shape *shape, const Graph *graph, int dimension) {
    int side = shape->grid.side[dimension];
    return side > 2 &&
           graph_direction(graph, shape->rank_at[0],
                           shape->rank_at[(side - 1) * grid_stride(&shape->grid, dimension)]) >= 0;
}

void shape_free(Shape *shape) {
    pool_free(&shape->pool);
}
