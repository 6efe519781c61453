#include "bench/measure/neighbours.h"

#include <limits.h>
#include <math.h>

#include "collectives/exchange.h"

/* One side of MPI_Neighbor_alltoallv. The w form could pass 2 GiB, but MPICH 4.0's loses data
 * where a rank's in-degree and out-degree differ (its issue 6233). */
typedef struct {
    int *counts, *offsets;
} Side;

typedef struct {
    MPI_Comm comm;
    Side out, in;
} Neighbourhood;

int64_t exchange_bytes(const Pattern *pattern, int64_t size, int rank) {
    double bytes = 0;
    for (int64_t i = 0; i < pattern->arcs.count; i++)
        if (pattern->arcs.items[i].from == rank || pattern->arcs.items[i].to == rank)
            bytes += (double)arc_bytes(&pattern->arcs.items[i], size);
    return (int64_t)fmin(bytes, 0x1p62);
}

/* MPI forbids passing one address as both buffers, so the receiving side counts from byte 1. */
static void run_collective(const TimedOperation *timed, char *buffer) {
    const Neighbourhood *c = timed->context;
    MPI_Neighbor_alltoallv(buffer, c->out.counts, c->out.offsets, MPI_BYTE, buffer + 1,
                           c->in.counts, c->in.offsets, MPI_BYTE, c->comm);
}

static Side describe_side(const Schedule *part, Neighbours neighbours, bool incoming, Pool *pool) {
    Side side = {POOL_ARRAY(pool, int, neighbours.count), POOL_ARRAY(pool, int, neighbours.count)};
    for (int n = 0; !pool->failed && n < neighbours.count; n++) {

        for (int64_t i = 0; i < part->transfers.count; i++) {
            const Transfer *transfer = &part->transfers.items[i];
            if ((incoming ? transfer->from : transfer->to) != neighbours.peer[n])
                continue;
            side.counts[n] = (int)transfer->length;
            side.offsets[n] = (int)transfer->source - incoming;
        }
    }
    return side;
}

static bool use_collective(TimedOperation *timed, const Schedule *part, const Topology *topology,
                           Error *error) {
    if (timed->bytes > INT_MAX)
        return FAIL_LIMIT(error,
                          "--method neighbor takes less than 2G for each rank; use --method p2p");
    Neighbourhood both = {topology->comm,
                          describe_side(part, topology->destinations, false, &timed->pool),
                          describe_side(part, topology->sources, true, &timed->pool)};
    timed->context = pool_copy(&timed->pool, &both, 1, sizeof both);
    timed->run = run_collective;
    return pool_ready(&timed->pool, error);
}

typedef struct {
    MPI_Comm comm;
    int rank, count;
    const Transfer *transfers;
    MPI_Request *requests;
} Handshakes;

static void run_synchronous(const TimedOperation *timed, char *buffer) {
    const Handshakes *h = timed->context;
    for (int i = 0; i < h->count; i++) {
        const Transfer *t = &h->transfers[i];
        if (t->from == h->rank)
            MPI_Issend(buffer + t->source, (int)t->length, MPI_BYTE, t->to, 0, h->comm,
                       &h->requests[i]);
        else
            MPI_Irecv(buffer + t->source, (int)t->length, MPI_BYTE, t->from, 0, h->comm,
                      &h->requests[i]);
    }
    for (int i = 0; i < h->count; i++)
        MPI_Wait(&h->requests[i], MPI_STATUS_IGNORE);
}

static bool lay_regions(TimedOperation *timed, const Pattern *pattern, int64_t size, int rank,
                        Schedule *part, Error *error) {
    bool ok = exchange_schedule(pattern, size, rank, part, error);
    for (int64_t i = 0; ok && i < part->transfers.count; i++) {
        const Transfer *t = &part->transfers.items[i];
        uint64_t arc = (uint64_t)t->from << 32 | (uint64_t)t->to;
        ok = timed_region(
            timed,
            (Region){t->source, t->length, arc, .is_given = t->from == rank, .is_checked = true},
            error);
    }
    return ok;
}

bool timed_exchange(TimedOperation *timed, const Pattern *pattern, int64_t size,
                    const Topology *topology, Channel *channel, Error *error) {
    Schedule part;
    bool ok = lay_regions(timed, pattern, size, topology->rank, &part, error) &&
              (channel ? timed_schedule(timed, &part, channel, error)
                       : use_collective(timed, &part, topology, error));
    schedule_free(&part);
    return ok;
}

bool timed_synchronous_exchange(TimedOperation *timed, const Pattern *pattern, int64_t size,
                                MPI_Comm comm, Error *error) {
    Schedule part;
    Handshakes h = {.comm = comm};
    MPI_Comm_rank(comm, &h.rank);
    bool ok = lay_regions(timed, pattern, size, h.rank, &part, error);
    h.count = (int)part.transfers.count;
    h.transfers = pool_copy(&timed->pool, part.transfers.items, h.count, sizeof(Transfer));
    h.requests = POOL_ARRAY(&timed->pool, MPI_Request, h.count);
    timed->context = pool_copy(&timed->pool, &h, 1, sizeof h);
    timed->run = run_synchronous;
    schedule_free(&part);
    return ok && pool_ready(&timed->pool, error);
}
