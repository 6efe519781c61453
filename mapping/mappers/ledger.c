#include "mapping/mappers/ledger.h"

#include <math.h>

#define BASE_STRAIN 0.1
#define THRESHOLD_SHARE 0.05 /* of the record, or one arc if that is more: where strain sets in */

Ledger ledger_create(Pool *pool, const Network *network) {
    int directions = network_directions(network);
    Ledger ledger = {.network = network,
                     .load = POOL_ARRAY(pool, double, directions),
                     .change = POOL_ARRAY(pool, double, directions),
                     .per_capacity = POOL_ARRAY(pool, double, directions),
                     .touched = POOL_ARRAY(pool, int, directions),
                     .is_touched = POOL_ARRAY(pool, bool, directions),
                     .record = INFINITY,
                     .threshold = INFINITY,
                     .heap = heap_create(pool, network->graph.vertices),
                     .arrival = POOL_ARRAY(pool, int, network->graph.vertices)};
    for (int d = 0; !pool->failed && d < directions; d++)
        ledger.per_capacity[d] = 1 / direction_weight(&network->graph, d);
    return ledger;
}

static void touch(Ledger *ledger, int direction, double amount) {
    ledger->change[direction] += amount;
    if (!ledger->is_touched[direction])
        ledger->touched[ledger->touched_count++] = direction;
    ledger->is_touched[direction] = true;
}

void ledger_add(Ledger *ledger, const int *path, int hops, double forth, double back) {
    for (int hop = 0; hop < hops; hop++)
        touch(ledger, path[hop], forth);
    for (int hop = 0; back != 0 && hop < hops; hop++)
        touch(ledger, path[hop] ^ 1, back);
    ledger->steps += 3 + hops;
}

static double strain(const Ledger *ledger, int direction, double traffic) {
    double load = traffic * ledger->per_capacity[direction], excess = load - ledger->threshold;
    return BASE_STRAIN * load * (1 + load / ledger->record) +
           (excess > 0 ? excess * (1 + excess) / 2 : 0);
}

double ledger_strain_change(const Ledger *ledger) {
    double total = 0;
    for (int i = 0; i < ledger->touched_count; i++) {
        int d = ledger->touched[i];
        if (ledger->change[d] != 0)
            total += strain(ledger, d, ledger->load[d] + ledger->change[d]) -
                     strain(ledger, d, ledger->load[d]);
    }
    return total;
}

static bool is_at_record(const Ledger *ledger, int direction) {
    return ledger->load[direction] * ledger->per_capacity[direction] >= ledger->record * (1 - 1e-6);
}

void ledger_settle(Ledger *ledger, bool keep) {
    while (ledger->touched_count > 0) {
        int d = ledger->touched[--ledger->touched_count];
        if (keep) {
            ledger->at_record -= is_at_record(ledger, d);
            ledger->load[d] += ledger->change[d];
            ledger->at_record += is_at_record(ledger, d);
        }
        ledger->change[d] = 0;
        ledger->is_touched[d] = false;
    }
}

double ledger_congestion(const Ledger *ledger) {
    return congestion(ledger->network, ledger->load, NULL);
}

void ledger_set_record(Ledger *ledger, double record) {
    ledger->record = fmax(record, 1e-9);
    ledger->threshold = fmax(record / 2, record - fmax(1, THRESHOLD_SHARE * record));
    ledger->at_record = 0;
    for (int d = 0; d < network_directions(ledger->network); d++)
        ledger->at_record += is_at_record(ledger, d);
    ledger->steps += 2 * network_directions(ledger->network);
}

static double added_strain(const Ledger *ledger, int direction, double amount) {
    double now = fmax(0, ledger->load[direction] + ledger->change[direction]);
    return strain(ledger, direction, now + amount) - strain(ledger, direction, now);
}

int ledger_cheapest_path(Ledger *ledger, int from, int to, double forth, double back, int *path) {
    const Graph *graph = &ledger->network->graph;
    Heap *heap = &ledger->heap;
    for (int node = 0; node < graph->vertices; node++)
        heap->key[node] = -INFINITY;
    ledger->steps += graph->vertices / 4.0;
    heap_set(heap, to, 0);
    for (int node; heap->count > 0 && (node = heap_pop(heap)) != from;) {
        if (node != to && node < network_first_relay(ledger->network))
            continue;
        ledger->steps += 3 * graph_degree(graph, node);
        for (int i = graph->first[node]; i < graph->first[node + 1]; i++) {
            int onward = graph->direction[i] ^ 1;
            if (heap->key[graph->peer[i]] >= heap->key[node])
                continue;
            double key = heap->key[node] - added_strain(ledger, onward, forth) -
                         added_strain(ledger, onward ^ 1, back);
            if (key > heap->key[graph->peer[i]]) {
                heap_set(heap, graph->peer[i], key);
                ledger->arrival[graph->peer[i]] = onward;
            }
        }
    }
    heap_clear(heap);
    int hops = 0;
    for (int node = from; node != to; node = direction_head(graph, path[hops++]))
        path[hops] = ledger->arrival[node];
    return hops;
}
