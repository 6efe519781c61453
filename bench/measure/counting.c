#include "bench/measure/counting.h"

#include <math.h>

#include "bench/measure/cache.h"
#include "runtime/agree.h"

enum { MOST_RUNS = 100 };

#define IDLE_SECONDS 0.1

static bool leads_host(const Session *session) {
    for (int rank = 0; rank < session->rank; rank++)
        if (session->job.identity[rank] == session->job.identity[session->rank])
            return false;
    return true;
}

/* A rank with no ports of its own moves nothing. Any rank's failure ends the counting for good. */
static bool collect(Session *session, double moved[PORT_SIDES]) {
    Error error;
    bool ok = ports_collect(&session->ports, moved, &error) ||
              FAIL_IN(&error, "on the host of rank %d", session->rank);
    if (agree(session->comm, ok, &error))
        return true;
    session->no_ports = error;
    return false;
}

void counting_open_ports(Session *session) {
    Error *why = &session->no_ports;
    if (session->source == SOURCE_SIMULATED)
        error_set(why, ERROR_INPUT, "a simulated link has no counter");
    else if (session->source == SOURCE_HYPOTHETICAL)
        error_set(why, ERROR_INPUT, "the network's links are not this run's");
    else if (session->near_from < 0)
        error_set(why, ERROR_INPUT, "all ranks are on one host");
    if (why->kind != ERROR_NONE ||
        !agree(session->comm,
               !leads_host(session) || ports_open(&session->ports, why) ||
                   FAIL_IN(why, "on the host of rank %d", session->rank),
               why))
        return;
    double moved[PORT_SIDES], ignored[PORT_SIDES];
    Error error;
    bool ok = ports_collect(&session->ports, ignored, &error);
    clock_wait_until(&session->clock, clock_now(&session->clock) + IDLE_SECONDS, true);
    if (agree(session->comm, ok, &error) && collect(session, moved))
        MPI_Allreduce(&(double){fmax(moved[PORT_SENT], moved[PORT_RECEIVED]) / IDLE_SECONDS},
                      &session->background, 1, MPI_DOUBLE, MPI_MAX, session->comm);
}

static void run_once(Session *session, const Trial *trial, int64_t size, char *buffer) {
    watchdog_watch(&session->watchdog, trial, size);
    watchdog_run(&session->watchdog, trial, buffer);
}

static void count_ports(Session *session, Trial *trial, int64_t size, int runs, char *buffer) {
    double moved[PORT_SIDES];
    if (!collect(session, moved))
        return;
    for (int run = 0; run < runs; run++)
        run_once(session, trial, size, buffer);
    MPI_Barrier(session->comm);
    if (!collect(session, moved))
        return;
    MPI_Gather((double[]){moved[PORT_SENT] / runs, moved[PORT_RECEIVED] / runs}, PORT_SIDES,
               MPI_DOUBLE, trial->port_bytes, PORT_SIDES, MPI_DOUBLE, 0, session->comm);
}

static void count_events(Session *session, Trial *trial, int64_t size, int runs, char *buffer) {
    const Events *events = &session->events;
    double own[EVENT_LIMIT] = {0}, least[EVENT_LIMIT], most[EVENT_LIMIT], sum[EVENT_LIMIT];
    for (int run = 0; run < runs; run++) {
        long long before[EVENT_LIMIT] = {0}, after[EVENT_LIMIT] = {0};
        trial_prepare(trial, buffer, (uint64_t)run);
        if (session->method.cold)
            cache_flush(buffer, trial->bytes);
        events_read(events, before); /* so that the reading itself is in cache */
        MPI_Barrier(session->comm);
        events_read(events, before);
        run_once(session, trial, size, buffer);
        events_read(events, after);
        for (int i = 0; i < events->count; i++)
            own[i] += (double)(after[i] - before[i]) / runs;
    }
    MPI_Reduce(own, least, events->count, MPI_DOUBLE, MPI_MIN, 0, session->comm);
    MPI_Reduce(own, most, events->count, MPI_DOUBLE, MPI_MAX, 0, session->comm);
    MPI_Reduce(own, sum, events->count, MPI_DOUBLE, MPI_SUM, 0, session->comm);
    for (int i = 0; session->rank == 0 && i < events->count; i++)
        trial->events[i] = (EventCount){least[i], most[i], sum[i]};
}

bool counting_run(Session *session, Trial *trial, int64_t size, char *buffer, Error *error) {
    bool on_ports = session->source == SOURCE_HARDWARE && session->no_ports.kind == ERROR_NONE &&
                    size >= COUNTABLE_SIZE;
    if (!on_ports && session->events.count == 0)
        return true;
    if (on_ports && session->rank == 0)
        trial->port_bytes = POOL_ARRAY(&trial->pool, double, PORT_SIDES * session->ranks);
    trial->events = POOL_ARRAY(&trial->pool, EventCount, session->events.count);
    if (!agree(session->comm, !trial->pool.failed || FAIL_RUN(error, "out of memory"), error))
        return false;
    int runs = (int)fmax(1, fmin(session->method.row_seconds / 4 / trial->time.median, MOST_RUNS));
    if (trial->switch_on)
        trial->switch_on(trial, true);
    if (on_ports)
        count_ports(session, trial, size, runs, buffer);
    if (session->events.count > 0)
        count_events(session, trial, size, runs, buffer);
    if (trial->switch_on)
        trial->switch_on(trial, false);
    return true;
}
