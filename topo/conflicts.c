#include "topo/conflicts.h"

#include <math.h>

#include "base/random.h"
#include "topo/route.h"

enum { TRIAL_LIMIT = 20000, RETRY_LIMIT = 200 };
#define EFFORT 2e8 /* nodes visited, should each route need a search of its own */

/* binomial(free, length) / binomial(links, length) */
double conflict_free_chance(double links, double length, int path) {
    double free_links = links - (path - 1) * length;
    if (free_links < length)
        return 0;
    return exp(lgamma(free_links + 1) - lgamma(free_links - length + 1) - lgamma(links + 1) +
               lgamma(links - length + 1));
}

typedef struct {
    Router router;
    Random random;
    int *hosts, host_count;
    int *held_in; /* by link: the last trial that took it */
} Simulation;

static bool try_path(Simulation *s, int trial) {
    int from = random_below(&s->random, s->host_count);
    int to = (from + 1 + random_below(&s->random, s->host_count - 1)) % s->host_count;
    int hops = router_path(&s->router, s->hosts[from], s->hosts[to]);
    for (int hop = 0; hop < hops; hop++)
        if (s->held_in[s->router.path[hop] / 2] == trial)
            return false;
    for (int hop = 0; hop < hops; hop++)
        s->held_in[s->router.path[hop] / 2] = trial;
    return hops > 0;
}

bool conflict_free_simulate(const Network *network, int paths, uint64_t seed, double *chance,
                            Error *error) {
    Pool pool = {0};
    Simulation s = {.random = {seed},
                    .hosts = POOL_ARRAY(&pool, int, network->hosts),
                    .held_in = pool_ints(&pool, network->graph.edge_count, -1)};
    int *tries = POOL_ARRAY(&pool, int, paths), *successes = POOL_ARRAY(&pool, int, paths);
    bool ok = pool_ready(&pool, error) && router_create(network, &s.router, error);
    for (int host = 0; ok && host < network->hosts; host++)
        if (network->allocated[host])
            s.hosts[s.host_count++] = host;

    /* Only a path's first try counts. Further tries just put it in place for the next. */
    int trials = (int)fmax(100, fmin(TRIAL_LIMIT, EFFORT / paths / network->graph.vertices));
    for (int trial = 0; s.host_count > 1 && trial < trials; trial++) {
        for (int path = 0, retries = 0; path < paths && retries < RETRY_LIMIT; path++) {
            for (retries = 0; retries < RETRY_LIMIT && !try_path(&s, trial);)
                retries++;
            tries[path]++;
            successes[path] += retries == 0;
        }
    }
    for (int path = 0; ok && path < paths; path++)
        chance[path] = tries[path] ? (double)successes[path] / tries[path] : NAN;
    router_free(&s.router);
    pool_free(&pool);
    return ok;
}
