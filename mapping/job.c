#include "mapping/job.h"

#include <inttypes.h>

#include "base/arithmetic.h"
#include "base/units.h"
#include "topo/route.h"

static bool job_create(const Network *network, int ranks, Job *job, Error *error) {
    *job = (Job){.network = network, .ranks = ranks};
    job->slots = POOL_ARRAY(&job->pool, int, network->hosts);
    job->identity = POOL_ARRAY(&job->pool, int, ranks);
    return pool_ready(&job->pool, error);
}

bool job_fill(const Network *network, int ranks, int per_host, bool keep_spare, Job *job,
              Error *error) {
    *job = (Job){0};
    int hosts = network_allocated_hosts(network);
    int64_t slots = (int64_t)hosts * per_host;
    if (ranks > slots)
        return FAIL_INPUT(
            error,
            "%d ranks do not fit on the %s of %s at %d per host; give --ranks-per-host %" PRId64,
            ranks, count_label(hosts, "host").text, network->name.text, per_host,
            divide_up(ranks, hosts));
    if (ranks == 0 && slots > RANK_LIMIT)
        return FAIL_LIMIT(error, "more than the limit of %d ranks", RANK_LIMIT);
    if (!job_create(network, ranks ? ranks : (int)slots, job, error))
        return false;

    job->slot_count = keep_spare ? slots : job->ranks;
    for (int host = 0, rank = 0; host < network->hosts; host++) {
        if (!network->allocated[host])
            continue;
        job->slots[host] = keep_spare ? per_host : min_int(per_host, job->ranks - rank);
        for (int slot = 0; slot < job->slots[host] && rank < job->ranks; slot++)
            job->identity[rank++] = host;
    }
    return true;
}

bool job_occupy(const Network *network, int ranks, const int *placement, Job *job, Error *error) {
    if (!job_create(network, ranks, job, error))
        return false;
    job->slot_count = ranks;
    for (int rank = 0; rank < ranks; rank++) {
        job->identity[rank] = placement[rank];
        job->slots[placement[rank]]++;
    }
    return true;
}

void job_free(Job *job) {
    pool_free(&job->pool);
    *job = (Job){0};
}

int job_hosts(const Job *job) {
    int count = 0;
    for (int host = 0; host < job->network->hosts; host++)
        count += job->slots[host] > 0;
    return count;
}

/* Hosts that reach one with a single link all reach each other, through its switch. A host with
 * several links proves nothing, because it does not forward between them. */
bool job_check_connected(const Job *job, Error *error) {
    const Network *network = job->network;
    if (network->grid.kind != GRID_NONE)
        return true;
    Router router;
    bool ok = router_create(network, &router, error), proven = false;
    for (int to = 0; ok && !proven && to < network->hosts; to++) {
        if (job->slots[to] == 0)
            continue;
        for (int from = 0, hops; ok && from < network->hosts; from++)
            if (job->slots[from] > 0)
                ok = router_require_path(&router, from, to, &hops, error);
        proven = network->switches == 0 || graph_degree(&network->graph, to) == 1;
    }
    router_free(&router);
    return ok;
}
