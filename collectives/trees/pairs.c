/* A host's partners are those that it reaches without passing another host of the job: a longer
 * route costs as much as a relay would. On a direct network these are its neighbours. In a fabric
 * they are all hosts, so it takes a few from each distance. */
#include "collectives/trees/pairs.h"

#include <math.h>

#include "base/arithmetic.h"
#include "collectives/chain.h"
#include "topo/route.h"

#define SEARCH_EFFORT 1e7 /* links looked at by all hosts' searches */
#define ROUTE_EFFORT 6e6  /* links on all pairs' routes, times the hosts */

enum { LEAST_PARTNERS = 4, USUAL_PARTNERS = 16 };

typedef struct {
    const Collective *collective;
    Router router;
    int *rank_on;          /* by node, or -1 */
    int *distance, *queue; /* by node; the first is -1 between searches */
    int *found;            /* nodes with a rank, nearest first */
    int *link_of;          /* by direction of the network, or -1 */
    EdgeVector edges;
} Pairing;

/* Returns how many nodes it has queued. */
static int search(const Pairing *p, int start, int *found_count) {
    const Network *network = p->collective->network;
    const Graph *graph = &network->graph;
    double effort = SEARCH_EFFORT / p->collective->ranks;
    int end = 1;
    p->distance[p->queue[0] = start] = *found_count = 0;
    for (int next = 0; next < end && effort > 0; next++) {
        int node = p->queue[next];
        if (next > 0 && (p->rank_on[node] >= 0 || node < network_first_relay(network)))
            continue;
        effort -= graph_degree(graph, node);
        for (int i = graph->first[node]; i < graph->first[node + 1]; i++) {
            int peer = graph->peer[i];
            if (p->distance[peer] >= 0)
                continue;
            p->distance[p->queue[end++] = peer] = p->distance[node] + 1;
            if (p->rank_on[peer] >= 0)
                p->found[(*found_count)++] = peer;
        }
    }
    return end;
}

/* Each distance gets an equal part of the quota, evenly spread, and no two hosts start alike. */
static bool choose_partners(Pairing *p, int rank, int quota, Error *error) {
    int count, queued = search(p, p->collective->placement[rank], &count), distances = 0;
    for (int i = 0; i < count; i++)
        distances += i == 0 || p->distance[p->found[i]] != p->distance[p->found[i - 1]];
    bool ok = true;
    for (int first = 0, end = 0; first < count && quota > 0; first = end, distances--) {
        while (end < count && p->distance[p->found[end]] == p->distance[p->found[first]])
            end++;
        int size = end - first, part = max_int(quota / distances, min_int(quota, 2));
        int taken = min_int(size, max_int(part, quota - (count - end)));
        for (int i = 0; ok && i < taken; i++) {
            int partner = p->rank_on[p->found[first + (rank + i * size / taken) % size]];
            ok = VECTOR_PUSH(&p->edges, error, (Edge){rank, partner, 1});
        }
        quota -= taken;
    }
    for (int i = 0; i < queued; i++)
        p->distance[p->queue[i]] = -1;
    return ok;
}

static bool choose_pairs(Pairing *p, Error *error) {
    const Collective *collective = p->collective;
    const Network *network = collective->network;
    const int *host = collective->placement;
    int ranks = collective->ranks, links = 1;
    if (network->switches > 0)
        links = max_int(1, router_flow(&p->router, host[0], host[ranks / 2]).links);
    double affordable = fmax(LEAST_PARTNERS, ROUTE_EFFORT / ranks / ranks / links);
    bool ok = true;
    for (int rank = 0; ok && rank < ranks; rank++) {
        int useful = max_int(USUAL_PARTNERS, 2 * graph_degree(&network->graph, host[rank]));
        ok = choose_partners(p, rank, (int)fmin(useful, affordable), error);
    }
    return ok;
}

static bool add_chain(Pairing *p, Pairs *pairs, Error *error) {
    int ranks = p->collective->ranks;
    int *chain = pairs->chain = POOL_ARRAY(&pairs->pool, int, ranks);
    bool ok = pool_ready(&pairs->pool, error) && chain_ranks(p->collective, chain, error);
    for (int i = 0; ok && i < ranks; i++)
        ok = VECTOR_PUSH(&p->edges, error, (Edge){chain[i], chain[(i + 1) % ranks], 1});
    return ok;
}

/* Sets the depth to 0 if the pairs do not join all hosts. */
static bool make_graph(Pairing *p, Pairs *pairs, Error *error) {
    int ranks = p->collective->ranks;
    Pool pool = {0};
    int *distance = pool_ints(&pool, ranks, -1), *order = POOL_ARRAY(&pool, int, ranks);
    edges_simplify(&p->edges, false, MERGE_MAX);
    graph_free(&pairs->graph);
    bool ok = pool_ready(&pool, error) &&
              graph_create(ranks, p->edges.items, p->edges.count, &pairs->graph, error);
    if (ok && graph_search(&pairs->graph, 0, 0, distance, order) == ranks)
        pairs->depth = distance[order[ranks - 1]];
    pool_free(&pool);
    return ok;
}

static bool add_route(Pairing *p, int from, int to, Pairs *pairs, Error *error) {
    const Network *network = p->collective->network;
    Flow flow = router_flow(&p->router, from, to);
    bool ok = flow.links >= 0 || fail_without_route(network, from, to, error);
    double slowest = 0;
    for (int i = 0; ok && i < flow.links; i++) {
        int direction = flow.direction[i], *link = &p->link_of[direction];
        if (*link < 0) {
            *link = (int)pairs->directions.count;
            ok = VECTOR_PUSH(&pairs->directions, error, direction);
        }
        double time = flow.share[i] / direction_weight(&network->graph, direction);
        ok = ok && VECTOR_PUSH(&pairs->uses, error, (Use){*link, time});
        slowest = max_real(slowest, time);
    }
    if (ok && flow.links > 0) /* a host's messages leave by a port one after another */
        pairs->uses.items[pairs->uses.count - flow.links].time = slowest;
    return ok;
}

static bool add_routes(Pairing *p, Pairs *pairs, Error *error) {
    const Graph *graph = &pairs->graph;
    const int *host = p->collective->placement;
    pairs->first_use = POOL_ARRAY(&pairs->pool, int, 2 * graph->edge_count + 1);
    bool ok = pool_ready(&pairs->pool, error);
    for (int d = 0; ok && d < 2 * graph->edge_count; d++) {
        ok = add_route(p, host[direction_tail(graph, d)], host[direction_head(graph, d)], pairs,
                       error);
        pairs->first_use[d + 1] = (int)pairs->uses.count;
    }
    return ok;
}

bool pairs_create(const Collective *collective, Pairs *pairs, Error *error) {
    const Network *network = collective->network;
    int nodes = network->graph.vertices;
    *pairs = (Pairs){0};
    Pool pool = {0};
    Pairing p = {.collective = collective,
                 .rank_on = pool_ints(&pool, nodes, -1),
                 .distance = pool_ints(&pool, nodes, -1),
                 .queue = POOL_ARRAY(&pool, int, nodes),
                 .found = POOL_ARRAY(&pool, int, collective->ranks),
                 .link_of = pool_ints(&pool, network_directions(network), -1)};
    bool ok = pool_ready(&pool, error) && router_create(network, &p.router, error);
    for (int rank = 0; ok && rank < collective->ranks; rank++)
        p.rank_on[collective->placement[rank]] = rank;
    ok = ok && choose_pairs(&p, error) && (network->switches > 0 || make_graph(&p, pairs, error));
    if (ok && pairs->depth == 0)
        ok = add_chain(&p, pairs, error) && make_graph(&p, pairs, error);
    ok = ok && add_routes(&p, pairs, error);
    free(p.edges.items);
    router_free(&p.router);
    pool_free(&pool);
    return ok;
}

void pairs_free(Pairs *pairs) {
    graph_free(&pairs->graph);
    free(pairs->uses.items);
    free(pairs->directions.items);
    pool_free(&pairs->pool);
}
