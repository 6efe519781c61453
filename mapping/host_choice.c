#include "mapping/host_choice.h"

#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "mapping/growth.h"
#include "topo/tiers.h"

enum { HALVINGS = 40, CENTRES = 64 };

typedef struct {
    const Network *network;
    int ranks, per_host, needed;
    double *cut_guess; /* by ranks */
    Tiers tiers;
    struct {
        int *parent, *room; /* by group */
        double *capacity;
    } tier[TIER_LIMIT];
    int *order, *distance;
    double *key;
    Pool pool;
} Chooser;

static bool describe_tiers(Chooser *c, Error *error) {
    int hosts = c->network->hosts, *none = POOL_ARRAY(&c->pool, int, hosts);
    int64_t *unused = POOL_ARRAY(&c->pool, int64_t, hosts);
    for (int t = 0; t < c->tiers.count; t++) {
        c->tier[t].parent = POOL_ARRAY(&c->pool, int, hosts);
        c->tier[t].room = POOL_ARRAY(&c->pool, int, hosts);
        c->tier[t].capacity = POOL_ARRAY(&c->pool, double, hosts);
        if (!pool_ready(&c->pool, error))
            return false;
        grouping_measure(c->network, c->tiers.tier[t], none, unused, c->tier[t].capacity);
        for (int host = 0; t + 1 < c->tiers.count && host < hosts; host++)
            c->tier[t].parent[c->tiers.tier[t].group[host]] = c->tiers.tier[t + 1].group[host];
    }
    return true;
}

/* Sets how many hosts each group can give without passing this load, and returns the total. */
static int find_room(Chooser *c, double load) {
    int total = 0;
    for (int t = 0; t < c->tiers.count; t++)
        for (int group = 0; group < c->tiers.tier[t].count; group++)
            c->tier[t].room[group] = t == 0 && c->network->allocated[group];
    for (int t = 0; t < c->tiers.count; t++) {
        for (int group = 0; group < c->tiers.tier[t].count; group++) {
            int *room = &c->tier[t].room[group];
            *room = min_int(*room, c->needed);
            while (*room > 0 && isfinite(load) &&
                   c->cut_guess[min_int64(c->ranks, (int64_t)*room * c->per_host)] >
                       load * c->tier[t].capacity[group])
                --*room;
            *(t + 1 < c->tiers.count ? &c->tier[t + 1].room[c->tier[t].parent[group]] : &total) +=
                *room;
        }
    }
    return total;
}

static double least_load(Chooser *c) {
    double low = 0, high = 1;
    while (find_room(c, high) < c->needed)
        high *= 2;
    for (int i = 0; i < HALVINGS; i++)
        *(find_room(c, (low + high) / 2) >= c->needed ? &high : &low) = (low + high) / 2;
    return high;
}

/* From the top down, the groups with the most room give first. `room` becomes what each gives. */
static bool choose_by_tiers(Chooser *c, HostProposal proposal, bool *chosen, Error *error) {
    if (!describe_tiers(c, error))
        return false;
    find_room(c, proposal == HOSTS_FITTED ? least_load(c) : INFINITY);
    int wanted = c->needed, *owed = &wanted;
    for (int t = c->tiers.count - 1; t >= 0; owed = c->tier[t--].room) {
        int groups = c->tiers.tier[t].count, *room = c->tier[t].room;
        for (int group = 0; group < groups; group++)
            c->key[group] = -room[group];
        if (!sort_by_key(c->key, groups, c->order, error))
            return false;
        for (int i = 0; i < groups; i++) {
            int group = c->order[i], *left = &owed[c->tier[t].parent[group]];
            *left -= room[group] = min_int(room[group], *left);
        }
    }
    for (int host = 0; host < c->network->hosts; host++)
        chosen[host] = c->tier[0].room[host] > 0;
    return true;
}

/* The side of the least box from `corner` upwards that holds the host. */
static double box_side(const Grid *grid, int corner, int host) {
    int most = 0;
    for (int d = 0; d < grid->dimensions; corner /= grid->side[d], host /= grid->side[d++])
        most = max_int(most, wrap(host - corner, grid->side[d]));
    return most;
}

static bool choose_nearest(Chooser *c, HostProposal proposal, bool *chosen, Error *error) {
    const Network *network = c->network;
    bool in_box = proposal == HOSTS_FITTED && network->layout.kind != GRID_NONE;
    int step = max_int(1, network_allocated_hosts(network) / CENTRES);
    double least = INFINITY;
    for (int centre = 0, seen = 0; centre < network->hosts; centre++) {
        if (!network->allocated[centre] || seen++ % step != 0)
            continue;
        memset(c->distance, -1, (size_t)network->graph.vertices * sizeof *c->distance);
        graph_search(&network->graph, centre, network_first_relay(network), c->distance, c->order);
        for (int host = 0; host < network->hosts; host++)
            c->key[host] = !network->allocated[host] ? INFINITY
                           : c->distance[host] < 0   ? network->graph.vertices
                           : in_box                  ? box_side(&network->layout, centre, host)
                                                     : c->distance[host];
        if (!sort_by_key(c->key, network->hosts, c->order, error))
            return false;
        double total = 0;
        for (int i = 0; i < c->needed; i++)
            total += c->key[c->order[i]];
        for (int i = 0; total < least && i < network->hosts; i++)
            chosen[c->order[i]] = i < c->needed;
        least = fmin(least, total);
    }
    return true;
}

bool hosts_propose(HostProposal proposal, const Pattern *pattern, const Network *network,
                   int per_host, bool *chosen, Error *error) {
    Chooser c = {network, pattern->ranks, per_host,
                 .needed = (int)divide_up(pattern->ranks, per_host)};
    if (proposal == HOSTS_IN_ORDER) {
        for (int host = 0, taken = 0; host < network->hosts; host++)
            taken += chosen[host] = network->allocated[host] && taken < c.needed;
        return true;
    }
    Graph graph = {0};
    c.cut_guess = POOL_ARRAY(&c.pool, double, pattern->ranks + 1);
    c.order = POOL_ARRAY(&c.pool, int, network->graph.vertices);
    c.distance = POOL_ARRAY(&c.pool, int, network->graph.vertices);
    c.key = POOL_ARRAY(&c.pool, double, network->hosts);
    bool ok = pool_ready(&c.pool, error);
    if (network->switches > 0)
        ok = ok && pattern_graph(pattern, &graph, error) &&
             cuts_by_growth(&graph, c.cut_guess, error) && tiers_find(network, &c.tiers, error) &&
             choose_by_tiers(&c, proposal, chosen, error);
    else
        ok = ok && choose_nearest(&c, proposal, chosen, error);
    graph_free(&graph);
    tiers_free(&c.tiers);
    pool_free(&c.pool);
    return ok;
}
