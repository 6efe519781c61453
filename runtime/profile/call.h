/* One call of the program's, from its start to its place in the ledger. */
#pragma once

#include "base/memory.h"
#include "runtime/profile/groups.h"
#include "runtime/profile/stopwatch.h"

/* What a persistent request adds to an entry at each start. */
typedef struct {
    Entry *entry;
    int64_t bytes;
} Deferred;

typedef struct {
    const char *name;
    int64_t began, aligned, ended; /* `aligned` is when all ranks had arrived, or 0 */
    int weight;                    /* if it is a sample: the calls that it stands for */
    int64_t waiting;
    int ranks;                     /* of its communicator or window, or 0 */
    int64_t size, bytes;           /* of its message, and of all that this rank gives it */
    const MPI_Request *persistent; /* the request that it creates, if that is persistent */
    VECTOR(Deferred) deferred;
} Call;

/* Set inside a call, where MPI and the profiler itself may call MPI again. */
extern _Thread_local bool call_is_nested __attribute__((tls_model("initial-exec")));

/* Starts the run's clock, in region 1. */
void calls_begin(void);

/* Calls in region 0 are not recorded. */
void calls_enter_region(int region);

/* Brings the run's clock up to date. */
void calls_end(void);

/* Before a blocking collective: now and then, waits for all its ranks, and learns how much longer
 * the latest of them has computed since their last collective. All ranks must give the same `size`.
 */
void call_align(Call *call, MPI_Comm comm, Scheme scheme, int64_t size);

/* After the library's own call. If true, the ledger is locked until call_record. */
bool call_stop(Call *call, int code);
void call_record(Call *call);

/* These describe the call between those two. */
int64_t bytes_of(MPI_Count count, MPI_Datatype type);
void call_has_size(Call *call, const Group *group, int64_t size, int64_t bytes);

/* A message to or from a rank of the group, which may be NULL. */
void call_sends(Call *call, const Group *group, int to, int64_t bytes);
void call_fetches(Call *call, const Group *group, int from, int64_t bytes);

/* `size` is what --sizes means for the scheme's operation. */
void call_follows(Call *call, const Group *group, Scheme scheme, int root, int64_t size);
void call_starts(Call *call, int count, const MPI_Request *requests);

/* Before the request is freed. */
void call_forgets(const MPI_Request *request);
