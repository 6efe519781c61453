/* What a mapper is given, and what it gives back. */
#pragma once

#include "mapping/bounds.h"
#include "mapping/load.h"

typedef enum {
    ROUTING_FIXED, /* the network's own */
    ROUTING_FREE,  /* the mapper picks one path for each logical edge, used in both directions */
} Routing;

/* Is told the least congestion so far, many times a second. Once it is false, it must stay so:
 * the searches then end, and keep their best. */
typedef bool Watcher(const char *mapper, double congestion);

typedef struct {
    const Pattern *pattern;
    const Job *job; /* has as many ranks as the pattern */
    const Bounds *bounds;
    uint64_t seed;
    double effort; /* scales every search; at 1, each takes a few seconds at most */
    Routing routing;
    Watcher *watcher; /* or NULL */
} MappingTask;

/* Under free routing, the path of each logical edge, kept under its leading arc. */
typedef struct {
    int stride;      /* room for one path */
    int *hops;       /* by arc */
    int *directions; /* [arc][hop] */
} Paths;

typedef struct {
    int *placement;
    Paths paths;
    bool has_paths;                 /* they belong to this placement */
    bool proven;                    /* an exact search has shown that no placement is better */
    const char *mapper;             /* the one that found it */
    double congestion, hop_traffic; /* set by solution_score */
    Pool pool;
} Solution;

/* Call solution_free also after a failure. */
bool solution_create(const MappingTask *task, Solution *solution, Error *error);
void solution_copy(const MappingTask *task, const Solution *from, Solution *to);
void solution_free(Solution *solution);

/* Of an arc and its reverse, the one from the lower rank leads. An arc with no reverse leads too.
 * Returns the index of the reverse, or -1. */
int64_t arc_reverse(const Pattern *pattern, int64_t arc);

/* Puts an arc's route in router->path: its own path if the solution has them, else the fixed one.
 */
bool solution_route(const MappingTask *task, const Solution *solution, int64_t arc, Router *router,
                    int *hops, Error *error);

/* Replaces the loads by the solution's, in messages of weight 1, and sets its figures. */
bool solution_score(const MappingTask *task, Solution *solution, Loads *loads, Error *error);

/* Less congestion, or the same with fewer hop-bytes. */
bool solution_beats(const Solution *a, const Solution *b);

static inline bool task_is_met(const MappingTask *task, double congestion) {
    return congestion <= task->bounds->best * (1 + 1e-9);
}

static inline bool task_goes_on(const MappingTask *task, const char *mapper, double congestion) {
    return !task_is_met(task, congestion) && (!task->watcher || task->watcher(mapper, congestion));
}
