#include "mapping/job.h"

#include <inttypes.h>

#include "base/arithmetic.h"
#include "base/units.h"
#include "topo/failure.h"
#include "topo/pack.h"
#include "topo/route.h"

bool job_fill(const Network *network, int ranks, int per_host, bool keep_spare, Job *job,
              Error *error) {
    *job = (Job){0};
    int hosts = network_allocated_hosts(network);
    bool passes_by = keep_spare && ranks <= (int64_t)hosts * per_host;
    for (int host = 0; !passes_by && host < network->hosts; host++)
        hosts += network_was_allocated(network, host) && !network->allocated[host];
    int64_t slots = (int64_t)hosts * per_host;
    if (ranks > slots)
        return FAIL_INPUT(
            error,
            "%d ranks do not fit on the %s of %s at %d per host; give --ranks-per-host %" PRId64,
            ranks, count_label(hosts, "host").text, network->name.text, per_host,
            divide_up(ranks, hosts));
    if (ranks == 0 && slots > RANK_LIMIT)
        return FAIL_LIMIT(error, "more than the limit of %d ranks", RANK_LIMIT);

    Pool pool = {0};
    int count = ranks ? ranks : (int)slots, *placement = POOL_ARRAY(&pool, int, count);
    bool ok = pool_ready(&pool, error);
    for (int host = 0, rank = 0; ok && host < network->hosts; host++)
        if (passes_by ? network->allocated[host] : network_was_allocated(network, host))
            for (int slot = 0; slot < per_host && rank < count; slot++)
                placement[rank++] = host;
    ok = ok && job_occupy(network, count, placement, job, error);
    for (int host = 0; ok && keep_spare && host < network->hosts; host++) {
        job->slot_count += network->allocated[host] * per_host - job->slots[host];
        job->slots[host] = network->allocated[host] * per_host;
    }
    pool_free(&pool);
    return ok;
}

bool job_occupy(const Network *network, int ranks, const int *placement, Job *job, Error *error) {
    *job = (Job){.network = network, .launched = ranks};
    job->slots = POOL_ARRAY(&job->pool, int, network->hosts);
    job->identity = POOL_ARRAY(&job->pool, int, ranks);
    job->launched_as = POOL_ARRAY(&job->pool, int, ranks);
    job->launched_on = pool_copy(&job->pool, placement, ranks, sizeof *placement);
    if (!pool_ready(&job->pool, error))
        return false;
    for (int launched = 0; launched < ranks; launched++) {
        if (network_has_failed(network, placement[launched]))
            continue;
        job->launched_as[job->ranks] = launched;
        job->identity[job->ranks++] = placement[launched];
        job->slots[placement[launched]]++;
    }
    job->slot_count = job->ranks;
    return job->ranks > 0 || FAIL_INPUT(error, "every rank is on a failed host");
}

int job_rank_of(const Job *job, int launched) {
    int rank = min_int(launched, job->ranks - 1);
    while (rank >= 0 && job->launched_as[rank] > launched)
        rank--;
    return rank >= 0 && job->launched_as[rank] == launched ? rank : -1;
}

bool job_pack(const Job *job, CharVector *bytes, Error *error) {
    return chars_append(bytes, &job->launched, sizeof(int), error) &&
           chars_append(bytes, job->launched_on, job->launched * (int64_t)sizeof(int), error) &&
           network_pack(job->network, bytes, error);
}

bool job_unpack(const char *bytes, Network *network, Job *job, Error *error) {
    const int *numbers = (const void *)bytes;
    return network_unpack((const char *)(numbers + 1 + numbers[0]), network, error) &&
           job_occupy(network, numbers[0], numbers + 1, job, error);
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

static bool check_whole(const Job *job, Error *error) {
    CharVector apart = {0};
    bool ok = network_list_cut_off(job->network, job->slots, &apart, error) &&
              (apart.count == 0 ||
               FAIL_INPUT(error, "--fail splits %s: the others cannot reach %s; fail those too",
                          job->network->name.text, apart.items));
    free(apart.items);
    return ok;
}

/* Hosts that reach one with a single link all reach each other, through its switch. A host with
 * several links proves nothing, because it does not forward between them. */
bool job_check_connected(const Job *job, Error *error) {
    const Network *network = job->network;
    if (network->grid.kind != GRID_NONE)
        return true;
    if (network->health && !check_whole(job, error))
        return false;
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
