#include "bench/congest/congestors.h"

#include <strings.h>

#include "base/arithmetic.h"
#include "base/text.h"
#include "bench/measure/watchdog.h"

/* Hosts work in squads of at most so many, which bounds a rank's buffers and requests. */
enum { SQUAD = 32 };

bool is_congestor_kind(const char *name) {
    return is_among(name, "alltoall incast broadcast");
}

static bool lay_pattern(const Pattern *pattern, const Team *team, EdgeVector *flows, Error *error) {
    bool ok = pattern->ranks <= team_size(team) ||
              FAIL_INPUT(error, "--congestor: %s has %d ranks, and the congestors are %d",
                         pattern->name.text, pattern->ranks, team_size(team));
    for (const Edge *arc = pattern->arcs.items;
         ok && arc < pattern->arcs.items + pattern->arcs.count; arc++)
        ok = VECTOR_PUSH(flows, error, (Edge){team->rank[arc->from], team->rank[arc->to], 1});
    return ok;
}

bool congestor_flows(const char *name, const Pattern *pattern, const Team *team, EdgeVector *flows,
                     Error *error) {
    if (!is_congestor_kind(name))
        return lay_pattern(pattern, team, flows, error);
    bool all_send = strcasecmp(name, "broadcast") != 0,
         all_receive = strcasecmp(name, "incast") != 0, ok = true;
    int squads = (int)divide_up(team->hosts, SQUAD);
    for (int i = 0; i < team->lanes * squads; i++) {
        int first = (int)part_start(team->hosts, squads, i % squads),
            size = (int)part_start(team->hosts, squads, i % squads + 1) - first;
        const int *rank = team->rank + i / squads * team->hosts + first;
        for (int from = 0; from < (all_send ? size : 1); from++)
            for (int to = 0; ok && to < (all_receive ? size : 1); to++)
                ok = from == to || VECTOR_PUSH(flows, error, (Edge){rank[from], rank[to], 1});
    }
    return ok;
}

bool congestor_create(const EdgeVector *flows, int size, MPI_Comm comm, Congestor *c,
                      Error *error) {
    *c = (Congestor){.comm = comm, .size = size};
    int rank, received = 0;
    MPI_Comm_rank(comm, &rank);
    for (const Edge *flow = flows->items; flow < flows->items + flows->count; flow++) {
        c->sends += flow->from == rank;
        c->count += flow->from == rank || flow->to == rank;
    }
    c->peer = POOL_ARRAY(&c->pool, int, c->count);
    c->requests = POOL_ARRAY(&c->pool, MPI_Request, c->count);
    c->buffer = POOL_ARRAY(&c->pool, char, (int64_t)size *(1 + c->count - c->sends));
    if (!pool_ready(&c->pool, error))
        return false;
    for (int64_t i = 0, sent = 0; i < flows->count; i++) {
        if (flows->items[i].from == rank)
            c->peer[sent++] = flows->items[i].to;
        else if (flows->items[i].to == rank)
            c->peer[c->sends + received++] = flows->items[i].from;
    }
    return true;
}

/* A send is synchronous, so that the library cannot pile messages up. An empty one ends its flow.
 */
static void post(Congestor *c, int flow) {
    if (flow < c->sends)
        MPI_Issend(c->buffer, c->size, MPI_BYTE, c->peer[flow], 0, c->comm, &c->requests[flow]);
    else
        MPI_Irecv(c->buffer + (int64_t)c->size * (1 + flow - c->sends), c->size, MPI_BYTE,
                  c->peer[flow], 0, c->comm, &c->requests[flow]);
}

bool congestor_run(Congestor *c, MPI_Request *stop, const Clock *clock, double deadline) {
    int is_told = false;
    bool is_late = false;
    for (int flow = 0; flow < c->count; flow++)
        post(c, flow);
    for (int open = c->count, flow, length; open > 0;) {
        MPI_Status status;
        MPI_Waitany(c->count, c->requests, &flow, &status);
        if (!is_told)
            MPI_Test(stop, &is_told, MPI_STATUS_IGNORE);
        is_late =
            is_late || (!is_told && (clock_now(clock) > deadline || watchdog_was_signalled()));
        if (flow >= c->sends)
            MPI_Get_count(&status, MPI_BYTE, &length);
        if (flow < c->sends ? !is_told && !is_late : length > 0) {
            post(c, flow);
            continue;
        }
        if (flow < c->sends) {
            MPI_Request last;
            MPI_Isend(c->buffer, 0, MPI_BYTE, c->peer[flow], 0, c->comm, &last);
            MPI_Request_free(&last);
        }
        open--;
    }
    return !is_late;
}
