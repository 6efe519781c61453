#include "bench/measure/locate.h"

#include <math.h>
#include <string.h>

#include "bench/cluster/emulated.h"
#include "bench/cluster/simulator.h"
#include "bench/networks.h"
#include "mapping/placement_file.h"
#include "runtime/agree.h"

#include "topo/pack.h"
#include "topo/route.h"

/* Nearest hosts are sought from this many ranks, which covers every kind of neighbourhood on any
 * regular machine. */
enum { PAIR_SEARCH_LIMIT = 512 };

static bool load_network(const Options *options, const Machines *machines, Session *session,
                         Error *error) {
    if (emulated_is_active()) {
        session->source = SOURCE_EMULATED;
        return emulated_network(&session->network, error);
    }
    if (simulated_job()) {
        session->source = SOURCE_SIMULATED;
        return network_copy(simulated_job()->network, &session->network, error);
    }
    NetworkOptions given;
    if (!options->value[FLAG_NETWORK])
        return read_network_options(options, &given, error) &&
               network_assume(&machines->names, &given, &session->network, error);
    if (!open_network(options, options->value[FLAG_NETWORK], &session->network, error))
        return false;
    if (session->network.host_names.count == 0)
        session->source = SOURCE_HYPOTHETICAL;
    return true;
}

static bool read_host_map(const char *path, const Machines *machines, const Session *session,
                          int *hosts, Error *error) {
    Text text;
    bool ok =
        text_read(path, &text, error) &&
        placement_parse(&text, &session->network, session->ranks, machines->of_rank, hosts, error);
    text_free(&text);
    return ok;
}

static bool find_by_name(const Machines *machines, const Session *session, int *hosts,
                         Error *error) {
    for (int rank = 0; rank < session->ranks; rank++) {
        if (!network_require_host(&session->network, machines->of_rank[rank], &hosts[rank],
                                  error)) {
            Error inner = *error;
            return FAIL_INPUT(error, "rank %d: %s; if the names differ, give --host-map", rank,
                              inner.message);
        }
    }
    return true;
}

static bool place_ranks(const Options *options, const Machines *machines, Session *session,
                        Error *error) {
    const Network *network = &session->network;
    const char *host_map = options->value[FLAG_HOST_MAP];
    if (simulated_job())
        return job_occupy(network, session->ranks, simulated_job()->identity, &session->job, error);
    if (session->source == SOURCE_HYPOTHETICAL && !host_map)
        return open_job(options, network, session->ranks, false, &session->job, error);
    if (options->value[FLAG_RANKS_PER_HOST])
        return FAIL_INPUT(error, "--ranks-per-host is for a family; here each rank is on the host "
                                 "where it was launched");

    Pool pool = {0};
    int *hosts = POOL_ARRAY(&pool, int, session->ranks);
    bool ok = pool_ready(&pool, error) &&
              (host_map ? read_host_map(host_map, machines, session, hosts, error)
                        : find_by_name(machines, session, hosts, error));
    for (int rank = 0; ok && rank < session->ranks; rank++)
        if (!network->allocated[hosts[rank]])
            ok = FAIL_INPUT(error, "rank %d is on host '%s', which --nodes leaves out", rank,
                            network_node_name(network, hosts[rank]).text);
    ok = ok && job_occupy(network, session->ranks, hosts, &session->job, error) &&
         job_check_connected(&session->job, error);
    pool_free(&pool);
    return ok;
}

/* A host map can put ranks on more hosts than there are machines, and then nothing crosses the
 * links that the network shows. */
static void check_pretence(const Machines *machines, Session *session) {
    if (session->source == SOURCE_HARDWARE && job_hosts(&session->job) > machines->names.count)
        session->source = SOURCE_HYPOTHETICAL;
}

static double route_capacity(const Router *router, int hops) {
    double capacity = INFINITY;
    for (int hop = 0; hop < hops; hop++)
        capacity = fmin(capacity, direction_weight(&router->network->graph, router->path[hop]));
    return capacity;
}

/* The pair on different machines with the fewest links, and of those a route of capacity 1 if there
 * is one, because congestion is in units of such a link. */
static bool find_nearest_pair(const Machines *machines, Session *session, Error *error) {
    const int *host = session->job.identity;
    Router router;
    if (!router_create(&session->network, &router, error))
        return false;
    double least = INFINITY;
    for (int to = 1, tried = 0; to < session->ranks && tried < PAIR_SEARCH_LIMIT; to++) {
        if (host[to] == host[to - 1])
            continue;
        tried++;
        for (int from = 0; from < to; from++) {
            if (host[from] == host[to] || (from > 0 && host[from] == host[from - 1]) ||
                (session->source != SOURCE_SIMULATED &&
                 strcmp(machines->of_rank[from], machines->of_rank[to]) == 0))
                continue;
            int hops = router_path(&router, host[from], host[to]);
            double capacity = route_capacity(&router, hops),
                   cost = hops + (capacity == 1 ? 0 : 0.5);
            if (hops > 0 && cost < least) {
                least = cost;
                session->near_from = from;
                session->near_to = to;
                session->near_capacity = capacity;
            }
        }
    }
    router_free(&router);
    return true;
}

/* Gives the other ranks what rank 0 has found. */
static bool share(Session *session, Error *error) {
    MPI_Comm comm = session->comm;
    bool first = session->rank == 0;
    CharVector bytes = {0};
    int64_t hosts_length = session->ranks * (int64_t)sizeof(int);
    bool ok =
        agree(comm,
              !first || (chars_append(&bytes, session->job.identity, hosts_length, error) &&
                         network_pack(&session->network, &bytes, error)),
              error) &&
        share_bytes(comm, &bytes, error) &&
        agree(comm,
              first || (network_unpack(bytes.items + hosts_length, &session->network, error) &&
                        job_occupy(&session->network, session->ranks, (void *)bytes.items,
                                   &session->job, error)),
              error);
    free(bytes.items);
    int facts[] = {(int)session->source, session->near_from, session->near_to};
    MPI_Bcast(facts, COUNT_OF(facts), MPI_INT, 0, comm);
    session->source = (Source)facts[0];
    session->near_from = facts[1];
    session->near_to = facts[2];
    return ok;
}

bool locate_ranks(const Options *options, Session *session, Error *error) {
    const Machines *machines = &session->machines;
    if (!machines_gather(session->comm, &session->machines, error))
        return false;
    session->near_from = session->near_to = -1;
    bool ok = session->rank > 0 || (load_network(options, machines, session, error) &&
                                    place_ranks(options, machines, session, error) &&
                                    find_nearest_pair(machines, session, error));
    if (ok && session->rank == 0)
        check_pretence(machines, session);
    return agree(session->comm, ok, error) && share(session, error);
}
