#include "mapping/task.h"

#include <math.h>
#include <string.h>

#define PATH_ENTRY_LIMIT 2e7

bool solution_create(const MappingTask *task, Solution *solution, Error *error) {
    *solution = (Solution){.congestion = INFINITY, .hop_traffic = INFINITY};
    solution->placement = POOL_ARRAY(&solution->pool, int, task->job->ranks);
    if (task->routing == ROUTING_FREE) {
        int64_t arcs = task->pattern->arcs.count;
        int nodes = task->job->network->graph.vertices;
        if ((double)arcs * nodes > PATH_ENTRY_LIMIT)
            return FAIL_LIMIT(
                error,
                "arcs times nodes is past the limit of %.0e for free routing; use --routing fixed",
                PATH_ENTRY_LIMIT);
        solution->paths = (Paths){nodes, POOL_ARRAY(&solution->pool, int, arcs),
                                  POOL_ARRAY(&solution->pool, int, arcs *nodes)};
    }
    return pool_ready(&solution->pool, error);
}

void solution_copy(const MappingTask *task, const Solution *from, Solution *to) {
    memcpy(to->placement, from->placement, (size_t)task->job->ranks * sizeof *to->placement);
    for (int64_t arc = 0, stride = from->paths.stride;
         from->has_paths && arc < task->pattern->arcs.count; arc++) {
        to->paths.hops[arc] = from->paths.hops[arc];
        memcpy(to->paths.directions + arc * stride, from->paths.directions + arc * stride,
               (size_t)from->paths.hops[arc] * sizeof(int));
    }
    *to = (Solution){to->placement, to->paths,        from->has_paths,   from->proven,
                     from->mapper,  from->congestion, from->hop_traffic, to->pool};
}

void solution_free(Solution *solution) {
    pool_free(&solution->pool);
}

int64_t arc_reverse(const Pattern *pattern, int64_t arc) {
    const Edge *reverse =
        edges_find(&pattern->arcs, pattern->arcs.items[arc].to, pattern->arcs.items[arc].from);
    return reverse ? reverse - pattern->arcs.items : -1;
}

bool solution_route(const MappingTask *task, const Solution *solution, int64_t arc, Router *router,
                    int *hops, Error *error) {
    const Edge *ends = &task->pattern->arcs.items[arc];
    if (!solution->has_paths)
        return router_require_path(router, solution->placement[ends->from],
                                   solution->placement[ends->to], hops, error);
    int64_t reverse = ends->from > ends->to ? arc_reverse(task->pattern, arc) : -1,
            leading = reverse >= 0 ? reverse : arc;
    const int *path = solution->paths.directions + leading * solution->paths.stride;
    *hops = solution->paths.hops[leading];
    for (int hop = 0; hop < *hops; hop++)
        router->path[hop] = leading == arc ? path[hop] : path[*hops - 1 - hop] ^ 1;
    return true;
}

bool solution_score(const MappingTask *task, Solution *solution, Loads *loads, Error *error) {
    loads_clear(loads);
    for (int64_t arc = 0; arc < task->pattern->arcs.count; arc++) {
        int hops;
        if (!solution_route(task, solution, arc, &loads->router, &hops, error))
            return false;
        loads_add_path(loads, hops, task->pattern->arcs.items[arc].weight);
    }
    solution->congestion = congestion(task->job->network, loads->traffic, NULL);
    solution->hop_traffic = loads->hop_traffic;
    return true;
}

bool solution_beats(const Solution *a, const Solution *b) {
    return a->congestion < b->congestion * (1 - 1e-9) ||
           (a->congestion <= b->congestion && a->hop_traffic < b->hop_traffic * (1 - 1e-9));
}
