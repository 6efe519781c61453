#include "collectives/analysis.h"

#include <math.h>

#include "base/arithmetic.h"
#include "collectives/cost.h"
#include "topo/bisection.h"
#include "topo/cuts/flow.h"

/* Each block from outside must enter a host, and the smaller half of the halving cut. */
static double bound_allgather(const Job *job, const Cut *halving) {
    int larger_half = job->ranks - job->ranks / 2;
    double bound = job->ranks > 1 && halving->weight > 0 ? larger_half / halving->weight : 0;
    for (int host = 0; host < job->network->hosts; host++)
        if (job->slots[host] > 0 && job->slots[host] < job->ranks)
            bound = fmax(bound, (job->ranks - job->slots[host]) /
                                    graph_strength(&job->network->graph, host));
    return bound;
}

bool limits_find(const Job *occupied, const Task *task, Limits *limits, Error *error) {
    const Network *network = occupied->network;
    const Graph *graph = &network->graph;
    *limits = (Limits){0};
    Pool pool = {0};
    bool *has_rank = POOL_ARRAY(&pool, bool, graph->vertices);
    int *distance = pool_ints(&pool, graph->vertices, -1),
        *order = POOL_ARRAY(&pool, int, graph->vertices);
    if (!pool_ready(&pool, error))
        return false;

    int source = task->placement[task->root];
    graph_search(graph, source, network_first_relay(network), distance, order);
    for (int host = 0; host < network->hosts; host++) {
        has_rank[host] = occupied->slots[host] > 0;
        if (has_rank[host])
            limits->eccentricity = max_int(limits->eccentricity, distance[host]);
    }
    double narrowest = INFINITY;
    bool ok = flow_narrowest_cut(graph, source, has_rank, &narrowest, error) &&
              network_bisect(network, occupied->slots, 0, &limits->halving, error);
    limits->bound = 1 / narrowest; /* one copy of the message must cross any cut */
    if (ok && task->operation == OPERATION_ALLGATHER)
        limits->bound = fmax(limits->bound, bound_allgather(occupied, &limits->halving));
    pool_free(&pool);
    return ok;
}

void limits_free(Limits *limits) {
    cut_free(&limits->halving);
}

static bool route_transfers(const Schedule *schedule, const Task *task, const Limits *limits,
                            Analysis *analysis, Error *error) {
    Pool pool = {0};
    int directions = network_directions(task->network);
    int *last_round = pool_ints(&pool, directions, -1),
        *sharing = POOL_ARRAY(&pool, int, directions);
    bool ok = pool_ready(&pool, error);
    Loads *loads = &analysis->loads;
    for (int64_t i = 0; ok && i < schedule->transfers.count; i++) {
        const Transfer *transfer = &schedule->transfers.items[i];
        int from = task->placement[transfer->from], to = task->placement[transfer->to];
        ok = loads_add(loads, from, to, (double)transfer->length, error);
        for (int hop = 0; ok && hop < loads->last_hops; hop++) {
            int direction = loads->router.path[hop];
            sharing[direction] =
                last_round[direction] == transfer->round ? sharing[direction] + 1 : 1;
            last_round[direction] = transfer->round;
            analysis->contention = max_int(analysis->contention, sharing[direction]);
        }
    }
    const Graph *graph = &task->network->graph;
    const bool *inside = limits->halving.inside;
    for (int direction = 0; ok && direction < directions; direction++)
        if (inside[direction_tail(graph, direction)] != inside[direction_head(graph, direction)])
            analysis->bisection_bytes += loads->traffic[direction];
    pool_free(&pool);
    return ok;
}

/* The informed ranks can at most double in a one-port round. If every transfer crosses a single
 * link, the message also needs a round for each link to the farthest rank. */
static int bound_rounds(const Task *task, const Limits *limits, int dilation) {
    if (task->size == 0 || task->ranks == 1)
        return 0;
    int rounds = task->ports == PORTS_ONE ? log2_up(task->ranks) : 1;
    return dilation == 1 ? max_int(rounds, limits->eccentricity) : rounds;
}

bool analysis_run(const Schedule *schedule, const Task *task, const Limits *limits,
                  Analysis *analysis, Error *error) {
    *analysis = (Analysis){.rounds = schedule->rounds, .transfers = schedule->transfers.count};
    bool ok = loads_create(task->network, &analysis->loads, error) &&
              route_transfers(schedule, task, limits, analysis, error) &&
              cost_predict(schedule, task, &analysis->predicted, error);
    analysis->rounds_bound = bound_rounds(task, limits, analysis->loads.dilation);
    if (!ok)
        analysis_free(analysis);
    return ok;
}

void analysis_free(Analysis *analysis) {
    loads_free(&analysis->loads);
}
