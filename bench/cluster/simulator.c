#include "bench/cluster/simulator.h"

#include <mpi.h>

#ifdef SMPI_H
#include <math.h>
#include <string.h>

#include "bench/cluster/simgrid.h"
#include "collectives/cost.h"
#include "collectives/operations/operation.h"
#include "topo/route.h"

/* The ranks are given nothing but their words, like any others. */
static const Job *current;

typedef struct {
    Router router;
    int (*rank_main)(char **words);
    char **words;
    int status;
} Simulation;

static int route(void *context, int from, int to, const int **directions) {
    Router *router = &((Simulation *)context)->router;
    *directions = router->path;
    return router_path(router, from, to);
}

static void run_rank(void *context, int rank) {
    Simulation *simulation = context;
    int status = simulation->rank_main(simulation->words);
    if (rank == 0)
        simulation->status = status;
}

/* Only a collective and a student's code give their sends an order. Returns how many ports each
 * rank needs, or can have.
 */
static int number_ports(const Job *job, int *port) {
    enum { MOST_PORTS = 1 << 18 };
    const Graph *graph = &job->network->graph;
    int most = 0;
    for (int host = 0; host < job->network->hosts; host++) {
        for (int i = 0; i < graph_degree(graph, host); i++)
            port[graph->direction[graph->first[host] + i]] = i;
        most = max_int(most, graph_degree(graph, host));
    }
    return min_int(most, MOST_PORTS / job->ranks);
}

bool simulator_enter(char *const *words, Error *error) {
    (void)words, (void)error;
    return true;
}

bool simulator_run(const Job *job, int (*rank_main)(char **words), char **words, int *status,
                   Error *error) {
    const Network *network = job->network;
    Simulation simulation = {.rank_main = rank_main, .words = words};
    Pool pool = {0};
    double *bandwidth = POOL_ARRAY(&pool, double, network_directions(network));
    int *port = POOL_ARRAY(&pool, int, network_directions(network));
    bool ok = pool_ready(&pool, error) && router_create(network, &simulation.router, error);
    for (int d = 0; ok && d < network_directions(network); d++)
        bandwidth[d] = network->rate / 8 * direction_weight(&network->graph, d);
    current = job;
    Model model = model_nominal(network);
    double overhead = fmin(model.costs.overhead, model.latency / 2);
    SimgridPlatform platform = {.directions = network_directions(network),
                                .bandwidth = bandwidth,
                                .copy_bandwidth = model.costs.copy_rate / 8,
                                .overhead = overhead,
                                .flight = model.latency - 2 * overhead,
                                .inside_flight = fmax(0, model.costs.inside_latency - 2 * overhead),
                                .ports =
                                    ok && (operation_find(words[0]) || strcmp(words[0], "lab") == 0)
                                        ? number_ports(job, port)
                                        : 0,
                                .port = port,
                                .ranks = job->ranks,
                                .placement = job->identity,
                                .context = &simulation,
                                .route = route,
                                .run_rank = run_rank};
    ok = ok && (simgrid_run_ranks(&platform) == job->ranks ||
                FAIL_RUN(error, "the simulated ranks are deadlocked"));
    current = NULL;
    *status = simulation.status;
    router_free(&simulation.router);
    pool_free(&pool);
    return ok;
}

const Job *simulated_job(void) {
    return current;
}

void simulated_sleep(double seconds) {
    simgrid_sleep(seconds);
}
#else
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "bench/build.h"
#include "bench/cluster/child.h"

bool simulator_enter(char *const *words, Error *error) {
    char path[PATH_MAX];
    if (!build_find_companion(SIMULATOR_PROGRAM, path))
        return FAIL_INPUT(error, "simulate needs SimGrid, which this build lacks; install "
                                 "libsimgrid-dev and g++, or set SIMGRID_DIR, and run make again");
    Pool pool = {0};
    char **all = words_join(&pool, (char *[]){path, "simulate", NULL}, words);
    if (!pool_ready(&pool, error))
        return false;
    execv(path, all);
    pool_free(&pool);
    return FAIL_RUN(error, "cannot run %s: %s", path, strerror(errno));
}

bool simulator_run(const Job *job, int (*rank_main)(char **words), char **words, int *status,
                   Error *error) {
    (void)job, (void)rank_main, (void)words, (void)status;
    return FAIL_RUN(error, "only " SIMULATOR_PROGRAM " can simulate");
}

const Job *simulated_job(void) {
    return NULL;
}

void simulated_sleep(double seconds) {
    (void)seconds;
}
#endif
