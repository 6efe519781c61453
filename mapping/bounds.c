#include "mapping/bounds.h"

#include <math.h>

#include "base/arithmetic.h"
#include "mapping/cut_bounds.h"
#include "mapping/load.h"

/* Balls round each host are searched in networks up to this many nodes times links. */
#define BALL_EFFORT 1e8

static int compare_sender_then_heaviest(const void *left, const void *right) {
    const Edge *a = left, *b = right;
    return a->from != b->from ? COMPARE(a->from, b->from) : COMPARE(b->weight, a->weight);
}

/* If at most within[d] slots lie within d links of any host, a rank's k-th heaviest partner is at
 * best as far away as the k-th nearest slot. Gives the least total of weight times links, and the
 * most that one rank must send off its host. */
static void place_partners_nearest(Edge *arcs, int64_t count, const int64_t *within, int farthest,
                                   double *travel, double *most_sent) {
    sort_items(arcs, count, sizeof *arcs, compare_sender_then_heaviest);
    double total = 0, sent = 0;
    for (int64_t i = 0, first = 0, distance = 0; i < count; i++) {
        if (arcs[i].from != arcs[first].from) {
            first = i;
            sent = 0;
            distance = 0;
        }
        while (distance < farthest && within[distance] < i - first + 2)
            distance++;
        total += arcs[i].weight * (double)distance;
        if (distance > 0)
            *most_sent = fmax(*most_sent, sent += arcs[i].weight);
    }
    *travel = fmax(*travel, total);
}

/* Fills within[0..farthest), and returns `farthest`: nothing is known from there on. */
static int measure_balls(const Job *job, int64_t *within, int *distance, int *order) {
    const Network *network = job->network;
    const Graph *graph = &network->graph;
    bool searches = (double)network->hosts * (graph->vertices + graph->edge_count) <= BALL_EFFORT;
    int farthest = 1;
    for (int host = 0; host < network->hosts; host++) {
        within[0] = max_int64(within[0], job->slots[host]);
        int reached = searches && job->slots[host] > 0
                          ? graph_search(graph, host, network_first_relay(network), distance, order)
                          : 0;
        int64_t slots = 0;
        for (int i = 0; i < reached; i++) {
            slots += order[i] < network->hosts ? job->slots[order[i]] : 0;
            within[distance[order[i]]] = max_int64(within[distance[order[i]]], slots);
            farthest = max_int(farthest, distance[order[i]]);
            distance[order[i]] = -1;
        }
    }
    for (int d = 1; d < farthest; d++)
        within[d] = max_int64(within[d], within[d - 1]);
    return farthest;
}

/* A rank's traffic must pass through its host's links, at best those of the best-linked host. And
 * all the traffic, times the links that it travels, must fit in all the links together. */
static bool bound_by_degree_and_distance(const Pattern *pattern, const Job *job, Bounds *bounds,
                                         Error *error) {
    const Graph *graph = &job->network->graph;
    Pool pool = {0};
    int64_t count = pattern->arcs.count, *within = POOL_ARRAY(&pool, int64_t, graph->vertices + 1);
    Edge *arcs = pool_copy(&pool, pattern->arcs.items, count, sizeof *arcs);
    int *distance = pool_ints(&pool, graph->vertices, -1),
        *order = POOL_ARRAY(&pool, int, graph->vertices);
    if (!pool_ready(&pool, error))
        return false;
    int farthest = measure_balls(job, within, distance, order);
    double travel = 0, sent = 0, widest = 0, capacity = 0;
    place_partners_nearest(arcs, count, within, farthest, &travel, &sent);
    for (int64_t i = 0; i < count; i++)
        arcs[i] = (Edge){arcs[i].to, arcs[i].from, arcs[i].weight};
    place_partners_nearest(arcs, count, within, farthest, &travel, &sent);
    pool_free(&pool);

    bool whole = bounds->is_whole;
    for (int host = 0; host < job->network->hosts; host++)
        if (job->slots[host] > 0)
            widest = fmax(widest, graph_strength(graph, host));
    for (int e = 0; e < graph->edge_count; e++) {
        capacity += 2 * graph->edges[e].weight;
        whole = whole && graph->edges[e].weight == 1;
    }
    bounds_offer(bounds, "degree", sent, widest, whole,
                 label_format("Some rank has traffic of %.6g to or from other hosts, and no host's "
                              "links total more than %.6g",
                              sent, widest));
    bounds_offer(bounds, "distance", travel, capacity, whole,
                 label_format("The traffic times the links that it must travel is at least %.6g, "
                              "and all directions of all links total %.6g",
                              travel, capacity));
    return true;
}

/* No placement takes other jobs' traffic off a link. */
static void bound_by_background(const Network *network, Bounds *bounds) {
    int busiest = -1;
    if (network->background)
        congestion(network, network->background, &busiest);
    if (busiest >= 0)
        bounds_offer(bounds, "background", network->background[busiest],
                     direction_weight(&network->graph, busiest), false,
                     label_format("Other jobs' traffic alone loads %s",
                                  network_direction_name(network, busiest).text));
}

bool bounds_compute(const Pattern *pattern, const Job *job, Bounds *bounds, Error *error) {
    *bounds = (Bounds){.is_whole = (job->network->multipath == MULTIPATH_NONE ||
                                    job->network->multipath == MULTIPATH_HASHED) &&
                                   pattern_has_whole_weights(pattern)};
    if (!bound_by_cuts(pattern, job, bounds, error))
        return false;
    double by_cuts = bounds->best;
    if (!bound_by_degree_and_distance(pattern, job, bounds, error))
        return false;
    bound_by_background(job->network, bounds);
    bounds->cut_is_best = by_cuts > 0 && bounds->best == by_cuts;
    return true;
}

void bounds_free(Bounds *bounds) {
    pool_free(&bounds->pool);
}
