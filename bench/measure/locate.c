#include "bench/measure/locate.h"

#include <string.h>

#include "bench/cluster/slurm.h"
#include "mapping/placement_file.h"
#include "runtime/agree.h"
#include "topo/loading.h"

/* Under mpiexec a rank goes by its host name, which need not be Slurm's name for the node. */
static bool fit_slurms_network(const NetworkOptions *declared, const Machines *machines,
                               Network *network, Error *error) {
    Error why;

    if (locate_check_machines(machines, network, &why))
        return true;
    network_free(network);
    return slurm_assume(&machines->names, declared, &why, network, error);
}

static bool load_network(NetworkRequest request, const char *host_map, Session *session,
                         Error *error) {
    const Machines *machines = &session->machines;
    if (!request.source &&
        (request.failed || request.declared.topology || request.routes != ROUTES_FIXED))
        return flag_demand(&NETWORK_FLAG, "topology.conf", error);
    if (!request.source)
        return network_assume(&machines->names, &request.declared, &session->network, error);
    if (!open_network(request, request.source, &session->network, error))
        return false;
    if (session->network.host_names.count == 0)
        session->platform = &PLATFORMS[PLATFORM_HYPOTHETICAL];
    bool names_hosts = host_map || request.declared.nodes || request.failed;
    if (strcmp(request.source, SLURM_NETWORK) == 0 && slurm_job_nodes() && !names_hosts)
        return fit_slurms_network(&request.declared, machines, &session->network, error);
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
    if (locate_by_name(machines, &session->network, session->ranks, hosts, error))
        return true;
    Error inner = *error;
    return FAIL_INPUT(error, "%s; if the names differ, give --host-map", inner.message);
}

static bool place_ranks(NetworkRequest request, const char *host_map, Session *session,
                        Error *error) {
    const Network *network = &session->network;
    const Machines *machines = &session->machines;
    if (network->host_names.count == 0 && !host_map)
        return open_job(request, network, session->ranks, false, &session->job, error);
    if (request.ranks_per_host > 0)
        return FAIL_INPUT(error, "--ranks-per-host is for a family; here each rank is on the host "
                                 "where it was launched");

    Pool pool = {0};
    int *hosts = POOL_ARRAY(&pool, int, session->ranks);
    bool ok = pool_ready(&pool, error) &&
              (host_map ? read_host_map(host_map, machines, session, hosts, error)
                        : find_by_name(machines, session, hosts, error));
    for (int rank = 0; ok && rank < session->ranks; rank++)
        if (!network_was_allocated(network, hosts[rank]))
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
    if (job_hosts(&session->job) > machines->names.count)
        session->platform = &PLATFORMS[PLATFORM_HYPOTHETICAL];
}

bool locate_job(NetworkRequest request, const char *host_map, Session *session, Error *error) {
    const Machines *machines = &session->machines;
    if (session->platform->load_job)
        return session->platform->load_job(&session->network, &session->job, error);
    if (!load_network(request, host_map, session, error) ||
        !place_ranks(request, host_map, session, error))
        return false;
    check_pretence(machines, session);
    return !request.failed || session->job.ranks > 1 ||
           FAIL_INPUT(error, "--fail leaves fewer than 2 ranks");
}

static void share_platform(Session *session) {
    int kind = (int)(session->platform - PLATFORMS);
    MPI_Bcast(&kind, 1, MPI_INT, 0, session->comm);
    session->platform = &PLATFORMS[kind];
}

/* False, with an error of no kind, on the ranks that sit out. */
static bool close_up(Session *session, Error *error) {
    int rank = job_rank_of(&session->job, session->rank);
    MPI_Comm_split(MPI_COMM_WORLD, rank < 0 ? MPI_UNDEFINED : 0, rank, &session->comm);
    session->rank = rank;
    session->ranks = session->job.ranks;
    machines_free(&session->machines);
    *error = (Error){0};
    return rank >= 0 && machines_gather(session->comm, &session->machines, error);
}

bool locate_ranks(NetworkRequest request, const char *host_map, Session *session, Error *error) {
    if (!machines_gather(session->comm, &session->machines, error))
        return false;
    bool ok = session->rank > 0 || locate_job(request, host_map, session, error);
    if (!agree(session->comm, ok, error))
        return false;
    share_platform(session);
    if (!locate_share_job(session->comm, &session->network, &session->job, error))
        return false;
    if (session->job.ranks < session->ranks && !close_up(session, error))
        return false;
    const Machines *machines = session->platform->has_processors ? &session->machines : NULL;
    return locate_nearest_pair(session->comm, &session->job, machines, &session->near, error);
}
