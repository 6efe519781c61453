/* MPI_Bcast by the tuning file. Every choice rests on the communicator, the root and the number of
 * bytes, which MPI makes the same on all ranks. A datatype decides only whether a rank packs. */
#include <limits.h>

#include "runtime/preload/layer.h"
#include "runtime/prepared.h"

enum { KEPT_PLANS = 16 };

typedef struct {
    int64_t bytes, last_use; /* 0 if this place is free */
    int root;
    Prepared prepared; /* empty where the library's own is to run */
} KeptPlan;

typedef struct Broadcasts {
    Channel channel;
    Job job;
    bool has_job;
    int64_t calls;
    KeptPlan plans[KEPT_PLANS];
} Broadcasts;

void broadcasts_free(Broadcasts *broadcasts) {
    if (!broadcasts)
        return;
    for (int i = 0; i < KEPT_PLANS; i++)
        prepared_free(&broadcasts->plans[i].prepared);
    channel_close(&broadcasts->channel);
    job_free(&broadcasts->job);
    free(broadcasts);
}

static void prepare(const Broadcasts *broadcasts, const Algorithm *asked, KeptPlan *plan) {
    Task task = {.ranks = broadcasts->job.ranks,
                 .root = plan->root,
                 .size = plan->bytes,
                 .network = &layer.site.network,
                 .placement = broadcasts->job.identity,
                 .seed = 1};
    tuning_apply(&layer.tuning, &task);
    const Algorithm *running;
    Error error;
    if (broadcasts->has_job &&
        algorithm_resolve(asked, &task, broadcasts->channel.data, &running, &error) &&
        running->kind != ALGORITHM_LIBRARY &&
        !prepared_create(running, &task, broadcasts->channel, true, &plan->prepared, &error))
        prepared_free(&plan->prepared);
}

/* Collective. All ranks see the same calls, so they also drop the same plan. */
static Executor *find_executor(MPI_Comm comm, Known *known, const Algorithm *algorithm,
                               int64_t bytes, int root) {
    if (!known->broadcasts) {
        known->broadcasts = layer_require(calloc(1, sizeof *known->broadcasts));
        known->broadcasts->channel = channel_open(comm);
        known->broadcasts->has_job =
            site_job(&layer.site, comm, &known->broadcasts->job, &(Error){0});
    }
    Broadcasts *broadcasts = known->broadcasts;
    KeptPlan *plan = broadcasts->plans, *oldest = plan, *end = plan + KEPT_PLANS;
    for (; plan < end && (plan->bytes != bytes || plan->root != root); plan++)
        if (plan->last_use < oldest->last_use)
            oldest = plan;
    if (plan == end) {
        plan = oldest;
        prepared_free(&plan->prepared);
        *plan = (KeptPlan){.bytes = bytes, .root = root};
        prepare(broadcasts, algorithm, plan);
    }
    plan->last_use = ++broadcasts->calls;
    return plan->prepared.executor;
}

/* A derived type may have no gaps and still put its elements in another order. */
static bool is_plain_bytes(MPI_Datatype type, MPI_Count size) {
    int unused, combiner;
    MPI_Count lower, extent;
    PMPI_Type_get_envelope(type, &unused, &unused, &unused, &combiner);
    PMPI_Type_get_extent_x(type, &lower, &extent);
    return combiner == MPI_COMBINER_NAMED && extent == size;
}

static int run_packed(Executor *executor, void *buffer, int count, MPI_Datatype type, int bytes,
                      bool is_root, MPI_Comm comm) {
    char *packed = layer_require(malloc((size_t)bytes));
    int status =
        is_root ? PMPI_Pack(buffer, count, type, packed, bytes, &(int){0}, comm) : MPI_SUCCESS;
    executor_run(executor, packed);
    if (!is_root)
        status = PMPI_Unpack(packed, bytes, &(int){0}, buffer, count, type, comm);
    free(packed);
    return status;
}

EXPORTED int MPI_Bcast(void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm) {
    Known *known = (layer.tunes || layer.records) && !layer_is_busy && count > 0 &&
                           datatype != MPI_DATATYPE_NULL
                       ? layer_know(comm)
                       : NULL;
    if (!known || !known->is_ordinary || root < 0 || root >= known->ranks)
        return PMPI_Bcast(buffer, count, datatype, root, comm);
    MPI_Count size;
    int rank;
    PMPI_Type_size_x(datatype, &size);
    PMPI_Comm_rank(comm, &rank);
    int64_t bytes = size * count;
    if (layer.records && rank == root)
        record_broadcast(bytes, known->ranks);
    const Algorithm *algorithm = layer.tunes && bytes > 0 && bytes <= INT_MAX && known->ranks > 1
                                     ? tuning_choose(&layer.tuning, known->ranks, bytes)
                                     : NULL;
    if (!algorithm)
        return PMPI_Bcast(buffer, count, datatype, root, comm);

    layer_is_busy = true;
    int status = MPI_SUCCESS;
    Executor *executor = find_executor(comm, known, algorithm, bytes, root);
    if (!executor)
        status = PMPI_Bcast(buffer, count, datatype, root, comm);
    else if (is_plain_bytes(datatype, size))
        executor_run(executor, buffer);
    else
        status = run_packed(executor, buffer, count, datatype, (int)bytes, rank == root, comm);
    layer_is_busy = false;
    return status;
}
