#include "bench/congest/sharing.h"

#include <math.h>
#include <string.h>

#include "mapping/load.h"

/* Links this near to the tightest fill in the same step, which bounds the number of steps. */
#define NEARLY 1.02

typedef struct {
    Loads rising; /* the flows whose rate is still open */
    double *spare, *level;
    const EdgeVector *lists[2];
    double *rate; /* the canary's flows, and then the congestors'; 0 while open */
} Filling;

static const Edge *flow_at(const Filling *f, int64_t index) {
    int64_t first = f->lists[0]->count;
    return index < first ? &f->lists[0]->items[index] : &f->lists[1]->items[index - first];
}

/* Gives its rate to each open flow that crosses one of the tightest links. False if none is open.
 */
static bool fill_step(Filling *f, int64_t count) {
    Router *router = &f->rising.router;
    double least = INFINITY;
    for (int d = 0; d < network_directions(router->network); d++)
        least = fmin(least, f->level[d] = f->rising.traffic[d] > 1e-9
                                              ? f->spare[d] / f->rising.traffic[d]
                                              : INFINITY);
    for (int64_t i = 0; i < count && isfinite(least); i++) {
        if (f->rate[i] > 0)
            continue;
        Flow flow = router_flow(router, flow_at(f, i)->from, flow_at(f, i)->to);
        double rate = INFINITY;
        for (int link = 0; link < flow.links; link++)
            rate = fmin(rate, f->level[flow.direction[link]]);
        if (rate > NEARLY * least)
            continue;
        f->rate[i] = fmax(rate, 1e-12);
        loads_add_flow(&f->rising, flow, -1);
        for (int link = 0; link < flow.links; link++)
            f->spare[flow.direction[link]] =
                fmax(0, f->spare[flow.direction[link]] - rate * flow.share[link]);
    }
    return isfinite(least);
}

/* The time of the canary's slowest flow, with the first `count` flows running. */
static double canary_time(Filling *f, int64_t count) {
    const Network *network = f->rising.router.network;
    loads_restart(&f->rising, 1);
    for (int d = 0; d < network_directions(network); d++)
        f->spare[d] = direction_weight(&network->graph, d);
    for (int64_t i = 0; i < count; i++) {
        f->rate[i] = 0;
        loads_add_flow(&f->rising,
                       router_flow(&f->rising.router, flow_at(f, i)->from, flow_at(f, i)->to), 1);
    }
    /* A background's flows have no known ends, so they take their share and leave the rest. */
    for (int d = 0; network->background && d < network_directions(network); d++) {
        f->spare[d] *= 1 - network->background[d] / fmax(f->rising.traffic[d], 1e-12);
        f->rising.traffic[d] -= network->background[d];
    }
    while (fill_step(f, count))
        continue;
    double time = 0;
    for (int64_t i = 0; i < f->lists[0]->count; i++)
        time = f->rate[i] > 0 ? fmax(time, f->lists[0]->items[i].weight / f->rate[i]) : time;
    return time;
}

static bool list_shared(Filling *f, Sharing *sharing, Error *error) {
    const Network *network = f->rising.router.network;
    int directions = network_directions(network);
    double *used[2] = {f->spare, f->level};
    for (int side = 0; side < 2; side++) {
        loads_restart(&f->rising, 0);
        for (const Edge *e = f->lists[side]->items;
             e < f->lists[side]->items + f->lists[side]->count; e++)
            loads_add_flow(&f->rising, router_flow(&f->rising.router, e->from, e->to), 1);
        memcpy(used[side], f->rising.traffic, (size_t)directions * sizeof(double));
    }
    for (int d = 0; d < directions; d++) {
        sharing->count += used[0][d] > 0 && used[1][d] > 0;
        used[1][d] = used[0][d] > 0 ? -used[1][d] / direction_weight(&network->graph, d) : 0;
    }
    return sort_by_key(used[1], directions, sharing->shared, error);
}

bool sharing_predict(const Network *network, const EdgeVector *canary, const EdgeVector *congestor,
                     Sharing *sharing, Error *error) {
    *sharing = (Sharing){0};
    Pool *pool = &sharing->pool;
    int directions = network_directions(network);
    Filling f = {.spare = POOL_ARRAY(pool, double, directions),
                 .level = POOL_ARRAY(pool, double, directions),
                 .lists = {canary, congestor},
                 .rate = POOL_ARRAY(pool, double, canary->count + congestor->count)};
    sharing->shared = POOL_ARRAY(pool, int, directions);
    bool ok = pool_ready(pool, error) && loads_create(network, &f.rising, error) &&
              list_shared(&f, sharing, error);
    double alone = ok ? canary_time(&f, canary->count) : 0;
    sharing->impact =
        alone > 0 ? fmax(1, canary_time(&f, canary->count + congestor->count) / alone) : 1;
    loads_free(&f.rising);
    return ok;
}
