#include "mapping/partition/tiered.h"

#include <math.h>
#include <string.h>

typedef struct {
    int count, *host; /* the hosts in use */
    int *taken;       /* by host */
    int *part;        /* by place in that list: its part in the tier last added */
    int *order, *sorted, *first_place;
    double *key, *capacity;
    int64_t *inside;
} Builder;

/* Brings each group's hosts together, where its first one stands. */
static bool gather(Builder *b, Grouping grouping, Error *error) {
    for (int i = b->count - 1; i >= 0; i--)
        b->first_place[grouping.group[b->host[i]]] = i;
    for (int i = 0; i < b->count; i++)
        b->key[i] = b->first_place[grouping.group[b->host[i]]];
    if (!sort_by_key(b->key, b->count, b->order, error))
        return false;
    for (int i = 0; i < b->count; i++)
        b->sorted[i] = b->host[b->order[i]];
    memcpy(b->host, b->sorted, (size_t)b->count * sizeof *b->host);
    return true;
}

static bool add_tier(Builder *b, const Network *network, Grouping grouping, TieredParts *tiered,
                     Error *error) {
    Parts parts = {.size = POOL_ARRAY(&tiered->pool, int, b->count),
                   .capacity = POOL_ARRAY(&tiered->pool, double, b->count),
                   .parent = POOL_ARRAY(&tiered->pool, int, b->count)};
    if (!pool_ready(&tiered->pool, error))
        return false;
    grouping_measure(network, grouping, b->taken, b->inside, b->capacity);
    for (int i = 0, last = -1; i < b->count; i++) {
        int group = grouping.group[b->host[i]];
        if (group != last || b->part[i] != parts.parent[parts.count - 1]) {
            parts.capacity[parts.count] = b->capacity[group] > 0 ? b->capacity[group] : INFINITY;
            parts.parent[parts.count++] = b->part[i];
        }
        last = group;
        parts.size[b->part[i] = parts.count - 1] += b->taken[b->host[i]];
    }
    Parts *above = tiered->count > 0 ? &tiered->tier[tiered->count - 1] : NULL;
    for (int i = 0; above && parts.count == above->count && i < parts.count; i++)
        above->capacity[i] = fmin(above->capacity[i], parts.capacity[i]);
    if (parts.count > (above ? above->count : 1))
        tiered->tier[tiered->count++] = parts;
    return true;
}

bool tiered_parts_create(const Job *job, const int *hosts, TieredParts *tiered, Error *error) {
    const Network *network = job->network;
    *tiered = (TieredParts){0};
    Pool *pool = &tiered->pool;
    Builder b = {.key = POOL_ARRAY(pool, double, network->hosts),
                 .capacity = POOL_ARRAY(pool, double, network->hosts),
                 .inside = POOL_ARRAY(pool, int64_t, network->hosts)};
    int **by_host[] = {&b.host, &b.taken, &b.part, &b.order, &b.sorted, &b.first_place};
    for (int i = 0; i < COUNT_OF(by_host); i++)
        *by_host[i] = POOL_ARRAY(pool, int, network->hosts);
    if (!pool_ready(pool, error))
        return false;
    for (int rank = 0; rank < job->ranks; rank++)
        if (b.taken[hosts[rank]]++ == 0)
            b.host[b.count++] = hosts[rank];
    tiered->host = b.host;

    Tiers tiers;
    bool ok = tiers_find(network, &tiers, error);
    for (int t = 1; ok && t < tiers.count; t++)
        ok = gather(&b, tiers.tier[t], error);
    for (int t = tiers.count - 1; ok && t >= 0; t--)
        ok = add_tier(&b, network, tiers.tier[t], tiered, error);
    tiers_free(&tiers);
    return ok;
}
