#include "bench/commands/seating.h"

#include <string.h>

#include "runtime/agree.h"
#include "runtime/topology.h"

static bool place_traffic(const char *mapper, MappingTask settings, const Algorithm *algorithm,
                          const Task *task, int *placement, Error *error) {
    Pattern pattern;
    Bounds bounds = {0};
    Mapping mapping = {0};
    settings.pattern = &pattern;
    settings.bounds = &bounds;
    bool ok = pattern_of_algorithm(algorithm, task, &pattern, error) &&
              bounds_compute(&pattern, settings.job, &bounds, error) &&
              mapping_create(mapper, &settings, &mapping, error);
    if (ok)
        memcpy(placement, mapping.solution.placement, (size_t)task->ranks * sizeof *placement);
    mapping_free(&mapping);
    bounds_free(&bounds);
    pattern_free(&pattern);
    return ok;
}

bool seating_create(const Session *session, const char *mapper, MappingTask settings,
                    const Algorithm *algorithm, const Task *task, Seating *seating, Error *error) {
    *seating = (Seating){.task = *task, .comm = session->comm, .channel = session->channel};
    if (strcmp(mapper, "identity") == 0)
        return true;
    int *placement = POOL_ARRAY(&seating->pool, int, task->ranks),
        *numa = POOL_ARRAY(&seating->pool, int, task->ranks);
    settings.job = &session->job;
    if (!agree(session->comm,
               pool_ready(&seating->pool, error) &&
                   (session->rank > 0 ||
                    place_traffic(mapper, settings, algorithm, task, placement, error)),
               error)) {
        pool_free(&seating->pool);
        return false;
    }
    MPI_Bcast(placement, task->ranks, MPI_INT, 0, session->comm);
    seating->comm = topology_permute(session->comm, &session->job, placement);
    seating->channel = channel_open(seating->comm);
    seating->is_permuted = true;
    gather_ints(session->launch.binding.numa, numa, seating->comm);
    seating->task.placement = placement;
    seating->task.numa = numa;
    return true;
}

void seating_free(Seating *seating) {
    if (!seating->is_permuted)
        return;
    channel_close(&seating->channel);
    MPI_Comm_free(&seating->comm);
    pool_free(&seating->pool);
}
