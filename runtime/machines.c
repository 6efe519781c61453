#include "runtime/machines.h"

#include <unistd.h>

#include "runtime/agree.h"
#include "runtime/flavour.h"

/* mpiexec inside a job hands the batch node's SLURMD_NODENAME to every rank, so it is believed
 * only when neither MPICH's nor Open MPI's launcher started this process. */
Label machine_own_name(void) {
    const char *node = getenv("SLURMD_NODENAME");
    if (node && getenv("SLURM_STEP_ID") && !started_by_mpiexec())
        return label_format("%s", node);
    Label name = {"unknown"};
    gethostname(name.text, NAME_LIMIT);
    return name;
}

bool machines_gather(MPI_Comm comm, Machines *machines, Error *error) {
    int rank, ranks;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    int count = rank == 0 ? ranks : 0;
    *machines = (Machines){0};
    Label own = machine_own_name(), *all = POOL_ARRAY(&machines->pool, Label, count);
    machines->of_rank = POOL_ARRAY(&machines->pool, const char *, count);
    bool ok = agree(comm, pool_ready(&machines->pool, error), error);
    if (ok)
        MPI_Gather(&own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, 0, comm);
    for (int i = 0; ok && i < count; i++) {
        machines->of_rank[i] = all[i].text;
        ok = names_add(&machines->names, all[i].text, error) >= 0;
    }
    if (agree(comm, ok, error))
        return true;
    machines_free(machines);
    return false;
}

void machines_free(Machines *machines) {
    names_free(&machines->names);
    pool_free(&machines->pool);
    *machines = (Machines){0};
}
