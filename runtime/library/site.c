#include "runtime/library/site.h"

#include "base/arithmetic.h"
#include "runtime/agree.h"
#include "runtime/machines.h"

static bool find_job(const char *source, const Machines *machines, int ranks, Network *network,
                     Job *job, Error *error) {
    if (!(source ? network_load(source, NULL, network, error)
                 : network_assume(&machines->names, NULL, network, error)))
        return false;
    int *hosts = POOL_ARRAY(&network->pool, int, ranks);
    if (!hosts)
        return FAIL_RUN(error, "out of memory");
    bool by_name = true;
    for (int rank = 0; by_name && rank < ranks; rank++)
        by_name = network_require_host(network, machines->of_rank[rank], &hosts[rank], error);
    if (!by_name && network->host_names.count > 0)
        return false;
    return (by_name
                ? job_occupy(network, ranks, hosts, job, error)
                : job_fill(network, ranks, (int)divide_up(ranks, network_allocated_hosts(network)),
                           false, job, error)) &&
           job_check_connected(job, error);
}

bool site_load(MPI_Comm comm, const char *source, Site *site, Error *error) {
    int rank, ranks;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    *site = (Site){0};
    Machines machines;
    Job job = {0};
    CharVector bytes = {0};
    if (!machines_gather(comm, &machines, error))
        return false;
    bool ok = agree(comm,
                    rank > 0 || (find_job(source, &machines, ranks, &site->network, &job, error) &&
                                 job_pack(&job, &bytes, error)),
                    error) &&
              share_bytes(comm, &bytes, error) &&
              agree(comm, rank == 0 || job_unpack(bytes.items, &site->network, &job, error), error);
    if (ok)
        site->host = job.identity[rank];
    free(bytes.items);
    job_free(&job);
    machines_free(&machines);
    return ok;
}

bool site_job(const Site *site, MPI_Comm comm, Job *job, Error *error) {
    int ranks;
    MPI_Comm_size(comm, &ranks);
    *job = (Job){0};
    Pool pool = {0};
    int *hosts = POOL_ARRAY(&pool, int, ranks);
    bool ok = agree(comm, pool_ready(&pool, error), error);
    if (ok)
        gather_ints(site->host, hosts, comm);
    for (int rank = 0; ok && rank < ranks; rank++)
        ok = hosts[rank] < site->network.hosts ||
             FAIL_INPUT(error, "rank %d has loaded another network", rank);
    ok = agree(comm, ok && job_occupy(&site->network, ranks, hosts, job, error), error);
    pool_free(&pool);
    return ok;
}
