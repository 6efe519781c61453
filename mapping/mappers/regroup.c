/* Keeps the ranks of each host together, and searches for the best host for each such group. Where
 * routes depend on the destination, that evens out the uplinks as no move of one rank can. */
#include "base/arithmetic.h"
#include "mapping/mappers/mapper.h"

#define EFFORT_SHARE 0.25

static bool search_groups(const MappingProblem *problem, const Job *job, const int *group_on,
                          Mapping *mapping, Error *error) {
    const EdgeVector *arcs = &problem->pattern->arcs;
    Pattern pattern = {.ranks = job->ranks};
    bool ok = true;
    for (const Edge *arc = arcs->items; ok && arc < arcs->items + arcs->count; arc++) {
        Edge between = {group_on[mapping->placement[arc->from]],
                        group_on[mapping->placement[arc->to]], arc->weight};
        ok = between.from == between.to || VECTOR_PUSH(&pattern.arcs, error, between);
    }
    edges_simplify(&pattern.arcs, true, MERGE_SUM);

    MappingProblem coarse = *problem;
    coarse.pattern = &pattern;
    coarse.job = job;
    coarse.effort *= EFFORT_SHARE;
    Mapping groups = {0};
    ok = ok && mapping_create(&coarse, &groups, error) && map_identity(&coarse, &groups, error) &&
         map_search(&coarse, &groups, error);
    for (int rank = 0; ok && rank < problem->job->ranks; rank++)
        mapping->placement[rank] = groups.placement[group_on[mapping->placement[rank]]];
    mapping_free(&groups);
    pattern_free(&pattern);
    return ok;
}

bool map_regroup(const MappingProblem *problem, Mapping *mapping, Error *error) {
    const Network *network = problem->job->network;
    const int *slots = problem->job->slots;
    int most = slots[mapping->placement[0]];
    for (int host = 0; host < network->hosts; host++)
        if (most == 1 || (slots[host] > 0 && slots[host] != most))
            return FAIL_INPUT(error, "it needs the same number of slots, above 1, on every host");
    if (problem->routing != ROUTING_FIXED)
        return FAIL_INPUT(error, "it searches placements only, so it needs --routing fixed");

    Job job = {.network = network};
    job.slots = POOL_ARRAY(&job.pool, int, network->hosts);
    job.identity = POOL_ARRAY(&job.pool, int, network->hosts);
    int *group_on = pool_ints(&job.pool, network->hosts, -1);
    if (!pool_ready(&job.pool, error))
        return false;
    for (int host = 0; host < network->hosts; host++)
        job.slot_count += job.slots[host] = min_int(slots[host], 1);
    for (int rank = 0; rank < problem->job->ranks; rank++)
        if (group_on[mapping->placement[rank]] < 0)
            job.identity[group_on[mapping->placement[rank]] = job.ranks++] =
                mapping->placement[rank];
    bool ok = search_groups(problem, &job, group_on, mapping, error);
    job_free(&job);
    return ok;
}
