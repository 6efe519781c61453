/* Tries every mapper that applies, and keeps the least congestion, then the fewest hop-bytes. It
 * starts from identity, so it is never worse, and it stops at the bound. */
#include "mapping/mappers/mapper.h"

static bool try_mapper(const Mapper *mapper, const MappingTask *task, Solution *best,
                       Solution *trial, Loads *loads, Error *error) {
    trial->has_paths = trial->proven = false;
    if (mapper->improves)
        solution_copy(task, best, trial);
    if (!mapper->map(task, trial, error))
        return error->kind != ERROR_RUN;

    /* Under free routing the search chooses all paths anyway, so others get only a quick routing.
     */
    MappingTask quick = *task;
    quick.effort /= 10;
    if ((task->routing == ROUTING_FREE && !trial->has_paths &&
         !route_freely(&quick, trial, error)) ||
        !solution_score(task, trial, loads, error))
        return false;
    trial->mapper = mapper->name;
    if (solution_beats(trial, best))
        solution_copy(task, trial, best);
    best->proven = trial->proven;
    return true;
}

bool map_best(const MappingTask *task, Solution *best, Error *error) {
    Solution trial;
    Loads loads = {0};
    bool ok = solution_create(task, &trial, error) &&
              loads_create(task->job->network, &loads, error) && map_identity(task, best, error) &&
              (task->routing == ROUTING_FIXED || route_freely(task, best, error)) &&
              solution_score(task, best, &loads, error);
    best->mapper = MAPPERS[0].name;
    for (const Mapper *mapper = MAPPERS + 1;
         ok && mapper->map != map_best && task_goes_on(task, mapper->name, best->congestion);
         mapper++)
        ok = try_mapper(mapper, task, best, &trial, &loads, error);
    loads_free(&loads);
    solution_free(&trial);
    return ok;
}
