/* Recursive bisection into parts of any sizes. */
#include <math.h>
#include <string.h>

#include "mapping/partition/parts.h"
#include "topo/cuts/methods.h"

#define PLANE_SLACK 0.3 /* by which a heavier plane may be taken, so that starts differ */

typedef struct {
    const Partitioning *problem;
    bool along_planes;
    Random *random;
    int *part, *local, *ones, *order, *spare;
    double *key;
    bool *inside, *candidate;
} Halver;

/* The first `target` ranks in the order of one coordinate, and then of the next ones. */
static bool cut_by_plane(Halver *h, const Graph *graph, const int *ranks, int target,
                         Error *error) {
    const Grid *grid = h->problem->grid;
    double least = INFINITY;
    for (int axis = 0; axis < grid->dimensions; axis++) {
        int below = grid_stride(grid, axis) * grid->side[axis], points = grid_points(grid);
        bool from_the_end = random_below(h->random, 2);
        for (int i = 0; i < graph->vertices; i++) {
            int point = h->problem->point[ranks[i]],
                place = point % below * (points / below) + point / below;
            h->key[i] = from_the_end ? -place : place;
        }
        if (!sort_by_key(h->key, graph->vertices, h->order, error))
            return false;
        for (int i = 0; i < graph->vertices; i++)
            h->candidate[h->order[i]] = i < target;
        double weight =
            cut_weight(graph, h->candidate) * (1 + PLANE_SLACK * random_unit(h->random));
        if (weight < least) {
            least = weight;
            memcpy(h->inside, h->candidate, (size_t)graph->vertices * sizeof *h->inside);
        }
    }
    return true;
}

static bool cut_freely(Halver *h, const Graph *graph, int target, Error *error) {
    CutProblem problem = {.graph = graph, .mass = h->ones, .target = target};
    if (!cut_by_metis(&problem, random_below(h->random, INT32_MAX), h->inside)) {
        memset(h->inside, 0, (size_t)graph->vertices * sizeof *h->inside);
        h->inside[random_below(h->random, graph->vertices)] = true;
    }
    return cut_refine(&problem, h->inside, error);
}

/* Moves the `target` ranks of one side to the front. */
static bool halve(Halver *h, int *ranks, int count, int target, Error *error) {
    Graph graph;
    if (!graph_extract(h->problem->graph, ranks, count, h->local, &graph, error))
        return false;
    bool ok = h->along_planes ? cut_by_plane(h, &graph, ranks, target, error)
                              : cut_freely(h, &graph, target, error);
    graph_free(&graph);
    memcpy(h->spare, ranks, (size_t)count * sizeof *ranks);
    for (int i = 0, front = 0, back = count; i < count; i++)
        ranks[h->inside[i] ? front++ : --back] = h->spare[i];
    return ok;
}

static bool divide(Halver *h, int *ranks, int count, const int *parts, int part_count,
                   Error *error) {
    const int *size = h->problem->parts->size;
    if (part_count == 1) {
        for (int i = 0; i < count; i++)
            h->part[ranks[i]] = parts[0];
        return true;
    }
    int first = 1, target = size[parts[0]];
    while (first < part_count - 1 && 2 * target + size[parts[first]] < count)
        target += size[parts[first++]];
    return halve(h, ranks, count, target, error) && divide(h, ranks, target, parts, first, error) &&
           divide(h, ranks + target, count - target, parts + first, part_count - first, error);
}

bool parts_by_halving(const Partitioning *problem, bool along_planes, bool shuffled, Random *random,
                      int *part, Error *error) {
    const Parts *parts = problem->parts;
    int count = problem->graph->vertices;
    Pool pool = {0};
    Halver h = {problem,
                along_planes && problem->grid->dimensions > 0,
                random,
                part,
                .local = pool_ints(&pool, count, -1),
                .ones = pool_ints(&pool, count, 1),
                .order = POOL_ARRAY(&pool, int, count),
                .spare = POOL_ARRAY(&pool, int, count),
                .key = POOL_ARRAY(&pool, double, count),
                .inside = POOL_ARRAY(&pool, bool, count),
                .candidate = POOL_ARRAY(&pool, bool, count)};
    int *ranks = POOL_ARRAY(&pool, int, count), *siblings = POOL_ARRAY(&pool, int, parts->count);
    if (!pool_ready(&pool, error))
        return false;
    for (int rank = 0; rank < count; rank++)
        h.key[rank] = part[rank];
    bool ok = sort_by_key(h.key, count, ranks, error);
    for (int first = 0, end = 0; ok && first < parts->count; first = end) {
        int held = 0;
        for (; end < parts->count && parts->parent[end] == parts->parent[first]; end++)
            held += parts->size[siblings[end] = end];
        if (shuffled)
            random_shuffle(random, siblings + first, end - first);
        ok = divide(&h, ranks, held, siblings + first, end - first, error);
        ranks += held;
    }
    pool_free(&pool);
    return ok;
}
