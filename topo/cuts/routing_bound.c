/* A lower bound on cuts from a routing (Leighton's argument).
 *
 * Let every vertex s send mass(s) mass(t) to every vertex t. With k of the total mass M inside a
 * cut, 2 k (M - k) must cross it. If no edge carries more than c times its weight, the cut weighs
 * at least 2 k (M - k) / c. Any routing proves a bound, so the search for a good one, which makes
 * busy edges long and routes again, needs no proof of its own. */
#include <math.h>

#include "base/heap.h"
#include "base/random.h"
#include "topo/cuts/methods.h"

enum { SWEEP_LIMIT = 60, STEPS_PER_EDGE = 24 };

typedef struct {
    const CutProblem *problem;
    double *load, *length; /* by edge; the load is relative to the weight */
    double congestion;
    Heap heap; /* by negated distance */
    int *order, *arrival;
    double *carried;
} Spreader;

/* Dijkstra's search. Returns the number of vertices reached, listed in `order`. */
static int find_paths(Spreader *s, int source) {
    const Graph *graph = s->problem->graph;
    for (int v = 0; v < graph->vertices; v++)
        s->heap.key[v] = -INFINITY;
    heap_set(&s->heap, source, 0);
    int reached = 0;
    while (s->heap.count > 0) {
        int vertex = s->order[reached++] = heap_pop(&s->heap);
        for (int i = graph->first[vertex]; i < graph->first[vertex + 1]; i++) {
            double key = s->heap.key[vertex] - s->length[graph->direction[i] / 2];
            if (key > s->heap.key[graph->peer[i]]) {
                heap_set(&s->heap, graph->peer[i], key);
                s->arrival[graph->peer[i]] = graph->direction[i];
            }
        }
    }
    return reached;
}

/* Returns the mass that the source reaches. */
static double route_from(Spreader *s, int source, double steepness) {
    const Graph *graph = s->problem->graph;
    const int *mass = s->problem->mass;
    for (int e = 0; e < graph->edge_count; e++)
        s->length[e] = exp(s->load[e] > 0 ? steepness * s->load[e] / s->congestion : 0) /
                       graph->edges[e].weight;
    int reached = find_paths(s, source);
    for (int i = 0; i < reached; i++)
        s->carried[s->order[i]] = mass[s->order[i]];
    for (int i = reached - 1; i > 0; i--) {
        int vertex = s->order[i], direction = s->arrival[vertex];
        s->carried[direction_tail(graph, direction)] += s->carried[vertex];
        s->load[direction / 2] +=
            mass[source] * s->carried[vertex] / direction_weight(graph, direction);
        s->congestion = fmax(s->congestion, s->load[direction / 2]);
    }
    return s->carried[source];
}

static double search(Spreader *s, int *sources, int count, double effort, double enough) {
    const Graph *graph = s->problem->graph;
    double total = (double)cut_total_mass(s->problem), k = (double)s->problem->target;
    double best = 0;
    Random random = {0};
    for (int sweep = 0; sweep < SWEEP_LIMIT && effort > 0 && best < enough; sweep++) {
        random_shuffle(&random, sources, count);
        double crossing = 2 * k * (total - k) * sweep;
        for (int i = 0; i < count && effort > 0; i++) {
            if (route_from(s, sources[i], 6 + sweep) < total)
                return 0;
            effort -= STEPS_PER_EDGE * (double)(graph->vertices + graph->edge_count);
            /* Part of a sweep counts too: each source has the smaller side's mass across the cut.
             */
            crossing += s->problem->mass[sources[i]] * fmin(k, total - k);
            if (i == count - 1)
                crossing = 2 * k * (total - k) * (sweep + 1);
            if (s->congestion > 0)
                best = fmax(best, crossing / s->congestion);
        }
    }
    return best;
}

bool cut_bound_by_routing(const CutProblem *problem, double effort, double enough, double *bound,
                          Error *error) {
    const Graph *graph = problem->graph;
    Pool pool = {0};
    Spreader spreader = {.problem = problem,
                         .load = POOL_ARRAY(&pool, double, graph->edge_count),
                         .length = POOL_ARRAY(&pool, double, graph->edge_count),
                         .heap = heap_create(&pool, graph->vertices),
                         .order = POOL_ARRAY(&pool, int, graph->vertices),
                         .arrival = POOL_ARRAY(&pool, int, graph->vertices),
                         .carried = POOL_ARRAY(&pool, double, graph->vertices)};
    int *sources = POOL_ARRAY(&pool, int, graph->vertices), count = 0;
    if (!pool_ready(&pool, error))
        return false;
    for (int v = 0; v < graph->vertices; v++)
        if (problem->mass[v] > 0)
            sources[count++] = v;
    *bound = search(&spreader, sources, count, effort, enough);
    pool_free(&pool);
    return true;
}
