/* The adapter for METIS, whose multilevel search starts far closer to a good cut than local
 * search can on a large graph. */
#include "topo/cuts/methods.h"

#ifdef HAVE_METIS
#include <math.h>
#include <metis.h>
#include <pthread.h>

/* METIS has one random generator for the whole process, and seeds it at each call. */
static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;

/* METIS wants whole weights whose sum fits its index type, and no parallel edges. */
static void convert(const Graph *graph, idx_t *first, idx_t *peer, idx_t *weight) {
    double total = 0;
    for (int e = 0; e < graph->edge_count; e++)
        total += graph->edges[e].weight;
    double scale = fmin(1e8, 100.0 * graph->edge_count) / total;
    idx_t count = 0;
    for (int v = 0; v < graph->vertices; v++) {
        for (int i = graph->first[v]; i < graph->first[v + 1]; i++) {
            if (i == graph->first[v] || graph->peer[i] != graph->peer[i - 1])
                peer[count++] = graph->peer[i];
            weight[count - 1] += (idx_t)ceil(direction_weight(graph, graph->direction[i]) * scale);
        }
        first[v + 1] = count;
    }
}

bool cut_by_metis(const CutProblem *problem, int seed, bool *inside) {
    const Graph *graph = problem->graph;
    int64_t total = cut_total_mass(problem);
    /* METIS prints complaints about tiny inputs, which need no help anyway. */
    if (graph->vertices < 16 || graph->edge_count == 0 || total > INT32_MAX / 2 ||
        problem->target == 0 || problem->target == total)
        return false;
    Pool pool = {0};
    idx_t vertices = graph->vertices, constraints = 1, parts = 2, weight_cut,
          options[METIS_NOPTIONS];
    idx_t *first = POOL_ARRAY(&pool, idx_t, vertices + 1);
    idx_t *peer = POOL_ARRAY(&pool, idx_t, 2 * (int64_t)graph->edge_count);
    idx_t *weight = POOL_ARRAY(&pool, idx_t, 2 * (int64_t)graph->edge_count);
    idx_t *mass = POOL_ARRAY(&pool, idx_t, vertices), *part = POOL_ARRAY(&pool, idx_t, vertices);
    bool ok = !pool.failed;
    if (ok) {
        convert(graph, first, peer, weight);
        for (int v = 0; v < vertices; v++)
            mass[v] = problem->mass[v];
        real_t share = (real_t)((double)problem->target / (double)total),
               shares[] = {share, 1 - share};
        METIS_SetDefaultOptions(options);
        options[METIS_OPTION_SEED] = seed;
        pthread_mutex_lock(&one_at_a_time);
        ok = METIS_PartGraphRecursive(&vertices, &constraints, first, peer, mass, NULL, weight,
                                      &parts, shares, NULL, options, &weight_cut, part) == METIS_OK;
        pthread_mutex_unlock(&one_at_a_time);
    }
    for (int v = 0; ok && v < vertices; v++)
        inside[v] = part[v] == 0;
    pool_free(&pool);
    return ok;
}
#else
bool cut_by_metis(const CutProblem *problem, int seed, bool *inside) {
    (void)problem, (void)seed, (void)inside;
    return false;
}
#endif
