#include "runtime/profile/call.h"

#include <search.h>
#include <stdio.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/random.h"
#include "runtime/profile/ledger.h"

/* The first few collectives of each kind and size class are all samples. The gaps then grow, and
 * vary so as not to keep step with the program's loops. */
enum { FIRST_SAMPLES = 8, LONGEST_GAP = 255 };

_Thread_local bool call_is_nested;

typedef struct {
    MPI_Request request;
    int ranks;
    int64_t bytes, count;
    Deferred *deferred;
} Persistent;

static struct {
    int region;
    int64_t start, origin, paused_at; /* a pause moves the origin on */
    int64_t inside;                   /* the nanoseconds in MPI so far */
    void *persistent;                 /* a tree, by request */
} run;

void calls_begin(void) {
    run.region = 1;
    run.start = run.origin = nanoseconds_now();
}

void calls_enter_region(int region) {
    ledger_lock();
    if (run.region == 0)
        run.origin += nanoseconds_now() - run.paused_at;
    run.paused_at = nanoseconds_now();
    run.region = region;
    ledger.header->nanoseconds = run.paused_at - run.origin;
    ledger.header->was_paused = ledger.header->was_paused || region == 0;
    ledger_unlock();
}

void calls_end(void) {
    calls_enter_region(run.region);
}

/* The choice rests only on the communicator's own collectives, so all its ranks make the same. */
void call_align(Call *call, MPI_Comm comm, Scheme scheme, int64_t size) {
    if (!ledger.header->samples)
        return;
    ledger_lock();
    Group *group = group_of(comm);
    int64_t computed = call->began - run.start - run.inside;
    ledger_unlock();
    if (!group || !group->is_ordinary || group->ranks == 1)
        return;
    int64_t own = computed - group->computed, most;
    group->computed = computed;
    Sampling *s = &group->sampling[scheme][size_class(size) % SIZE_CLASSES];
    if (s->left > 0) {
        s->left--;
        return;
    }
    call->weight = max_int(s->gap, 1);
    int64_t widest = min_int64(max_int64((int64_t)++s->samples - FIRST_SAMPLES, 1), LONGEST_GAP);
    s->left = (uint8_t)(random_mix(s->samples) % (uint64_t)widest);
    s->gap = (uint8_t)(s->left + 1);
    PMPI_Allreduce(&own, &most, 1, MPI_INT64_T, MPI_MAX, comm);
    call->aligned = nanoseconds_now();
    call->waiting = min_int64(call->aligned - call->began, most - own);
}

bool call_stop(Call *call, int code) {
    call->ended = nanoseconds_now();
    if (code == MPI_SUCCESS)
        ledger_lock();
    return code == MPI_SUCCESS;
}

static int compare_requests(const void *a, const void *b) {
    return memcmp(&((const Persistent *)a)->request, &((const Persistent *)b)->request,
                  sizeof(MPI_Request));
}

static Persistent *find_persistent(MPI_Request request) {
    Persistent **node = tfind(&(Persistent){.request = request}, &run.persistent, compare_requests);
    return node ? *node : NULL;
}

static void drop_persistent(MPI_Request request) {
    Persistent *found = find_persistent(request);
    if (!found)
        return;
    tdelete(found, &run.persistent, compare_requests);
    free(found->deferred);
    free(found);
}

static void keep_persistent(Call *call) {
    drop_persistent(*call->persistent);
    Persistent *kept = malloc(sizeof *kept);
    if (kept)
        *kept = (Persistent){*call->persistent, call->ranks, call->bytes, call->deferred.count,
                             call->deferred.items};
    if (!kept || !tsearch(kept, &run.persistent, compare_requests)) {
        ledger.header->is_full = true;
        free(call->deferred.items);
        free(kept);
    }
    call->bytes = 0; /* they count at each start */
}

void call_record(Call *call) {
    run.inside += call->ended - call->began;
    if (call->persistent)
        keep_persistent(call);
    if (run.region != 0) {
        uint64_t key = (uintptr_t)call->name;
        Entry *entry =
            ledger_find(ENTRY_CALL, key, run.region, call->ranks, size_class(call->size));
        if (entry->count == 0)
            snprintf(ledger_find(ENTRY_NAME, key, 0, 0, 0)->name, sizeof entry->name, "%s",
                     call->name);
        entry->count++;
        entry->bytes += call->bytes;
        entry->nanoseconds += call->ended - call->began;
        entry->waiting += call->weight * call->waiting;
        entry->aligned += call->weight * (call->ended - call->aligned);
        ledger.header->nanoseconds = call->ended - run.origin;
    }
    ledger_unlock();
}

int64_t bytes_of(MPI_Count count, MPI_Datatype type) {
    MPI_Count size = 0;
    if (count > 0 && type != MPI_DATATYPE_NULL)
        PMPI_Type_size_x(type, &size);
    return size * count;
}

void call_has_size(Call *call, const Group *group, int64_t size, int64_t bytes) {
    call->ranks = group ? group->ranks : 0;
    call->size = size;
    call->bytes = bytes;
}

/* With no entry, the bytes have no known way. */
static void add(Deferred traffic) {
    if (run.region == 0)
        return;
    *(traffic.entry ? &traffic.entry->bytes : &ledger.header->unplaced) += traffic.bytes;
    if (traffic.entry)
        traffic.entry->count++;
}

static void tally(Call *call, Entry *entry, int64_t bytes) {
    if (!call->persistent)
        add((Deferred){entry, bytes});
    else if (!VECTOR_PUSH(&call->deferred, &(Error){0}, (Deferred){entry, bytes}))
        ledger.header->is_full = true;
}

static void tally_message(Call *call, const Group *group, int peer, bool is_sent, int64_t bytes) {
    if (peer == MPI_PROC_NULL)
        return;
    int own = ledger.header->rank, other = group ? group_world_rank(group, peer) : MPI_UNDEFINED;
    tally(call,
          other == MPI_UNDEFINED
              ? NULL
              : ledger_find(ENTRY_PEERS, 0, is_sent ? own : other, is_sent ? other : own, 0),
          bytes);
}

void call_sends(Call *call, const Group *group, int to, int64_t bytes) {
    tally_message(call, group, to, true, bytes);
}

void call_fetches(Call *call, const Group *group, int from, int64_t bytes) {
    tally_message(call, group, from, false, bytes);
}

void call_follows(Call *call, const Group *group, Scheme scheme, int root, int64_t size) {
    if (!group || !group->is_ordinary)
        tally(call, NULL, call->bytes);
    else if (group->rank == 0 && group->ranks > 1 && size > 0)
        tally(call, ledger_find(ENTRY_SCHEME, group->id, scheme, root, size_class(size)), size);
}

void call_starts(Call *call, int count, const MPI_Request *requests) {
    for (int i = 0; i < count; i++) {
        const Persistent *found = find_persistent(requests[i]);
        for (int64_t d = 0; found && d < found->count; d++)
            add(found->deferred[d]);
        call->size = call->bytes += found ? found->bytes : 0;
        call->ranks = found && (i == 0 || found->ranks == call->ranks) ? found->ranks : 0;
    }
}

void call_forgets(const MPI_Request *request) {
    ledger_lock();
    if (request)
        drop_persistent(*request);
    ledger_unlock();
}
