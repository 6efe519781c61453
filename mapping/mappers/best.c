/* Tries the other mappers, and keeps the least congestion, then the fewest hop-bytes. It starts
 * from identity, so it is never worse, and it stops at the bound. */
#include <math.h>
#include <string.h>

#include "mapping/load.h"
#include "mapping/mappers/mapper.h"

bool map_best(const MappingTask *task, int *placement, Error *error) {
    const Network *network = task->job->network;
    Pool pool = {0};
    int *candidate = POOL_ARRAY(&pool, int, task->job->ranks);
    bool ok = pool_ready(&pool, error);
    double least = INFINITY, least_hops = INFINITY;
    for (const Mapper *mapper = MAPPERS;
         ok && mapper->map != map_best && least > task->bounds->best; mapper++) {
        Loads loads = {0};
        ok = mapper->map(task, candidate, error) && loads_create(network, &loads, error) &&
             loads_add_pattern(&loads, task->pattern, candidate, error);
        double routed = ok ? congestion(network, loads.traffic, NULL) : INFINITY;
        if (ok && (routed < least || (routed == least && loads.hop_traffic < least_hops))) {
            least = routed;
            least_hops = loads.hop_traffic;
            memcpy(placement, candidate, (size_t)task->job->ranks * sizeof *placement);
        }
        loads_free(&loads);
    }
    pool_free(&pool);
    return ok;
}
