#include "mapping/load.h"

#include "base/arithmetic.h"

bool loads_create(const Network *network, Loads *loads, Error *error) {
    *loads = (Loads){0};
    loads->traffic = POOL_ARRAY(&loads->pool, double, network_directions(network));
    bool ok = pool_ready(&loads->pool, error) && router_create(network, &loads->router, error);
    if (!ok)
        loads_free(loads);
    return ok;
}

void loads_free(Loads *loads) {
    router_free(&loads->router);
    pool_free(&loads->pool);
    *loads = (Loads){0};
}

bool loads_add(Loads *loads, int from, int to, double amount, Error *error) {
    int hops;
    if (!router_require_path(&loads->router, from, to, &hops, error))
        return false;
    for (int hop = 0; hop < hops; hop++)
        loads->traffic[loads->router.path[hop]] += amount;
    loads->last_hops = hops;
    loads->hop_traffic += amount * hops;
    loads->dilation = max_int(loads->dilation, hops);
    return true;
}

bool loads_add_pattern(Loads *loads, const Pattern *pattern, const int *placement, Error *error) {
    for (int64_t i = 0; i < pattern->arcs.count; i++) {
        const Edge *arc = &pattern->arcs.items[i];
        if (!loads_add(loads, placement[arc->from], placement[arc->to], arc->weight, error))
            return false;
    }
    return true;
}

double congestion(const Network *network, const double *traffic, int *busiest) {
    double most = 0;
    if (busiest)
        *busiest = -1;
    for (int direction = 0; direction < network_directions(network); direction++) {
        double load = traffic[direction] / direction_weight(&network->graph, direction);
        if (load > most) {
            most = load;
            if (busiest)
                *busiest = direction;
        }
    }
    return most;
}
