#include "collectives/analysis.h"

#include "base/arithmetic.h"
#include "collectives/cost.h"

static bool route_transfers(const Schedule *schedule, const Collective *collective,
                            const CollectiveBounds *bounds, Analysis *analysis, Error *error) {
    Pool pool = {0};
    int directions = network_directions(collective->network);
    int *last_round = pool_ints(&pool, directions, -1);
    double *sharing = POOL_ARRAY(&pool, double, directions),
           message = (double)collective_size(collective);
    bool ok = pool_ready(&pool, error);
    Loads *loads = &analysis->loads;
    loads_restart(loads, message);
    for (int64_t i = 0; ok && i < schedule->transfers.count; i++) {
        const Transfer *transfer = &schedule->transfers.items[i];
        analysis->messages += is_message(transfer);
        int from = collective->placement[transfer->from], to = collective->placement[transfer->to];
        Flow flow = router_flow(&loads->router, from, to);
        ok = flow.links >= 0 || fail_without_route(collective->network, from, to, error);
        loads_add_flow(loads, flow, (double)(transfer->length * collective->element));
        for (int link = 0; link < flow.links; link++) {
            int direction = flow.direction[link];
            double before = last_round[direction] == transfer->round ? sharing[direction] : 0;
            sharing[direction] = before + flow.share[link];
            last_round[direction] = transfer->round;
            analysis->contention = max_real(analysis->contention, sharing[direction]);
        }
    }
    const Graph *graph = &collective->network->graph;
    const bool *inside = bounds->cuts.halving.inside;
    for (int direction = 0; ok && direction < directions; direction++)
        if (inside[direction_tail(graph, direction)] != inside[direction_head(graph, direction)])
            analysis->bisection_bytes +=
                loads->traffic[direction] -
                network_background(collective->network, direction) * message;
    pool_free(&pool);
    return ok;
}

/* The informed ranks can at most double in a one-port round. If every transfer crosses a single
 * link, the message also needs a round for each link to the farthest rank. */
static int bound_rounds(const Collective *collective, const CollectiveBounds *bounds,
                        int dilation) {
    if (collective->count == 0 || collective->ranks == 1)
        return 0;
    int rounds = collective->ports == PORTS_ONE ? log2_up(collective->ranks) : 1;
    return dilation == 1 ? max_int(rounds, bounds->eccentricity) : rounds;
}

/* All that one rank sends to another takes one path. */
static bool hash_transfers(const Schedule *schedule, const Collective *collective,
                           Analysis *analysis, Error *error) {
    if (collective->network->multipath != MULTIPATH_HASHED || collective->count == 0)
        return true;
    EdgeVector arcs = {0};
    bool ok = true;
    for (const Transfer *t = schedule->transfers.items;
         ok && t < schedule->transfers.items + schedule->transfers.count; t++)
        ok = VECTOR_PUSH(&arcs, error, (Edge){t->from, t->to, (double)t->length});
    edges_simplify(&arcs, true, MERGE_SUM);
    ok = ok && hashed_load_find(collective->network, &arcs, collective->placement,
                                (double)collective->count, &analysis->hashed, error);
    free(arcs.items);
    return ok;
}

bool analysis_run(const Schedule *schedule, const Collective *collective,
                  const CollectiveBounds *bounds, Analysis *analysis, Error *error) {
    *analysis = (Analysis){.rounds = collective->ranks > 1 ? schedule->rounds : 0};
    bool ok = loads_create(collective->network, &analysis->loads, error) &&
              route_transfers(schedule, collective, bounds, analysis, error) &&
              hash_transfers(schedule, collective, analysis, error) &&
              cost_predict(schedule, collective, &analysis->predicted, error);
    analysis->rounds_bound = bound_rounds(collective, bounds, analysis->loads.dilation);
    if (!ok)
        analysis_free(analysis);
    return ok;
}

void analysis_free(Analysis *analysis) {
    loads_free(&analysis->loads);
}
