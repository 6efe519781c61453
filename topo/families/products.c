/* Grids: two points are linked when they differ in one coordinate, by the grid's rule. */
#include <math.h>

#include "topo/families/family.h"

static double links_along(const Grid *grid, int dimension) {
    double side = grid->side[dimension];
    if (grid->kind == GRID_COMPLETE)
        return side * (side - 1) / 2;
    return grid_wraps(grid, dimension) ? side : side - 1;
}

static bool build_grid(GridKind kind, const Parameters *sides, Draft *draft, Error *error) {
    Grid grid = {.kind = kind, .dimensions = sides->count};
    double points = 1, links = 0, longest = 0;
    for (int d = 0; d < grid.dimensions; d++)
        longest = fmax(longest, sides->value[d]);
    for (int d = 0; d < grid.dimensions; d++)
        points *= grid.side[d] = sides->value[d];
    for (int d = 0; d < grid.dimensions; d++)
        links += links_along(&grid, d) * points / grid.side[d];
    if (!draft_size(draft, points, 0, links, error))
        return false;
    draft->grid = grid;
    draft->node_symmetric = kind != GRID_MESH || longest <= 2;
    draft->edge_kind = EDGES_CABLES; /* each link is added once, so nothing needs merging */

    for (int point = 0; point < draft->hosts; point++) {
        for (int d = 0, stride = 1; d < grid.dimensions; stride *= grid.side[d++]) {
            int side = grid.side[d], here = point / stride % side;
            int last = kind == GRID_COMPLETE || here + 1 == side ? side - 1 : here + 1;
            for (int there = here + 1; there <= last; there++)
                if (!draft_edge(draft, point, point + (there - here) * stride, 1, error))
                    return false;
            if (here == side - 1 && grid_wraps(&grid, d) &&
                !draft_edge(draft, point, point - here * stride, 1, error))
                return false;
        }
    }
    return true;
}

bool build_mesh(const Parameters *parameters, Draft *draft, Error *error) {
    return build_grid(GRID_MESH, parameters, draft, error);
}

bool build_torus(const Parameters *parameters, Draft *draft, Error *error) {
    return build_grid(GRID_TORUS, parameters, draft, error);
}

bool build_generalized_hypercube(const Parameters *parameters, Draft *draft, Error *error) {
    return build_grid(GRID_COMPLETE, parameters, draft, error);
}

bool build_hypercube(const Parameters *parameters, Draft *draft, Error *error) {
    Parameters sides = {.count = parameters->value[0]};
    if (!draft_check_size(exp2(sides.count), 0, error))
        return false;
    for (int d = 0; d < sides.count; d++)
        sides.value[d] = 2;
    return build_grid(GRID_MESH, &sides, draft, error);
}
