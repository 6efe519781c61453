#include "topo/tiers.h"

#include <string.h>

int network_heights(const Network *network, int *height, int *order) {
    const Graph *graph = &network->graph;
    int end = 0;
    for (int node = 0; node < graph->vertices; node++) {
        height[node] = node < network->hosts ? 0 : -1;
        if (node < network->hosts)
            order[end++] = node;
    }
    for (int next = 0; next < end; next++) {
        for (int i = graph->first[order[next]]; i < graph->first[order[next] + 1]; i++) {
            if (height[graph->peer[i]] < 0) {
                height[graph->peer[i]] = height[order[next]] + 1;
                order[end++] = graph->peer[i];
            }
        }
    }
    return end;
}

static Grouping by_own_switch(const Network *network, int *group) {
    const Graph *graph = &network->graph;
    int count = 0;
    for (int host = 0; host < network->hosts; host++) {
        int last = graph_degree(graph, host) > 0 ? graph->peer[graph->first[host + 1] - 1] : host,
            hub = last >= network->hosts ? last : host;
        if (group[hub] < 0)
            group[hub] = count++;
        group[host] = group[hub];
    }
    return (Grouping){count, group};
}

static Grouping up_to_height(const Network *network, const int *height, int highest, int *group,
                             int *stack) {
    const Graph *graph = &network->graph;
    int count = 0;
    for (int host = 0; host < network->hosts; host++) {
        if (group[host] >= 0)
            continue;
        group[stack[0] = host] = count++;
        for (int depth = 1; depth > 0;) {
            int node = stack[--depth];
            for (int i = graph->first[node]; i < graph->first[node + 1]; i++)
                if (group[graph->peer[i]] < 0 && height[graph->peer[i]] <= highest)
                    group[stack[depth++] = graph->peer[i]] = group[node];
        }
    }
    return (Grouping){count, group};
}

bool tiers_find(const Network *network, Tiers *tiers, Error *error) {
    *tiers = (Tiers){.count = 1};
    Pool *pool = &tiers->pool;
    int nodes = network->graph.vertices, *own = pool_ints(pool, nodes, -1),
        *height = POOL_ARRAY(pool, int, nodes), *order = POOL_ARRAY(pool, int, nodes);
    if (!pool_ready(pool, error))
        return false;
    for (int host = 0; host < network->hosts; host++)
        own[host] = host;
    tiers->tier[0] = (Grouping){network->hosts, own};
    int reached = network_heights(network, height, order), top = height[order[reached - 1]];

    for (int level = 0; level < top + (top > 0) && level < TIER_LIMIT - 1; level++) {
        int *group = pool_ints(pool, nodes, -1);
        if (!pool_ready(pool, error))
            return false;
        Grouping next = level == 0 ? by_own_switch(network, group)
                                   : up_to_height(network, height, level, group, order);
        if (next.count > 1 &&
            memcmp(group, tiers->tier[tiers->count - 1].group, (size_t)nodes * sizeof *group) != 0)
            tiers->tier[tiers->count++] = next;
    }
    return true;
}

void tiers_free(Tiers *tiers) {
    pool_free(&tiers->pool);
}

void grouping_measure(const Network *network, Grouping grouping, const int *slots, int64_t *inside,
                      double *capacity) {
    const Graph *graph = &network->graph;
    memset(inside, 0, (size_t)grouping.count * sizeof *inside);
    memset(capacity, 0, (size_t)grouping.count * sizeof *capacity);
    for (int host = 0; host < network->hosts; host++)
        inside[grouping.group[host]] += slots[host];
    for (int d = 0; d < network_directions(network); d++) {
        int group = grouping.group[direction_tail(graph, d)];
        if (group >= 0 && group != grouping.group[direction_head(graph, d)])
            capacity[group] += direction_weight(graph, d);
    }
}
