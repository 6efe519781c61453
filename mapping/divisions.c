#include "mapping/divisions.h"

#include <math.h>

#include "base/arithmetic.h"
#include "base/units.h"
#include "topo/bisection.h"

enum {
    SMALL = 64 /* ranks or hosts, up to which every size is tried */,
    LARGE = 20000 /* nodes, from which only a half is */
};
#define PLANE_EFFORT 1e7 /* links, summed over the planes of a grid */

typedef struct {
    const Job *job;
    DivisionVisitor *visit;
    void *context;
    int *part; /* by node */
} Tour;

static bool visit_tiers(const Tour *tour, Error *error) {
    Tiers tiers;
    bool ok = tiers_find(tour->job->network, &tiers, error);
    for (int t = tiers.count - 1; ok && t >= 0; t--) {
        Division division = {tiers.tier[t],
                             t == 0   ? "the hosts' links"
                             : t == 1 ? "the links between switches"
                                      : "the links between groups of switches",
                             .is_tier = true};
        ok = tour->visit(tour->context, &division, error);
    }
    tiers_free(&tiers);
    return ok;
}

static bool visit_planes(const Tour *tour, const Grid *grid, Error *error) {
    int points = grid_points(grid);
    double planes = PLANE_EFFORT / grid->dimensions / (1 + tour->job->network->graph.edge_count);
    bool ok = true;
    for (int d = 0, stride = 1; d < grid->dimensions; stride *= grid->side[d++]) {
        int side = grid->side[d], step = (int)ceil(side / 2.0 / fmax(planes, 1));
        for (int layers = side / 2; ok && layers > 0; layers -= step) {
            for (int point = 0; point < points; point++)
                tour->part[point] = point / stride % side >= layers;
            Label name = label_format("the links round %s in dimension %d",
                                      count_label(layers, "layer").text, d + 1);
            ok = tour->visit(tour->context, &(Division){{2, tour->part}, .name = name.text}, error);
        }
    }
    return ok;
}

/* Tiles that double in their shortest side each time. */
static bool visit_tiles(const Tour *tour, const Grid *grid, Error *error) {
    int tile[DIMENSION_LIMIT];
    for (int d = 0; d < grid->dimensions; d++)
        tile[d] = 1;
    for (int tiles = grid_points(grid); tiles > 2;) {
        int shortest = -1;
        for (int d = 0; d < grid->dimensions; d++)
            if (tile[d] < grid->side[d] && (shortest < 0 || tile[d] < tile[shortest]))
                shortest = d;
        if (shortest < 0)
            break;
        tile[shortest] *= 2;
        for (int point = 0; point < tour->job->network->hosts; point++) {
            tour->part[point] = 0;
            tiles = 1;
            for (int d = 0, rest = point; d < grid->dimensions; rest /= grid->side[d++]) {
                tour->part[point] += rest % grid->side[d] / tile[d] * tiles;
                tiles *= (int)divide_up(grid->side[d], tile[d]);
            }
        }
        Label name = label_format("the links between %d tiles", tiles);
        if (!tour->visit(tour->context, &(Division){{tiles, tour->part}, .name = name.text}, error))
            return false;
    }
    return true;
}

bool divisions_visit_regular(const Job *job, DivisionVisitor *visit, void *context, Error *error) {
    const Network *network = job->network;
    const Grid *grid = &network->layout;
    Pool pool = {0};
    Tour tour = {job, visit, context, POOL_ARRAY(&pool, int, network->graph.vertices)};
    bool is_grid = grid->kind != GRID_NONE && grid_points(grid) == network->graph.vertices;
    bool ok = pool_ready(&pool, error) && visit_tiers(&tour, error) &&
              (!is_grid || (visit_planes(&tour, grid, error) && visit_tiles(&tour, grid, error)));
    pool_free(&pool);
    return ok;
}

static bool visit_lightest(const Tour *tour, int64_t slots, Error *error) {
    const Job *job = tour->job;
    bool is_bisection = job->slot_count == job->ranks && slots == job->ranks / 2;
    if (slots < 1 || slots >= job->ranks || job->slot_count - slots >= job->ranks)
        return true; /* one side could hold them all */
    Cut cut;
    if (!network_cut(job->network, job->slots, slots, is_bisection ? CUT_EFFORT / 4 : 0, &cut,
                     error))
        return false;
    for (int node = 0; node < job->network->graph.vertices; node++)
        tour->part[node] = !cut.inside[node];
    Division division = {{2, tour->part},
                         is_bisection ? "a bisection" : "the lightest cut found of its size",
                         .is_bisection = is_bisection};
    bool ok = isinf(cut.weight) || cut.weight == 0 || tour->visit(tour->context, &division, error);
    cut_free(&cut);
    return ok;
}

bool divisions_visit_found(const Job *job, DivisionVisitor *visit, void *context, Error *error) {
    int64_t half = job->slot_count / 2, per_host = 0;
    int hosts = job_hosts(job), nodes = job->network->graph.vertices;
    for (int host = 0; host < job->network->hosts; host++)
        per_host = max_int64(per_host, job->slots[host]);
    Pool pool = {0};
    Tour tour = {job, visit, context, POOL_ARRAY(&pool, int, nodes)};
    bool ok = pool_ready(&pool, error) && visit_lightest(&tour, half, error);
    if (job->ranks <= SMALL && nodes <= 4 * SMALL) {
        for (int64_t slots = min_int64(half - 1, SMALL); ok && slots > 0; slots--)
            ok = visit_lightest(&tour, slots, error);
    } else if (nodes < LARGE && job->ranks < LARGE) {
        const int64_t sizes[] = {hosts / 2 * per_host, hosts / 4 * per_host};
        for (int i = 0; ok && i < COUNT_OF(sizes); i++)
            ok = sizes[i] == half || visit_lightest(&tour, sizes[i], error);
    }
    pool_free(&pool);
    return ok;
}
