#include "mapping/bounds.h"

#include <math.h>

#include "base/arithmetic.h"
#include "topo/bisection.h"

#define EFFORT (CUT_EFFORT / 4)

static bool has_whole_weights(const Pattern *pattern) {
    for (int64_t i = 0; i < pattern->arcs.count; i++)
        if (pattern->arcs.items[i].weight != floor(pattern->arcs.items[i].weight))
            return false;
    return true;
}

/* Whole messages on links of capacity 1 make a whole load. */
static double share(double traffic, double capacity, bool whole) {
    return whole ? ceil(traffic / capacity - 1e-9) : traffic / capacity;
}

static bool cuts_unit_links(const Graph *graph, const bool *inside) {
    for (int e = 0; e < graph->edge_count; e++)
        if (inside[graph->edges[e].from] != inside[graph->edges[e].to] &&
            graph->edges[e].weight != 1)
            return false;
    return true;
}

/* The least that any halving of the ranks sends across, in its heavier direction. */
static bool least_halving(const Pattern *pattern, double *traffic, Error *error) {
    Graph graph;
    if (!pattern_graph(pattern, &graph, error))
        return false;
    CutProblem problem = {&graph, pool_ints(&graph.pool, pattern->ranks, 1), pattern->ranks / 2,
                          &pattern->grid};
    Cut cut = {0};
    bool ok = pool_ready(&graph.pool, error) && cut_find(&problem, &cut, error) &&
              cut_prove(&problem, EFFORT, &cut, error);
    *traffic = cut.lower;
    cut_free(&cut);
    graph_free(&graph);
    return ok;
}

/* When every slot is taken, a cut that halves the slots halves the ranks too. */
static bool bound_by_bisection(const Pattern *pattern, const Job *job, Bounds *bounds,
                               Error *error) {
    if (job->slot_count > job->ranks) {
        bounds->no_bisection =
            "with spare slots a cut need not halve the ranks; name the hosts with --nodes";
        return true;
    }
    Cut cut;
    if (!network_bisect(job->network, job->slots, EFFORT, &cut, error))
        return false;
    bool ok = true;
    double traffic;
    if (isinf(cut.weight) || cut.weight == 0)
        bounds->no_bisection = "no cut between hosts halves the job's ranks";
    else if ((ok = least_halving(pattern, &traffic, error)))
        bounds->bisection =
            share(traffic, cut.weight,
                  has_whole_weights(pattern) && cuts_unit_links(&job->network->graph, cut.inside));
    cut_free(&cut);
    return ok;
}

static int compare_sender_then_heaviest(const void *left, const void *right) {
    const Edge *a = left, *b = right;
    return a->from != b->from ? COMPARE(a->from, b->from) : COMPARE(b->weight, a->weight);
}

/* The most that one rank must send off its host, if its heaviest partners are beside it. */
static double heaviest_sender(Edge *arcs, int64_t count, int slots_per_host) {
    sort_items(arcs, count, sizeof *arcs, compare_sender_then_heaviest);
    double most = 0, sent = 0;
    for (int64_t i = 0, first = 0; i < count; i++) {
        if (arcs[i].from != arcs[first].from) {
            first = i;
            sent = 0;
        }
        if (i - first >= slots_per_host - 1)
            most = fmax(most, sent += arcs[i].weight);
    }
    return most;
}

/* A rank's traffic must pass through its host's links, at best those of the best-linked host. */
static bool bound_by_degree(const Pattern *pattern, const Job *job, double *bound, Error *error) {
    const Graph *graph = &job->network->graph;
    bool whole = has_whole_weights(pattern);
    int slots = 0;
    double capacity = 0;
    for (int host = 0; host < job->network->hosts; host++) {
        if (job->slots[host] == 0)
            continue;
        slots = max_int(slots, job->slots[host]);
        capacity = fmax(capacity, graph_strength(graph, host));
        for (int i = graph->first[host]; i < graph->first[host + 1]; i++)
            whole = whole && direction_weight(graph, graph->direction[i]) == 1;
    }
    Pool pool = {0};
    int64_t count = pattern->arcs.count;
    Edge *arcs = pool_copy(&pool, pattern->arcs.items, count, sizeof *arcs);
    if (!pool_ready(&pool, error))
        return false;
    double traffic = heaviest_sender(arcs, count, slots);
    for (int64_t i = 0; i < count; i++)
        arcs[i] = (Edge){arcs[i].to, arcs[i].from, arcs[i].weight};
    traffic = fmax(traffic, heaviest_sender(arcs, count, slots));
    *bound = capacity > 0 ? share(traffic, capacity, whole) : 0;
    pool_free(&pool);
    return true;
}

bool bounds_compute(const Pattern *pattern, const Job *job, Bounds *bounds, Error *error) {
    *bounds = (Bounds){.best_name = "degree"};
    if (!bound_by_degree(pattern, job, &bounds->best, error) ||
        !bound_by_bisection(pattern, job, bounds, error))
        return false;
    if (!bounds->no_bisection && bounds->bisection >= bounds->best) {
        bounds->best = bounds->bisection;
        bounds->best_name = "bisection";
    }
    return true;
}
