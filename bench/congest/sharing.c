#include "bench/congest/sharing.h"

#include <math.h>
#include <string.h>

#include "mapping/load.h"

enum { STEPS = 400 };

typedef struct {
    int direction;
    double share;
} Crossing;

/* All the flows of one side between two hosts. Its crossings go there up to `back`, and return up
 * to `end`. */
typedef struct {
    int64_t first, back, end;
    double flows, bytes, message, capacity;
} Bundle;

typedef struct {
    Router router;
    VECTOR(Bundle) bundles; /* the canary's, and then the congestors' */
    VECTOR(Crossing) crossings;
    double *delay, *load; /* by direction */
} Queues;

static bool add_route(Queues *q, int from, int to, Error *error) {
    Flow flow = router_flow(&q->router, from, to);
    bool ok = flow.links >= 0 || fail_without_route(q->router.network, from, to, error);
    for (int i = 0; ok && i < flow.links; i++)
        ok = VECTOR_PUSH(&q->crossings, error, (Crossing){flow.direction[i], flow.share[i]});
    return ok;
}

static bool add_bundles(Queues *q, const Offer *offer, Error *error) {
    EdgeVector bytes = {0}, flows = {0};
    bool ok = true;
    for (const Edge *e = offer->flows.items; ok && e < offer->flows.items + offer->flows.count; e++)
        ok =
            VECTOR_PUSH(&bytes, error, *e) && VECTOR_PUSH(&flows, error, (Edge){e->from, e->to, 1});
    edges_simplify(&bytes, true, MERGE_SUM);
    edges_simplify(&flows, true, MERGE_SUM);
    for (int64_t i = 0; ok && i < bytes.count; i++) {
        Edge e = bytes.items[i];
        Bundle b = {q->crossings.count, .flows = flows.items[i].weight,
                    .bytes = e.weight / flows.items[i].weight, .message = offer->message,
                    .capacity = INFINITY};
        ok = add_route(q, e.from, e.to, error);
        b.back = q->crossings.count;
        ok = ok && add_route(q, e.to, e.from, error);
        b.end = q->crossings.count;
        for (const Crossing *c = q->crossings.items + b.first;
             ok && c < q->crossings.items + b.back; c++)
            b.capacity = fmin(b.capacity,
                              direction_weight(&q->router.network->graph, c->direction) / c->share);
        ok = ok && VECTOR_PUSH(&q->bundles, error, b);
    }
    free(bytes.items);
    free(flows.items);
    return ok;
}

/* Of each of its flows. */
static double rate_of(const Queues *q, const Bundle *b) {
    double time = b->message / b->capacity;
    for (const Crossing *c = q->crossings.items + b->first; c < q->crossings.items + b->end; c++)
        time += c->share * q->delay[c->direction];
    return b->message / time;
}

static void add_loads(Queues *q, const Bundle *first, const Bundle *end) {
    memset(q->load, 0, (size_t)network_directions(q->router.network) * sizeof *q->load);
    for (const Bundle *b = first; b < end; b++) {
        double rate = b->flows * rate_of(q, b);
        for (const Crossing *c = q->crossings.items + b->first; c < q->crossings.items + b->back;
             c++)
            q->load[c->direction] += c->share * rate;
    }
}

/* The time of the canary's slowest flow, while the first `running` bundles send. The queue of an
 * overfull link grows, and any other shrinks, until they settle. */
static double canary_time(Queues *q, int64_t canaries, int64_t running, double message) {
    const Network *network = q->router.network;
    for (int step = 0; step < STEPS; step++) {
        add_loads(q, q->bundles.items, q->bundles.items + running);
        for (int d = 0; d < network_directions(network); d++) {
            double capacity = direction_weight(&network->graph, d), idle = message / capacity,
                   others = network_background(network, d) * message / (idle + q->delay[d]);
            q->delay[d] =
                fmax(0, (q->delay[d] + idle) * sqrt((q->load[d] + others) / capacity) - idle);
        }
    }
    double time = 0;
    for (const Bundle *b = q->bundles.items; b < q->bundles.items + canaries; b++)
        time = fmax(time, b->bytes / rate_of(q, b));
    return time;
}

/* Before any queue has formed. */
static bool list_shared(Queues *q, int64_t canaries, Sharing *sharing, Error *error) {
    const Network *network = q->router.network;
    int directions = network_directions(network);
    add_loads(q, q->bundles.items, q->bundles.items + canaries);
    double *key = pool_copy(&sharing->pool, q->load, directions, sizeof *key);
    add_loads(q, q->bundles.items + canaries, q->bundles.items + q->bundles.count);
    for (int d = 0; key && d < directions; d++) {
        key[d] = key[d] > 0 ? -q->load[d] / direction_weight(&network->graph, d) : 0;
        sharing->count += key[d] < 0;
    }
    return pool_ready(&sharing->pool, error) &&
           sort_by_key(key, directions, sharing->shared, error);
}

bool sharing_predict(const Network *network, const Offer *canary, const Offer *congestor,
                     Sharing *sharing, Error *error) {
    *sharing = (Sharing){0};
    Pool *pool = &sharing->pool;
    int directions = network_directions(network);
    Queues q = {.delay = POOL_ARRAY(pool, double, directions),
                .load = POOL_ARRAY(pool, double, directions)};
    sharing->shared = POOL_ARRAY(pool, int, directions);
    bool ok = pool_ready(pool, error) && router_create(network, &q.router, error) &&
              add_bundles(&q, canary, error);
    int64_t canaries = q.bundles.count;
    ok = ok && add_bundles(&q, congestor, error) && list_shared(&q, canaries, sharing, error);
    if (ok) {
        sharing->alone = canary_time(&q, canaries, canaries, canary->message);
        sharing->loaded = canary_time(&q, canaries, q.bundles.count, congestor->message);
    }
    router_free(&q.router);
    free(q.bundles.items);
    free(q.crossings.items);
    return ok;
}
