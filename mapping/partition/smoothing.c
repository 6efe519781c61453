/* Annealing on the borders between parts, which behave like soap films.
 *
 * Each part pays a price for its cut, and the price follows how near its load is to the busiest. So
 * the parts that matter become round at the expense of the others. A move takes one rank across a
 * border, which is far cheaper than a swap; a spring and a pressure hold each part near its size.
 */
#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "mapping/partition/parts.h"

/* Temperatures and springs are in units of a rank's mean traffic. */
#define HOT 0.25
#define COLD 0.05
#define SPRING 0.1
#define PUMPING 0.1   /* the share of a spring's force that each sweep adds to the pressure */
#define HAGGLING 60.0 /* how far, over all the sweeps, prices follow the loads */
#define LEAST_PRICE 0.25
enum { REVIEWS = 12 /* in the last third */ };

typedef struct {
    double price, spring, pressure;
    int excess;
} Bubble;

typedef struct {
    const Partitioning *problem;
    bool fenced;
    Random *random;
    int *part, *trial;
    float *weight, *strength; /* as graph->peer; by rank */
    Bubble *bubble;
    double *cut, *trial_cut, unit;
} Foam;

static double size_cost(const Bubble *bubble, int change) {
    return change * (bubble->pressure + bubble->spring * (2 * bubble->excess + change));
}

static void try_move(Foam *f, int rank, int to, double temperature) {
    const Graph *graph = f->problem->graph;
    int from = f->part[rank];
    float staying = 0, joining = 0;
    for (int i = graph->first[rank]; i < graph->first[rank + 1]; i++) {
        int other = f->part[graph->peer[i]];
        staying += (float)(other == from) * f->weight[i];
        joining += (float)(other == to) * f->weight[i];
    }
    Bubble *left = &f->bubble[from], *joined = &f->bubble[to];
    double old_cut = 2 * staying - f->strength[rank], new_cut = f->strength[rank] - 2 * joining,
           cost = left->price * old_cut + joined->price * new_cut + size_cost(left, -1) +
                  size_cost(joined, 1);
    if (left->excess + f->problem->parts->size[from] == 1 ||
        (cost > 0 &&
         (cost > 12 * temperature || random_unit(f->random) > exp(-cost / temperature))))
        return;
    f->part[rank] = to;
    f->cut[from] += old_cut;
    f->cut[to] += new_cut;
    left->excess--;
    joined->excess++;
}

static void sweep(Foam *f, double temperature) {
    const Graph *graph = f->problem->graph;
    const int *parent = f->problem->parts->parent;
    for (int rank = 0; rank < graph->vertices; rank++) {
        int degree = graph_degree(graph, rank), from = f->part[rank];
        int to = degree ? f->part[graph->peer[graph->first[rank] + random_below(f->random, degree)]]
                        : random_below(f->random, f->problem->parts->count);
        if (to != from && (!f->fenced || parent[to] == parent[from]))
            try_move(f, rank, to, temperature);
    }
}

static void adjust(Foam *f, double haggling) {
    const Parts *parts = f->problem->parts;
    double busiest = 0, dearest = 0;
    for (int i = 0; i < parts->count; i++)
        busiest = max_real(busiest, f->cut[i] / parts->capacity[i]);
    for (int i = 0; i < parts->count && busiest > 0; i++) {
        Bubble *bubble = &f->bubble[i];
        bubble->pressure += PUMPING * 2 * bubble->spring * bubble->excess;
        bubble->price *= 1 + haggling * (f->cut[i] / parts->capacity[i] / busiest - 1);
        dearest = max_real(dearest, bubble->price);
    }
    for (int i = 0; i < parts->count && dearest > 0; i++)
        f->bubble[i].price = max_real(f->bubble[i].price / dearest, LEAST_PRICE);
}

/* The busiest load, with a little of the mean to break ties. */
static double score(const Foam *f, const int *part, double *cut) {
    const Parts *parts = f->problem->parts;
    double most = parts_weigh(f->problem, part, cut);
    for (int i = 0; i < parts->count; i++)
        most += 1e-4 * cut[i] / parts->capacity[i] / parts->count;
    return most;
}

static bool anneal(Foam *f, double heat, int sweeps, int *best, Error *error) {
    size_t bytes = (size_t)f->problem->graph->vertices * sizeof *best;
    double least = score(f, best, f->cut), hot = fmax(heat * HOT, COLD);
    for (int done = 1, stride = max_int(1, sweeps / 3 / REVIEWS); done <= sweeps; done++) {
        sweep(f, f->unit * (hot + (COLD - hot) * done / sweeps));
        adjust(f, fmin(0.5, HAGGLING / sweeps));
        if (3 * done < 2 * sweeps || (sweeps - done) % stride != 0)
            continue;
        memcpy(f->trial, f->part, bytes);
        if (!parts_balance(f->problem, f->fenced, f->trial, error))
            return false;
        double value = score(f, f->trial, f->trial_cut);
        if (value < least) {
            least = value;
            memcpy(best, f->trial, bytes);
        }
    }
    return true;
}

bool parts_smooth(const Partitioning *problem, double heat, int sweeps, bool fenced, Random *random,
                  int *part, Error *error) {
    const Graph *graph = problem->graph;
    const Parts *parts = problem->parts;
    Pool pool = {0};
    Foam f = {problem,
              fenced,
              random,
              .part = pool_copy(&pool, part, graph->vertices, sizeof *part),
              .trial = POOL_ARRAY(&pool, int, graph->vertices),
              .weight = POOL_ARRAY(&pool, float, 2 * (int64_t)graph->edge_count),
              .strength = POOL_ARRAY(&pool, float, graph->vertices),
              .bubble = POOL_ARRAY(&pool, Bubble, parts->count),
              .cut = POOL_ARRAY(&pool, double, parts->count),
              .trial_cut = POOL_ARRAY(&pool, double, parts->count)};
    if (!pool_ready(&pool, error))
        return false;
    for (int rank = 0; rank < graph->vertices; rank++) {
        for (int i = graph->first[rank]; i < graph->first[rank + 1]; i++)
            f.strength[rank] += f.weight[i] = (float)direction_weight(graph, graph->direction[i]);
        f.unit += (double)f.strength[rank] / graph->vertices;
    }
    for (int i = 0; i < parts->count; i++)
        f.bubble[i] = (Bubble){.price = 1, .spring = SPRING * f.unit / sqrt(parts->size[i])};
    bool ok = f.unit == 0 || anneal(&f, heat, sweeps, part, error);
    pool_free(&pool);
    return ok;
}
