/* The symmetries of a stencil: it slides along each axis that wraps, and is mirrored in each other
 * one. A flow from one rank then stands for the flows from all the ranks like it.
 *
 * Nothing is taken on trust. An orbit counts as edges only if the pattern has all of its members,
 * and then with the lightest one's weight. */
#include <math.h>

#include "base/arithmetic.h"
#include "mapping/floors/methods.h"

#define ORBIT_LIMIT 4e6

/* Numbers the orbit of a step between two points from 1, and sets its size. 0 stands for all steps
 * that are longer than 1 in some coordinate. */
static int orbit_of(const Grid *grid, const bool *wraps, int from, int to, double *size) {
    int orbit = 0;
    *size = 1;
    for (int d = 0; d < grid->dimensions; from /= grid->side[d], to /= grid->side[d++]) {
        int side = grid->side[d], here = from % side, step = to % side - here,
            mirrored = side - 1 - here;
        if (wraps[d])
            step = wrap(step + 1, side) - 1;
        else if (mirrored < here || (mirrored == here && step < 0))
            step = -step;
        if (abs(step) > 1)
            return 0;
        *size *= wraps[d] ? side : mirrored == here && step == 0 ? 1 : 2;
        if (!wraps[d])
            orbit = orbit * ((side + 1) / 2) + min_int(here, mirrored);
        orbit = 3 * orbit + step + 1;
    }
    return orbit + 1;
}

static int leading_point(const Grid *grid, const bool *wraps, int point) {
    int leader = 0;
    for (int d = 0, stride = 1; d < grid->dimensions; stride *= grid->side[d++]) {
        int here = point / stride % grid->side[d];
        leader += wraps[d] ? 0 : stride * min_int(here, grid->side[d] - 1 - here);
    }
    return leader;
}

/* Returns the share of the pattern's weight that the orbits keep. */
static double weigh(const Floors *floors, const bool *wraps, const int *point_of, int *members,
                    Orbits *orbits) {
    const Graph *graph = &floors->graph;
    double all = 0, kept = 0;
    for (int d = 0; d < 2 * graph->edge_count; d++) {
        double size, weight = direction_weight(graph, d);
        int orbit = orbits->of_direction[d] =
            orbit_of(&floors->shape.grid, wraps, point_of[direction_tail(graph, d)],
                     point_of[direction_head(graph, d)], &size);
        orbits->size[orbit] = size;
        orbits->weight[orbit] = members[orbit]++ ? fmin(orbits->weight[orbit], weight) : weight;
        all += weight;
    }
    for (int orbit = 0; orbit < orbits->count; orbit++) {
        if (orbit == 0 || members[orbit] != orbits->size[orbit])
            orbits->weight[orbit] = 0;
        kept += orbits->weight[orbit] * members[orbit];
    }
    return all > 0 ? kept / all : 0;
}

bool orbits_find(Floors *floors, Error *error) {
    const Shape *shape = &floors->shape;
    bool wraps[DIMENSION_LIMIT] = {0};
    double count = 1;
    for (int d = 0; d < shape->grid.dimensions; d++) {
        wraps[d] = shape_wraps(shape, &floors->graph, d);
        count *= wraps[d] ? 3 : 3 * ((shape->grid.side[d] + 1) / 2);
    }
    if (shape->grid.kind == GRID_NONE || count > ORBIT_LIMIT)
        return true;

    Pool *pool = &floors->pool;
    Orbits orbits = {.count = (int)count + 1};
    orbits.of_direction = POOL_ARRAY(pool, int, 2 * (int64_t)floors->graph.edge_count);
    orbits.weight = POOL_ARRAY(pool, double, orbits.count);
    orbits.size = POOL_ARRAY(pool, double, orbits.count);
    orbits.leader = POOL_ARRAY(pool, int, floors->ranks);
    int *point_of = POOL_ARRAY(pool, int, floors->ranks),
        *members = POOL_ARRAY(pool, int, orbits.count);
    if (!pool_ready(pool, error))
        return false;
    for (int point = 0; point < floors->ranks; point++) {
        point_of[shape->rank_at[point]] = point;
        orbits.leader[shape->rank_at[point]] =
            shape->rank_at[leading_point(&shape->grid, wraps, point)];
    }
    if (weigh(floors, wraps, point_of, members, &orbits) > 0.9)
        floors->orbits = orbits;
    return true;
}
