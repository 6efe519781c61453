#include "topo/bisection.h"

bool network_bisect(const Network *network, const int *slots, double effort, Cut *cut,
                    Error *error) {
    return network_cut(network, slots, -1, effort, cut, error);
}

bool network_cut(const Network *network, const int *slots, int64_t inside, double effort, Cut *cut,
                 Error *error) {
    *cut = (Cut){0};
    Pool pool = {0};
    int *mass = POOL_ARRAY(&pool, int, network->graph.vertices);
    if (!pool_ready(&pool, error))
        return false;
    for (int host = 0; host < network->hosts; host++)
        mass[host] = slots ? slots[host] : network->allocated[host];

    CutProblem problem = {.graph = &network->graph, .mass = mass, .grid = &network->grid};
    problem.target = inside >= 0 ? inside : cut_total_mass(&problem) / 2;
    bool ok =
        cut_find(&problem, cut, error) && (effort == 0 || cut_prove(&problem, effort, cut, error));
    if (!ok)
        cut_free(cut);
    pool_free(&pool);
    return ok;
}
