#include "mapping/load.h"

#include <string.h>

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

void loads_clear(Loads *loads) {
    memset(loads->traffic, 0,
           (size_t)network_directions(loads->router.network) * sizeof *loads->traffic);
    *loads = (Loads){.router = loads->router, .traffic = loads->traffic, .pool = loads->pool};
}

void loads_add_path(Loads *loads, int hops, double amount) {
    for (int hop = 0; hop < hops; hop++)
        loads->traffic[loads->router.path[hop]] += amount;
    loads->last_hops = hops;
    loads->hops += hops;
    loads->hop_traffic += amount * hops;
    loads->dilation = max_int(loads->dilation, hops);
}

bool loads_add(Loads *loads, int from, int to, double amount, Error *error) {
    int hops;
    if (!router_require_path(&loads->router, from, to, &hops, error))
        return false;
    loads_add_path(loads, hops, amount);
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
