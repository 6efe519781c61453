/* Tries every mapper that applies, and keeps the least congestion, then the fewest hop-bytes. It
 * starts from identity, so it is never worse, and it stops at the bound. */
#include "mapping/mappers/mapper.h"
#include "mapping/mappers/rivals.h"

#define SCOTCH_EFFORT 1e6 /* ranks times hosts */

/* On a large fabric Scotch takes ten times as long as all the others, and loses to partition. */
static bool is_worth_trying(const Mapper *mapper, const MappingProblem *problem) {
    const Job *job = problem->job;
    return mapper->map != map_scotch || job->network->switches == 0 ||
           (double)job->ranks * job_hosts(job) <= SCOTCH_EFFORT * problem->effort;
}

static bool try_mapper(const Mapper *mapper, const MappingProblem *problem, Mapping *best,
                       Mapping *trial, Loads *loads, Error *error) {
    if (!is_worth_trying(mapper, problem))
        return true;
    trial->has_paths = trial->proven = false;
    if (mapper->improves)
        mapping_copy(problem, best, trial);
    if (!mapper->map(problem, trial, error))
        return error->kind != ERROR_RUN;

    /* Under free routing the search chooses all paths anyway, so others get only a quick routing.
     */
    MappingProblem quick = *problem;
    quick.effort /= 10;
    if ((problem->routing == ROUTING_FREE && !trial->has_paths &&
         !route_freely(&quick, trial, error)) ||
        !mapping_score(problem, trial, loads, error))
        return false;
    if (!mapper->improves || trial->congestion < best->congestion * (1 - 1e-9))
        trial->mapper = mapper->name;
    if (mapping_beats(trial, best))
        mapping_copy(problem, trial, best);
    best->proven = trial->proven;
    return true;
}

static bool try_in_row(const MappingProblem *problem, int index, const void *first, Mapping *best,
                       Error *error) {
    Mapping trial;
    Loads loads = {0};
    bool ok = mapping_create(problem, &trial, error) &&
              loads_create(problem->job->network, &loads, error) &&
              try_mapper((const Mapper *)first + index, problem, best, &trial, &loads, error);
    loads_free(&loads);
    mapping_free(&trial);
    return ok;
}

bool map_best(const MappingProblem *problem, Mapping *best, Error *error) {
    Mapping trial;
    Loads loads = {0};
    bool ok = mapping_create(problem, &trial, error) &&
              loads_create(problem->job->network, &loads, error) &&
              map_identity(problem, best, error) &&
              (problem->routing == ROUTING_FIXED || route_freely(problem, best, error)) &&
              mapping_score(problem, best, &loads, error);
    best->mapper = MAPPERS[0].name;
    for (const Mapper *mapper = MAPPERS + 1;
         ok && mapper->map != map_best &&
         problem_goes_on(problem, mapper->name, best->congestion);) {
        int together = 0;
        while (mapper[together].takes_one_core)
            together++;
        ok = together > 0 ? rivals_run(problem, together, try_in_row, mapper, best, error)
                          : try_mapper(mapper, problem, best, &trial, &loads, error);
        mapper += together > 0 ? together : 1;
    }
    loads_free(&loads);
    mapping_free(&trial);
    return ok;
}
