/* The cuts of meshes, tori and cubes, a dimension at a time.
 *
 * A grid is a line or ring of layers, each a grid of one dimension less. A set with m_i ranks in
 * layer i cuts at least that layer's floor for m_i, and at least |m_i - m_j| of the edges between
 * two neighbouring layers. Those differences add up to max - min on a line, and twice that on a
 * ring. The least total is a knapsack problem. On a cube it gives Harper's exact values. */
#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "mapping/floors/methods.h"

#define STEP_LIMIT 3e8 /* sizes times ranks */
#define TABLE_LIMIT 1e7

typedef struct {
    int side;
    double weight; /* of its lightest edge */
    bool wraps;
} Axis;

/* Returns how many of its edges have just its weight, which is 0 if one is missing. */
static int64_t read_axis(const Floors *floors, int dimension, Axis *axis) {
    const Shape *shape = &floors->shape;
    int side = shape->grid.side[dimension], stride = grid_stride(&shape->grid, dimension);
    *axis = (Axis){side, side > 1 ? INFINITY : 0, shape_wraps(shape, &floors->graph, dimension)};
    int64_t lightest_edges = 0;
    for (int point = 0; point < floors->ranks; point++) {
        bool is_last = point / stride % side == side - 1;
        if (is_last && !axis->wraps)
            continue;
        int next = point + (is_last ? 1 - side : 1) * stride,
            direction =
                graph_direction(&floors->graph, shape->rank_at[point], shape->rank_at[next]);
        double weight = direction < 0 ? 0 : direction_weight(&floors->graph, direction);
        lightest_edges = weight < axis->weight ? 1 : lightest_edges + (weight == axis->weight);
        axis->weight = fmin(axis->weight, weight);
    }
    return axis->weight > 0 ? lightest_edges : 0;
}

/* From the floors of a layer of `size` ranks to those of the stack, up to half of it. Layers are
 * added from the emptiest; table[j][m] is the least cost of j layers that hold m ranks. */
static void stack_layers(Axis axis, int size, const double *layer, double *stack, double *table) {
    int half = size * axis.side / 2, row = half + 1;
    double step = axis.weight * (1 + axis.wraps), *full = table + (int64_t)(axis.side - 1) * row;
    for (int64_t i = 0; i < (int64_t)axis.side * row; i++)
        table[i] = stack[i % row] = INFINITY;
    for (int held = 0; held <= min_int(size, half); held++) {
        double cost = layer[min_int(held, size - held)];
        table[held] = cost - step * held;
        for (int j = 1; j < axis.side; j++) {
            double *more = table + (int64_t)j * row, *fewer = more - row;
            for (int m = held, last = min_int(half, (j + 1) * held); m <= last; m++)
                more[m] = min_real(more[m], fewer[m - held] + cost);
        }
        for (int m = held; m <= half; m++)
            stack[m] = min_real(stack[m], full[m] + step * held);
    }
}

/* Takes the axes from `first` on, and round. */
static void stack_axes(Floors *floors, const Axis *axes, int first, double *layer, double *stack,
                       double *table) {
    int dimensions = floors->shape.grid.dimensions, size = axes[first].side;
    for (int m = 0; m <= size / 2; m++)
        layer[m] = m > 0 ? axes[first].weight * (1 + axes[first].wraps) : 0;
    for (int d = 1; d < dimensions; size *= axes[(first + d++) % dimensions].side) {
        stack_layers(axes[(first + d) % dimensions], size, layer, stack, table);
        memcpy(layer, stack, (size_t)(floors->ranks / 2 + 1) * sizeof *layer);
    }
    for (int m = 1; m <= floors->ranks / 2; m++)
        raise_leaving(floors, m, layer[m], "the grid's layers");
}

/* A set in a mesh holds one edge fewer than it has ranks on each line that it meets, and by Loomis
 * and Whitney m ranks meet at least d m^(1 - 1/d) lines. */
static void count_lines(Floors *floors, const Axis *axes) {
    double lightest = INFINITY, edges = 0, dimensions = 0;
    for (const Axis *axis = axes; axis < axes + floors->shape.grid.dimensions; axis++) {
        if (axis->side == 1)
            continue;
        lightest = fmin(lightest, axis->weight);
        edges += (double)floors->ranks / axis->side * (axis->side - 1);
        dimensions++;
    }
    for (int size = 1; dimensions > 0 && size < floors->ranks; size++) {
        double held = floors->ranks * dimensions * (1 - pow(size, -1 / dimensions));
        raise_parted(floors, size, lightest * (edges - held * (1 + 1e-12)), "the grid's lines");
    }
}

bool floors_by_layers(Floors *floors, Error *error) {
    const Grid *grid = &floors->shape.grid;
    if (grid->kind == GRID_NONE || grid->dimensions == 0)
        return true;
    Axis axes[DIMENSION_LIMIT] = {0};
    int64_t used_edges = 0, widest = 0, half = floors->ranks / 2 + 1;
    for (int d = 0; d < grid->dimensions; d++) {
        used_edges += read_axis(floors, d, &axes[d]);
        widest = max_int64(widest, grid->dimensions > 1 ? grid->side[d] : 0);
    }
    count_lines(floors, axes);
    double steps = grid->dimensions > 1 ? (double)half * floors->ranks : 0;
    if (steps > STEP_LIMIT || (double)(widest * half) > TABLE_LIMIT)
        return true;

    Pool pool = {0};
    double *layer = POOL_ARRAY(&pool, double, half), *stack = POOL_ARRAY(&pool, double, half),
           *table = POOL_ARRAY(&pool, double, widest *half);
    if (!pool_ready(&pool, error))
        return false;
    for (int first = 0; first < grid->dimensions && first * steps <= STEP_LIMIT / 2; first++)
        if (first == 0 || axes[first].side != axes[first - 1].side)
            stack_axes(floors, axes, first, layer, stack, table);
    floors->is_settled = used_edges == floors->graph.edge_count;
    pool_free(&pool);
    return true;
}
