#include "mapping/solve.h"

#include <math.h>
#include <string.h>

#include "mapping/mappers/mapper.h"
#include "mapping/placement_file.h"

#define LEAST_BIAS 1.5

static bool run_mapper(const Mapper *mapper, const MappingProblem *problem, Mapping *mapping,
                       Loads *loads, Error *error) {
    mapping->mapper = mapper->name;
    bool has_start = !mapper->improves || (map_identity(problem, mapping, error) &&
                                           mapping_score(problem, mapping, loads, error));
    return (has_start && mapper->map(problem, mapping, error)) ||
           FAIL_IN(error, "--mapper %s", mapper->name);
}

static bool score_hashed(const MappingProblem *problem, RoutedMapping *routed, Error *error) {
    Mapping *mapping = &routed->mapping;
    bool ok = mapping_score(problem, mapping, &routed->loads, error) &&
              hashed_load_find(problem->job->network, &problem->pattern->arcs, mapping->placement,
                               1, &routed->hashed, error);
    mapping->congestion = routed->hashed.mean;
    mapping->proven = false;
    return ok;
}

/* A search sees only mean loads, and those hide the collisions. So it counts the load of a hashed
 * link as higher, by about as much as the busiest such link exceeds its mean. `best` then has to
 * beat identity by the true figure. */
static bool solve_hashed(const Mapper *mapper, const MappingProblem *problem, RoutedMapping *routed,
                         Error *error) {
    Mapping *mapping = &routed->mapping;
    if (!map_identity(problem, mapping, error) || !score_hashed(problem, routed, error))
        return false;
    Network biased = *problem->job->network;
    Job job = *problem->job;
    MappingProblem searched = *problem;
    double launched = mapping->congestion, mean = congestion(&biased, routed->loads.traffic, NULL);
    biased.hash_bias = mean > 0 ? fmax(LEAST_BIAS, launched / mean) : LEAST_BIAS;
    job.network = &biased;
    searched.job = &job;
    Loads loads;
    bool ok = loads_create(&biased, &loads, error) &&
              run_mapper(mapper, &searched, mapping, &loads, error) &&
              score_hashed(problem, routed, error);
    loads_free(&loads);
    if (!ok || mapper->map != map_best || mapping->congestion < launched)
        return ok;
    mapping->mapper = MAPPERS[0].name;
    return map_identity(problem, mapping, error) && score_hashed(problem, routed, error);
}

bool mapping_solve(const char *mapper, const MappingProblem *problem, RoutedMapping *routed,
                   Error *error) {
    *routed = (RoutedMapping){.mapper = mapper};
    Mapping *mapping = &routed->mapping;
    if (!mapping_create(problem, mapping, error) ||
        !loads_create(problem->job->network, &routed->loads, error) || !mapper_check(mapper, error))
        return false;
    const Mapper *named = mapper_find(mapper);
    mapping->mapper = mapper;
    bool is_hashed = problem->job->network->multipath == MULTIPATH_HASHED;
    if (is_hashed && named && named->optimises)
        return solve_hashed(named, problem, routed, error);
    if (!(named ? run_mapper(named, problem, mapping, &routed->loads, error)
                : placement_read(mapper, problem->job, mapping->placement, error)))
        return false;
    if (is_hashed)
        return score_hashed(problem, routed, error);
    bool lacks_paths = problem->routing == ROUTING_FREE && !mapping->has_paths;
    return (!lacks_paths || route_freely(problem, mapping, error)) &&
           mapping_score(problem, mapping, &routed->loads, error);
}

void routed_mapping_free(RoutedMapping *routed) {
    loads_free(&routed->loads);
    mapping_free(&routed->mapping);
}

bool mapping_place(const char *mapper, MappingProblem problem, int *placement, Error *error) {
    Bounds bounds;
    RoutedMapping routed = {0};
    problem.bounds = &bounds;
    bool ok = bounds_compute(problem.pattern, problem.job, &bounds, error) &&
              mapping_solve(mapper, &problem, &routed, error);
    if (ok)
        memcpy(placement, routed.mapping.placement, (size_t)problem.job->ranks * sizeof *placement);
    routed_mapping_free(&routed);
    bounds_free(&bounds);
    return ok;
}
