#include "bench/congest/canaries.h"

#include <math.h>
#include <string.h>

#include "base/spelling.h"
#include "base/text.h"
#include "bench/measure/neighbours.h"
#include "collectives/choice.h"
#include "collectives/cost.h"
#include "collectives/operations/operation.h"
#include "collectives/plan.h"
#include "runtime/agree.h"

#define EXCHANGE_PREFIX "exchange:"
enum { SMALL = 8, FIRST_BURST = 4, LONGEST_BURST = 256, MOST_RUNS = 1 << 17 };

/* In each lane, a ring through the hosts. */
static bool make_rings(const Team *team, Pattern *pattern, Error *error) {
    Draft draft = {.hosts = team_size(team)};
    bool ok = true;
    for (int place = 0; ok && place < team_size(team); place++)
        ok = draft_edge(&draft, place, place - place % team->hosts + (place + 1) % team->hosts, 1,
                        error);
    if (ok)
        return pattern_from_draft(&draft, "a random ring", pattern, error);
    draft_free(&draft);
    return false;
}

bool canary_read(const char *name, int64_t size, const Team *team, Canary *canary, Error *error) {
    *canary = (Canary){.name = name, .size = is_among(name, "latency allreduce") ? SMALL : size};
    if (is_among(name, "latency bandwidth"))
        return make_rings(team, &canary->pattern, error);
    if (starts_with(name, EXCHANGE_PREFIX))
        return pattern_load(name + strlen(EXCHANGE_PREFIX), &canary->pattern, error) &&
               (canary->pattern.ranks <= team_size(team) ||
                FAIL_INPUT(error, "--canary: %s has %d ranks, and the canaries are %d", name,
                           canary->pattern.ranks, team_size(team)));
    const char *colon = strchr(name, ':');
    canary->operation = operation_find(label_format("%.*s", (int)strcspn(name, ":"), name).text);
    canary->algorithm =
        canary->operation ? algorithm_find(canary->operation, colon ? colon + 1 : "mpi") : NULL;
    if (!canary->algorithm)
        return FAIL_INPUT(error,
                          "--canary: '%.60s' is none of latency, bandwidth, allreduce, "
                          "OPERATION:ALGORITHM and exchange:PATTERN%s",
                          name, spelling_hint(name, CANARY_NAMES).text);
    return !canary->operation->combines || canary->size % SMALL == 0 ||
           FAIL_INPUT(error, "--size: a reduction needs a multiple of %d", SMALL);
}

static void shape(const Canary *canary, Model model, Collective *collective) {
    collective->model = model;
    collective->element = canary->operation->combines ? SMALL : 1;
    collective->count = canary->size / collective->element;
}

static bool pattern_of_collective(const Canary *canary, Collective *collective, Pattern *pattern,
                                  Error *error) {
    const Algorithm *algorithm = canary->algorithm, *table = canary->operation->algorithms;
    int chosen = 0;
    if (algorithm->kind == ALGORITHM_AUTO && !choose_algorithm(collective, &chosen, error))
        return false;
    algorithm = algorithm->kind == ALGORITHM_AUTO ? &table[chosen] : algorithm;
    bool is_librarys = algorithm->kind == ALGORITHM_LIBRARY;
    double least = INFINITY;
    for (const Algorithm *each = table; is_librarys && each->name; each++) {
        Schedule schedule = {0};
        double seconds;
        if (each->in_libraries &&
            algorithm_schedule(each, collective, ALL_RANKS, &schedule, error) &&
            cost_predict(&schedule, collective, &seconds, error) && seconds < least) {
            least = seconds;
            algorithm = each;
        }
        schedule_free(&schedule);
    }
    return (algorithm->kind == ALGORITHM_SCHEDULE &&
            pattern_of_algorithm(algorithm, collective, pattern, error)) ||
           FAIL_IN(error, "--canary %s", canary->name);
}

bool canary_flows(const Canary *canary, const Team *team, const Job *job, Model model,
                  EdgeVector *flows, Error *error) {
    Pool pool = {0};
    Pattern own = {0};
    int *host = POOL_ARRAY(&pool, int, team_size(team));
    bool ok = pool_ready(&pool, error);
    for (int place = 0; ok && place < team_size(team); place++)
        host[place] = job->identity[team->rank[place]];
    if (ok && canary->operation) {
        Collective collective =
            collective_begin(canary->operation, job->network, team_size(team), host);
        shape(canary, model, &collective);
        ok = pattern_of_collective(canary, &collective, &own, error);
    }
    const EdgeVector *arcs = canary->operation ? &own.arcs : &canary->pattern.arcs;
    for (const Edge *arc = arcs->items; ok && arc < arcs->items + arcs->count; arc++)
        ok =
            VECTOR_PUSH(flows, error,
                        (Edge){host[arc->from], host[arc->to], arc->weight * (double)canary->size});
    pattern_free(&own);
    pool_free(&pool);
    return ok;
}

bool canary_prepare(const Canary *canary, const Session *session, Communicator *communicator,
                    TimedOperation *timed, Error *error) {
    *timed = (TimedOperation){.name = label_format("the canary %s", canary->name)};
    /* Queues share a link by the bytes that each flow keeps in them. This canary sends as the
     * congestors do, so that it has no edge over them. */
    if (is_among(canary->name, "bandwidth"))
        return agree(communicator->comm,
                     timed_synchronous_exchange(timed, &canary->pattern, canary->size,
                                                communicator->comm, error),
                     error);
    if (!canary->operation) {
        Pattern among_all = canary->pattern;
        among_all.ranks = communicator->ranks;
        return agree(communicator->comm,
                     timed_exchange(timed, &among_all, canary->size,
                                    &(Topology){.rank = communicator->rank}, &communicator->channel,
                                    error),
                     error);
    }
    Collective collective = communicator_collective(communicator, canary->operation);
    Elements elements = {0};
    Runner runner = {0};
    shape(canary, session->model, &collective);
    return (!canary->operation->combines ||
            elements_find(DEFAULT_TYPE, DEFAULT_OP, &elements, error)) &&
           algorithm_resolve(canary->algorithm, &collective, communicator->comm, &runner.algorithm,
                             error) &&
           timed_collective(timed, communicator, runner, &collective, elements, error);
}

typedef struct {
    const TimedOperation *timed;
    Session *session;
    MPI_Comm comm;
    char *buffer;
    double *own, *slowest; /* by run */
} Bursts;

/* The first run of a burst is not timed, since the ranks leave a congested collective far apart. */
static bool run_burst(const Bursts *b, int first, int runs, double *seconds, Error *error) {
    Session *session = b->session;
    uint64_t seed = (uint64_t)first;
    timed_prepare(b->timed, b->buffer, seed);
    watchdog_watch(&session->watchdog, b->timed, 0);
    MPI_Barrier(b->comm);
    watchdog_run(&session->watchdog, b->timed, b->buffer);
    double before = clock_now(&session->clock);
    for (int run = first; run < first + runs; run++) {
        watchdog_run(&session->watchdog, b->timed, b->buffer);
        double now = clock_now(&session->clock);
        *seconds += b->own[run] = now - before;
        before = now;
    }
    return agree(b->comm, timed_verify(b->timed, b->buffer, seed, session->rank, error), error);
}

bool canary_time(const TimedOperation *timed, Session *session, MPI_Comm comm, double seconds,
                 CanaryTimes *times, Error *error) {
    Pool pool = {0};
    Bursts b = {timed,
                session,
                comm,
                POOL_ARRAY(&pool, char, timed->bytes),
                POOL_ARRAY(&pool, double, MOST_RUNS),
                POOL_ARRAY(&pool, double, MOST_RUNS)};
    bool ok = agree(comm, pool_ready(&pool, error), error);
    enum { TIMED, ELAPSED, SIGNALLED, FACTS };
    double own = 0, start = clock_now(&session->clock), most[FACTS] = {0};
    int runs = 0;
    for (int burst = FIRST_BURST;
         ok && most[ELAPSED] < seconds && most[SIGNALLED] == 0 && runs + burst <= MOST_RUNS;) {
        ok = run_burst(&b, runs, burst, &own, error);
        runs += burst;
        MPI_Allreduce((double[]){own, clock_now(&session->clock) - start, watchdog_was_signalled()},
                      most, FACTS, MPI_DOUBLE, MPI_MAX, comm);
        burst = (int)fmax(FIRST_BURST,
                          fmin(LONGEST_BURST, (seconds - most[ELAPSED]) / 2 * runs / most[TIMED]));
    }
    watchdog_watch(&session->watchdog, NULL, 0);
    if (ok) {
        MPI_Allreduce(b.own, b.slowest, runs, MPI_DOUBLE, MPI_MAX, comm);
        *times = (CanaryTimes){most[TIMED] / runs, summarise(b.slowest, runs).p99, runs};
    }
    pool_free(&pool);
    return ok;
}
