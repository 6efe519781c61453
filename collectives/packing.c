/* Trees are found by negotiation, as wires are in a chip router (McMurchie and Ebeling's
 * PathFinder). Each tree in turn is torn up and grown again along the cheapest routes, where a link
 * is dear if it is over its share now, and a little dearer for each time that it has been. This
 * works on routes rather than on links, so it serves fabrics and partial allocations too. */
#include "collectives/packing.h"

#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/heap.h"
#include "topo/cuts/max_flow.h"
#include "topo/route.h"

enum { LINK_LIMIT = 12, TREE_LIMIT = 24, NEIGHBOUR_LIMIT = 24, PASS_LIMIT = 60 };

#define EFFORT 1e7      /* candidates weighed, for one number of trees */
#define DEPTH_COST 0.05 /* against 1 for a link over its share: shallow trees fill sooner */
#define HOP_COST 0.06
#define HISTORY_STEP 0.1

/* One host sending to another. Its route is hops[first_hop] up to the next candidate's. */
typedef struct {
    int from, to, first_hop;
} Candidate;

typedef struct {
    const Collective *collective;
    const HostGroups *groups;
    VECTOR(Candidate) candidates; /* by sender, and one more to end the last route */
    IntVector hops;
    int *first_candidate;   /* by group */
    int *chosen;            /* [tree][group]: the candidate that feeds it, or -1 */
    int *load, *depth;      /* trees on each direction; by group */
    double *history, share; /* share: the trees that a link of capacity 1 may carry */
    Heap heap;
    Pool pool;
} Packer;

static int host_of(const Packer *p, int group) {
    return p->collective->placement[p->groups->leaders[group]];
}

static bool add_candidate(Packer *p, Router *router, int from, int to, Error *error) {
    for (int64_t i = p->first_candidate[from]; i < p->candidates.count; i++)
        if (p->candidates.items[i].to == to)
            return true;
    if (to <= 0 || to == from)
        return true;
    int hops;
    bool ok = router_require_path(router, host_of(p, from), host_of(p, to), &hops, error) &&
              VECTOR_PUSH(&p->candidates, error, (Candidate){from, to, (int)p->hops.count});
    for (int hop = 0; ok && hop < hops; hop++)
        ok = VECTOR_PUSH(&p->hops, error, router->path[hop]);
    return ok;
}

/* A host may send to the next in the chain, which comes first and alone already spans all hosts;
 * to its neighbours; and, if it lacks some, to a few more along the chain in both directions. */
static bool list_candidates(Packer *p, Error *error) {
    const Network *network = p->collective->network;
    const Graph *graph = &network->graph;
    int count = p->groups->count;
    Router router;
    bool ok = router_create(network, &router, error);
    for (int from = 0; ok && from < count; from++) {
        p->first_candidate[from] = (int)p->candidates.count;
        int host = host_of(p, from), degree = graph_degree(graph, host), strangers = 0;
        ok = add_candidate(p, &router, from, (from + 1) % count, error);
        for (int i = 0; ok && i < min_int(degree, NEIGHBOUR_LIMIT); i++) {
            int peer = graph->peer[graph->first[host] + (host + i) % degree];
            int to = peer < network->hosts ? p->groups->group_of[peer] : -1;
            strangers += to < 0;
            ok = add_candidate(p, &router, from, to, error);
        }
        for (int reach = 1; ok && reach <= min_int(2 * strangers, LINK_LIMIT); reach++)
            ok = add_candidate(p, &router, from, wrap(from + reach, count), error) &&
                 add_candidate(p, &router, from, wrap(from - reach, count), error);
    }
    p->first_candidate[count] = (int)p->candidates.count;
    router_free(&router);
    return ok && VECTOR_PUSH(&p->candidates, error, (Candidate){.first_hop = (int)p->hops.count});
}

/* A link that others use leaves us only a share of its rate. */
static double relative_load(const Packer *p, int direction, int extra) {
    const Network *network = p->collective->network;
    return (p->load[direction] + extra) * (1 + network_background(network, direction)) /
           direction_weight(&network->graph, direction);
}

static double cost_of(const Packer *p, int candidate) {
    const Candidate *c = &p->candidates.items[candidate];
    double cost = DEPTH_COST * p->depth[c->from];
    for (int i = c->first_hop; i < c[1].first_hop; i++) {
        int direction = p->hops.items[i];
        cost +=
            HOP_COST + p->history[direction] + fmax(0, relative_load(p, direction, 1) - p->share);
    }
    return cost;
}

static void add_load(Packer *p, int candidate, int change) {
    const Candidate *c = &p->candidates.items[candidate];
    for (int i = c->first_hop; i < c[1].first_hop; i++)
        p->load[p->hops.items[i]] += change;
}

static void offer_candidates(Packer *p, const int *chosen, int group) {
    for (int c = p->first_candidate[group]; c < p->first_candidate[group + 1]; c++)
        if (chosen[p->candidates.items[c].to] < 0)
            heap_set(&p->heap, c, -cost_of(p, c));
}

/* Prim's algorithm. A cost can have risen since it was queued, so it is checked on the way out. */
static void regrow(Packer *p, int *chosen) {
    for (int group = 1; group < p->groups->count; group++) {
        if (chosen[group] >= 0)
            add_load(p, chosen[group], -1);
        chosen[group] = -1;
    }
    offer_candidates(p, chosen, 0);
    while (p->heap.count > 0) {
        int candidate = heap_pop(&p->heap), to = p->candidates.items[candidate].to;
        if (chosen[to] >= 0)
            continue;
        double key = -cost_of(p, candidate);
        if (key < p->heap.key[candidate]) {
            heap_set(&p->heap, candidate, key);
            continue;
        }
        chosen[to] = candidate;
        add_load(p, candidate, 1);
        p->depth[to] = p->depth[p->candidates.items[candidate].from] + 1;
        offer_candidates(p, chosen, to);
    }
}

/* Returns the congestion, and makes the links that are over their share dearer. */
static double review(Packer *p, int trees) {
    double most = 0;
    for (int direction = 0; direction < network_directions(p->collective->network); direction++) {
        most = fmax(most, relative_load(p, direction, 0));
        if (relative_load(p, direction, 0) > p->share + 1e-9)
            p->history[direction] += HISTORY_STEP;
    }
    return most / trees;
}

static void keep(const Packer *p, int trees, Packing *packing) {
    packing->trees = trees;
    for (int i = 0; i < trees * p->groups->count; i++)
        packing->parents[i] = p->chosen[i] < 0 ? -1 : p->candidates.items[p->chosen[i]].from;
}

static void reset(Packer *p) {
    size_t directions = (size_t)network_directions(p->collective->network);
    memset(p->chosen, -1, (size_t)(TREE_LIMIT * p->groups->count) * sizeof *p->chosen);
    memset(p->load, 0, directions * sizeof *p->load);
    memset(p->history, 0, directions * sizeof *p->history);
}

/* Where k trees will not fit, 2k or 3k thinner ones can still come close. The plain chain is the
 * last resort, and in a tree of switches it is as good as any. */
static void negotiate(Packer *p, double width, Packing *packing) {
    int count = p->groups->count, links = packing->links;
    double least = INFINITY, goal = 1 / fmin(width, links) + 1e-9;
    for (int trees = links; trees <= min_int(3 * links, TREE_LIMIT) && least > goal;
         trees += links) {
        reset(p);
        p->share = trees / fmin(width, links);
        int passes = (int)fmin(PASS_LIMIT, 1 + EFFORT / trees / (double)p->candidates.count);
        for (int pass = 0; pass < passes && least > goal; pass++) {
            for (int tree = 0; tree < trees; tree++)
                regrow(p, p->chosen + tree * count);
            double congestion = review(p, trees);
            if (congestion < least - 1e-9)
                keep(p, trees, packing);
            least = fmin(least, congestion);
        }
        if (passes == 1)
            break;
    }
    reset(p);
    for (int group = 1; group < count; group++)
        add_load(p, p->chosen[group] = p->first_candidate[group - 1], 1);
    if (review(p, 1) < least - 1e-9)
        keep(p, 1, packing);
}

bool packing_find(const Collective *collective, const HostGroups *groups, Packing *packing,
                  Error *error) {
    const Network *network = collective->network;
    int count = groups->count;
    *packing = (Packing){.trees = 1, .links = 1};
    packing->parents = POOL_ARRAY(&packing->pool, int, TREE_LIMIT *count);
    Packer p = {.collective = collective, .groups = groups};
    bool *has_rank = POOL_ARRAY(&p.pool, bool, network->graph.vertices);
    p.first_candidate = POOL_ARRAY(&p.pool, int, count + 1);
    p.chosen = POOL_ARRAY(&p.pool, int, TREE_LIMIT *count);
    p.load = POOL_ARRAY(&p.pool, int, network_directions(network));
    p.history = POOL_ARRAY(&p.pool, double, network_directions(network));
    p.depth = POOL_ARRAY(&p.pool, int, count);
    bool ok = pool_ready(&packing->pool, error) && pool_ready(&p.pool, error);
    for (int group = 0; ok && group < count; group++)
        has_rank[host_of(&p, group)] = true;

    double width = 1;
    ok = ok &&
         max_flow_narrowest_cut(&network->graph, host_of(&p, 0), has_rank, &width, NULL, error) &&
         list_candidates(&p, error);
    if (ok)
        p.heap = heap_create(&p.pool, (int)p.candidates.count);
    ok = ok && pool_ready(&p.pool, error);
    if (ok && count > 1) {
        packing->links = (int)fmax(1, fmin(ceil(width - 1e-9), LINK_LIMIT));
        negotiate(&p, width, packing);
    }
    free(p.candidates.items);
    free(p.hops.items);
    pool_free(&p.pool);
    return ok;
}

void packing_free(Packing *packing) {
    pool_free(&packing->pool);
}
