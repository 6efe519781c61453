/* A rank has m - 1 companions in a set of m, so all but its m - 1 heaviest edges leave the set.
 * This is exact for an all-to-all, and proves nothing for sets above the largest degree. */
#include <math.h>

#include "mapping/floors/methods.h"

/* Dimension-order routes of all pairs show the same for complete graphs' products, at any size. */
static void count_pairs(Floors *floors) {
    const Grid *grid = &floors->pattern->grid;
    if (grid->kind == GRID_NONE || floors->graph.edge_count == 0)
        return;
    double load = grid_all_pairs_load(grid);
    for (int size = 1; size < floors->ranks; size++)
        raise_leaving(floors, size, (double)size * (floors->ranks - size) / load,
                      "routing all pairs");
}

bool floors_by_counting(Floors *floors, Error *error) {
    const Graph *graph = &floors->graph;
    Pool pool = {0};
    double *weights = POOL_ARRAY(&pool, double, floors->ranks),
           *least = POOL_ARRAY(&pool, double, floors->ranks + 1),
           *total = POOL_ARRAY(&pool, double, floors->ranks + 1);
    int *exposed = POOL_ARRAY(&pool, int, floors->ranks + 1); /* ranks with so many edges */
    if (!pool_ready(&pool, error))
        return false;

    for (int rank = 0; rank < floors->ranks; rank++) {
        int degree = graph_degree(graph, rank);
        for (int i = 0; i < degree; i++)
            weights[i] = direction_weight(graph, graph->direction[graph->first[rank] + i]);
        sort_reals(weights, degree);
        double lightest = 0;
        for (int size = degree; size > 0; size--) {
            lightest += weights[degree - size];
            least[size] = exposed[size]++ ? fmin(least[size], lightest) : lightest;
            total[size] += lightest;
        }
    }
    for (int size = 1; size < floors->ranks; size++) {
        raise_leaving(floors, size, (size - (floors->ranks - exposed[size])) * least[size],
                      "counting");
        raise_parted(floors, size, total[size] / 2, "counting");
    }
    pool_free(&pool);
    count_pairs(floors);
    return true;
}
