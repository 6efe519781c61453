#include "runtime/prepared.h"

#include "collectives/choice.h"
#include "runtime/agree.h"

static bool sends_within_host(const Schedule *part, const Task *task) {
    for (const Transfer *t = part->transfers.items;
         t < part->transfers.items + part->transfers.count; t++)
        if (t->from == part->only && task->placement[t->from] == task->placement[t->to])
            return true;
    return false;
}

bool prepared_create(const Algorithm *algorithm, const Task *task, Channel channel, bool may_share,
                     Prepared *prepared, Error *error) {
    int rank, anywhere = false;
    MPI_Comm_rank(channel.data, &rank);
    *prepared = (Prepared){0};
    Schedule part;
    bool ok = agree(channel.data, algorithm_schedule(algorithm, task, rank, &part, error), error);
    bool writes = ok && may_share && part.shares_memory && task->size <= SHARED_LIMIT &&
                  sends_within_host(&part, task);
    if (ok && part.shares_memory)
        MPI_Allreduce(&(int){writes}, &anywhere, 1, MPI_INT, MPI_LOR, channel.data);
    prepared->shares = anywhere;
    if (anywhere)
        prepared->shared =
            shared_open(channel.data, task->placement[rank], writes ? task->size : 0);
    if (ok)
        prepared->executor =
            executor_create(&part, task, channel, anywhere ? &prepared->shared : NULL, error);
    schedule_free(&part);
    return ok && agree(channel.data, prepared->executor, error);
}

void prepared_free(Prepared *prepared) {
    executor_free(prepared->executor);
    if (prepared->shares)
        shared_close(&prepared->shared);
    *prepared = (Prepared){0};
}

bool algorithm_resolve(const Algorithm *asked, const Task *task, MPI_Comm comm,
                       const Algorithm **running, Error *error) {
    *running = asked;
    if (asked->kind != ALGORITHM_AUTO)
        return true;
    int rank, chosen = 0;
    MPI_Comm_rank(comm, &rank);
    if (!agree(comm, rank > 0 || choose_algorithm(task, &chosen, error), error))
        return false;
    MPI_Bcast(&chosen, 1, MPI_INT, 0, comm);
    *running = &algorithms_of(task->operation)[chosen];
    return true;
}
