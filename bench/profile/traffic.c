#include "bench/profile/traffic.h"

#include <math.h>

#include "collectives/cost.h"
#include "collectives/plan.h"

/* A larger all-to-all among all ranks is laid between hosts. No placement can change its loads. */
enum { LISTED_ALLTOALL = 1024 };

/* Sets the members, which stay NULL if their entries are not whole. */
static void find_members(const Record *record, uint64_t group, SchemeCalls *calls, Pool *pool) {
    int *members = NULL, found = 0;
    EACH_ENTRY(entry, record, ENTRY_MEMBERS) {
        if (entry->key != group || (members && entry->facts[1] != calls->ranks))
            continue;
        if (!members)
            members = POOL_ARRAY(pool, int, calls->ranks = entry->facts[1]);
        for (int i = 0; members && i < min_int(ENTRY_MEMBER_COUNT, calls->ranks - entry->facts[0]);
             i++)
            found += (members[entry->facts[0] + i] = entry->members[i]) >= 0 &&
                     entry->members[i] < record->header.ranks;
    }
    calls->members = found == calls->ranks ? members : NULL;
}

static bool list_collectives(const Record *record, Traffic *traffic, Error *error) {
    SchemeCalls calls = {0};
    uint64_t group = 0;
    EACH_ENTRY(entry, record, ENTRY_SCHEME) {
        if (entry->key != group)
            find_members(record, group = entry->key, &calls, &traffic->pool);
        calls.scheme = (Scheme)entry->facts[0];
        calls.root = entry->facts[1];
        calls.size_class = entry->facts[2];
        calls.calls = (double)entry->count;
        calls.size = (double)entry->bytes / calls.calls;
        if (calls.members && calls.root < calls.ranks &&
            !VECTOR_PUSH(&traffic->collectives, error, calls))
            return false;
    }
    return true;
}

Collective collective_of_calls(const SchemeCalls *calls, const Job *job, Pool *pool) {
    const Operation *operation = scheme_operation(calls->scheme);
    int *placement = POOL_ARRAY(pool, int, calls->ranks);
    for (int rank = 0; placement && rank < calls->ranks; rank++)
        placement[rank] = job->identity[calls->members[rank]];
    Collective collective = collective_begin(operation, job->network, calls->ranks, placement);
    collective.root = calls->root;
    collective.element = operation->combines && calls->size >= 8 ? 8 : 1;
    collective.count = llround(calls->size / collective.element);
    return collective;
}

/* False if the library ran them. */
static bool expand_as_tuned(const SchemeCalls *calls, const Tuning *tuning, const Job *job,
                            Messages *messages) {
    const Operation *operation = scheme_operation(calls->scheme);
    const Algorithm *algorithm =
        tuning && operation ? tuning_choose(tuning, operation, calls->ranks, llround(calls->size))
                            : NULL;
    if (!algorithm || algorithm->kind != ALGORITHM_SCHEDULE)
        return false;
    Pool pool = {0};
    Schedule schedule = {0};
    Collective collective = collective_of_calls(calls, job, &pool);
    tuning_apply(tuning, &collective);
    bool ok = !pool.failed &&
              algorithm_schedule(algorithm, &collective, ALL_RANKS, &schedule, &(Error){0});
    for (const Transfer *t = schedule.transfers.items;
         ok && t < schedule.transfers.items + schedule.transfers.count; t++)
        messages_add(messages, calls->members[t->from], calls->members[t->to],
                     (double)(t->length * collective.element) * calls->calls, calls->calls);
    schedule_free(&schedule);
    pool_free(&pool);
    return ok;
}

static bool list_messages(const Records *records, const Tuning *tuning, const Job *job,
                          Traffic *traffic, Error *error) {
    Messages *messages = &traffic->messages;
    for (const Record *record = records->of_rank; record < records->of_rank + records->ranks;
         record++) {
        traffic->unplaced += (double)record->header.unplaced;
        EACH_ENTRY(entry, record, ENTRY_PEERS)
        messages_add(messages, entry->facts[0], entry->facts[1], (double)entry->bytes,
                     (double)entry->count);
        if (!list_collectives(record, traffic, error))
            return false;
    }
    for (int64_t i = 0; i < traffic->collectives.count; i++) {
        const SchemeCalls *calls = &traffic->collectives.items[i];
        if (calls->scheme == SCHEME_ALLTOALL && calls->ranks == job->ranks &&
            calls->ranks > LISTED_ALLTOALL)
            traffic->everyone += calls->size * calls->calls;
        else if (!expand_as_tuned(calls, tuning, job, messages))
            scheme_expand(calls, messages);
    }
    edges_simplify(&messages->bytes, true, MERGE_SUM);
    *error = messages->error;
    return error->kind == ERROR_NONE;
}

static bool lay_everyone(Network *network, const Job *job, double each, Error *error) {
    Loads loads;
    bool ok = loads_create(network, &loads, error);
    for (int to = 0; ok && to < network->hosts; to++)
        for (int from = 0; ok && job->slots[to] > 0 && from < network->hosts; from++)
            ok = job->slots[from] == 0 ||
                 loads_add(&loads, from, to, each * job->slots[from] * job->slots[to], error);
    if (ok)
        network->background =
            pool_copy(&network->pool, loads.traffic, network_directions(network), sizeof(double));
    loads_free(&loads);
    return ok && (network->background || FAIL_RUN(error, "out of memory"));
}

static bool make_pattern(int ranks, Traffic *traffic, Error *error) {
    const EdgeVector *bytes = &traffic->messages.bytes;
    traffic->pattern = (Pattern){.name = {"the program's traffic"}, .ranks = ranks};
    traffic->unit = fmax(1, traffic->everyone);
    for (int64_t i = 0; i < bytes->count; i++)
        traffic->unit = fmax(traffic->unit, bytes->items[i].weight);
    for (const Edge *arc = bytes->items; arc < bytes->items + bytes->count; arc++)
        if (!VECTOR_PUSH(&traffic->pattern.arcs, error,
                         (Edge){arc->from, arc->to, arc->weight / traffic->unit}))
            return false;
    return true;
}

bool traffic_find(const Records *records, const Tuning *tuning, Network *network, const Job *job,
                  Traffic *traffic, Error *error) {
    *traffic =
        (Traffic){.problem = {&traffic->pattern, job, &traffic->bounds, .seed = 1, .effort = 1}};
    return list_messages(records, tuning, job, traffic, error) &&
           make_pattern(job->ranks, traffic, error) &&
           (traffic->everyone == 0 ||
            lay_everyone(network, job, traffic->everyone / traffic->unit, error)) &&
           bounds_compute(&traffic->pattern, job, &traffic->bounds, error) &&
           mapping_solve("identity", &traffic->problem, &traffic->launched, error);
}

void traffic_free(Traffic *traffic) {
    routed_mapping_free(&traffic->launched);
    bounds_free(&traffic->bounds);
    pattern_free(&traffic->pattern);
    free(traffic->messages.bytes.items);
    free(traffic->collectives.items);
    pool_free(&traffic->pool);
}
