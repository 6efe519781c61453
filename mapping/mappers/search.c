/* Simulated annealing on the true routed congestion. A move swaps two ranks, or takes one to a
 * spare slot, and reroutes only their own edges. Under free routing each such edge takes its
 * cheapest path, and some moves only reroute. */
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "mapping/mappers/mapper.h"
#include "mapping/mappers/rivals.h"
#include "mapping/mappers/trial_loads.h"

#define EFFORT 5e8          /* steps, of a link crossed each */
#define MOVES_PER_RANK 2500 /* in one annealing, if the effort allows */
#define WARM 0.25           /* the first annealing keeps the shape of its start */
#define HOT 0.9             /* later ones forget it */
#define COLD 0.04

enum {
    FEW_RANKS = 32,
    ANNEALINGS = 24,
    PATIENCE = 8 /* annealings with no gain */,
    SLOT_LIMIT = 1 << 25
};

typedef struct {
    const MappingProblem *problem;
    Mapping now, trial, *best; /* `trial` holds only the paths of the move on trial */
    Graph edges;               /* the logical edges; each stands for a leading arc */
    int64_t *arc_of;
    double *back, unit; /* the weight against each edge; the mean weight of an arc */
    int *first_slot, *occupant, *slot_of, *host_of_slot;
    int *moved, moved_count; /* the edges of the move on trial */
    bool moves_ranks;
    TrialLoads loads;
    Router router;
    Random random;
    Pool pool;
} Search;

static int *path_of(const Mapping *mapping, int64_t arc) {
    return mapping->paths.directions + arc * mapping->paths.stride;
}

/* Adds an edge's traffic between its ranks' present hosts, or with `sign` -1 takes it away. */
static void shift_edge(Search *s, int edge, double sign) {
    const Edge *ends = &s->edges.edges[edge];
    int from = s->now.placement[ends->from], to = s->now.placement[ends->to];
    double forth = sign * ends->weight, back = sign * s->back[edge];
    if (s->problem->routing == ROUTING_FIXED) {
        trial_loads_add(&s->loads, router_flow(&s->router, from, to), forth, 0);
        if (back != 0)
            trial_loads_add(&s->loads, router_flow(&s->router, to, from), back, 0);
        return;
    }
    int64_t arc = s->arc_of[edge];
    Mapping *holder = sign > 0 ? &s->trial : &s->now;
    if (sign > 0)
        holder->paths.hops[arc] =
            trial_loads_cheapest_path(&s->loads, from, to, forth, back, path_of(holder, arc));
    Flow flow = flow_along(&s->router, path_of(holder, arc), holder->paths.hops[arc]);
    trial_loads_add(&s->loads, flow, forth, back);
}

static void keep_move(Search *s) {
    trial_loads_settle(&s->loads, true);
    for (int i = 0; s->problem->routing == ROUTING_FREE && i < s->moved_count; i++) {
        int64_t arc = s->arc_of[s->moved[i]];
        s->now.paths.hops[arc] = s->trial.paths.hops[arc];
        memcpy(path_of(&s->now, arc), path_of(&s->trial, arc),
               (size_t)s->trial.paths.hops[arc] * sizeof(int));
    }
}

static void swap_slots(Search *s, int a, int b) {
    int ranks[] = {s->occupant[b], s->occupant[a]}, slots[] = {a, b};
    for (int i = 0; i < 2; i++) {
        s->occupant[slots[i]] = ranks[i];
        if (ranks[i] >= 0)
            s->now.placement[ranks[i]] = s->host_of_slot[s->slot_of[ranks[i]] = slots[i]];
    }
}

static int random_peer(Search *s, const Graph *graph, int vertex) {
    int degree = graph_degree(graph, vertex);
    return degree > 0 ? graph->peer[graph->first[vertex] + random_below(&s->random, degree)]
                      : vertex;
}

/* Mostly a slot at or near the host of one of the rank's partners. */
static int choose_slot(Search *s, int rank) {
    const Network *network = s->problem->job->network;
    int node = s->now.placement[random_peer(s, &s->edges, rank)];
    for (int steps = random_below(&s->random, 3); steps > 0 || node >= network->hosts; steps--)
        node = random_peer(s, &network->graph, node);
    int first = s->first_slot[node], count = s->first_slot[node + 1] - first;
    if (count == 0 || random_below(&s->random, 16) == 0)
        return random_below(&s->random, s->first_slot[network->hosts]);
    return first + random_below(&s->random, count);
}

static void list_edges(Search *s, int rank, int except) {
    for (int i = rank < 0 ? 0 : s->edges.first[rank]; rank >= 0 && i < s->edges.first[rank + 1];
         i++)
        if (s->edges.peer[i] != except)
            s->moved[s->moved_count++] = s->edges.direction[i] / 2;
}

static void try_move(Search *s, double temperature) {
    bool is_free = s->problem->routing == ROUTING_FREE;
    int rank = random_below(&s->random, s->problem->job->ranks), from = s->slot_of[rank];
    int to = s->moves_ranks && (!is_free || random_below(&s->random, 4) > 0) ? choose_slot(s, rank)
                                                                             : from;
    s->loads.steps += 8;
    if (!is_free && s->host_of_slot[to] == s->host_of_slot[from])
        return;
    s->moved_count = 0;
    list_edges(s, rank, -1);
    int other = to != from ? s->occupant[to] : random_below(&s->random, s->problem->job->ranks);
    if (other != rank)
        list_edges(s, other, rank);
    if (is_free)
        random_shuffle(&s->random, s->moved, s->moved_count);

    for (int i = 0; i < s->moved_count; i++)
        shift_edge(s, s->moved[i], -1);
    swap_slots(s, from, to);
    for (int i = 0; i < s->moved_count; i++)
        shift_edge(s, s->moved[i], 1);
    if (trial_loads_strain_change(&s->loads) <= -temperature * log(1 - random_unit(&s->random))) {
        keep_move(s);
    } else {
        trial_loads_settle(&s->loads, false);
        swap_slots(s, from, to);
    }
}

/* Keeps the present state if it beats the best. */
static void review(Search *s) {
    double most = trial_loads_congestion(&s->loads);
    s->now.congestion = most * s->unit;
    s->now.hop_traffic = -s->loads.background * s->unit;
    for (int d = 0; d < network_directions(s->problem->job->network); d++)
        s->now.hop_traffic += s->loads.load[d] * s->unit;
    if (fabs(s->now.congestion - s->best->congestion) < 1e-9 * s->now.congestion)
        s->now.congestion = s->best->congestion;
    if (mapping_beats(&s->now, s->best))
        mapping_copy(s->problem, &s->now, s->best);
    trial_loads_set_record(&s->loads, s->best->congestion / s->unit);
    s->loads.steps += s->problem->job->ranks;
}

/* Cools over `moves` or until step `last_step`, whichever comes first. False if the search is over.
 */
static bool anneal(Search *s, double start, double moves, double last_step) {
    double first_step = s->loads.steps, temperature = start;
    for (int64_t move = 0;; move++) {
        if (move % 256 == 0) {
            double progress = fmax((double)move / moves,
                                   (s->loads.steps - first_step) / (last_step - first_step));
            bool goes_on = problem_goes_on(s->problem, "search", s->best->congestion);
            if (progress >= 1 || !goes_on) {
                review(s);
                return goes_on;
            }
            temperature = start * pow(COLD / start, progress);
        }
        try_move(s, temperature);
        if (s->loads.at_record == 0)
            review(s);
    }
}

static bool list_logical_edges(Search *s, Error *error) {
    const Pattern *pattern = s->problem->pattern;
    Edge *leading = POOL_ARRAY(&s->pool, Edge, pattern->arcs.count);
    s->arc_of = POOL_ARRAY(&s->pool, int64_t, pattern->arcs.count);
    s->back = POOL_ARRAY(&s->pool, double, pattern->arcs.count);
    s->moved = POOL_ARRAY(&s->pool, int, 2 * pattern->arcs.count);
    if (!pool_ready(&s->pool, error))
        return false;
    for (int64_t arc = 0; arc < pattern->arcs.count; arc++)
        s->unit += pattern->arcs.items[arc].weight / (double)pattern->arcs.count;
    if (pattern->arcs.count == 0)
        s->unit = 1;
    int count = 0;
    for (int64_t arc = 0; arc < pattern->arcs.count; arc++) {
        Edge ends = pattern->arcs.items[arc];
        int64_t reverse = arc_reverse(pattern, arc);
        if (reverse >= 0 && ends.from > ends.to)
            continue;
        s->arc_of[count] = arc;
        s->back[count] = reverse >= 0 ? pattern->arcs.items[reverse].weight / s->unit : 0;
        leading[count++] = (Edge){ends.from, ends.to, ends.weight / s->unit};
    }
    return graph_create(pattern->ranks, leading, count, &s->edges, error);
}

static bool seat_ranks(Search *s, Error *error) {
    const Job *job = s->problem->job;
    int hosts = job->network->hosts;
    if (job->slot_count > SLOT_LIMIT)
        return FAIL_LIMIT(error, "it is for at most %d slots", SLOT_LIMIT);
    s->first_slot = POOL_ARRAY(&s->pool, int, hosts + 1);
    s->occupant = pool_ints(&s->pool, job->slot_count, -1);
    s->host_of_slot = POOL_ARRAY(&s->pool, int, job->slot_count);
    s->slot_of = POOL_ARRAY(&s->pool, int, job->ranks);
    int *taken = POOL_ARRAY(&s->pool, int, hosts);
    s->loads = trial_loads_create(&s->pool, job->network, s->unit);
    if (!pool_ready(&s->pool, error))
        return false;
    for (int host = 0; host < hosts; host++) {
        s->first_slot[host + 1] = s->first_slot[host] + job->slots[host];
        for (int slot = s->first_slot[host]; slot < s->first_slot[host + 1]; slot++)
            s->host_of_slot[slot] = host;
    }
    for (int rank = 0; rank < job->ranks; rank++) {
        int host = s->now.placement[rank];
        s->occupant[s->slot_of[rank] = s->first_slot[host] + taken[host]++] = rank;
    }
    return true;
}

/* Under free routing, a start that has no paths begins with the leading arcs' fixed routes. */
static bool load_start(Search *s, Error *error) {
    bool is_free = s->problem->routing == ROUTING_FREE;
    for (int edge = 0; edge < s->edges.edge_count; edge++) {
        const Edge *ends = &s->edges.edges[edge];
        int64_t arc = s->arc_of[edge];
        int hops = s->now.has_paths ? s->now.paths.hops[arc] : 0;
        if (!s->now.has_paths && !router_require_path(&s->router, s->now.placement[ends->from],
                                                      s->now.placement[ends->to], &hops, error))
            return false;
        if (!is_free) {
            shift_edge(s, edge, 1);
            continue;
        }
        if (!s->now.has_paths)
            memcpy(path_of(&s->now, arc), s->router.path, (size_t)hops * sizeof(int));
        s->now.paths.hops[arc] = hops;
        Flow flow = flow_along(&s->router, path_of(&s->now, arc), hops);
        trial_loads_add(&s->loads, flow, ends->weight, s->back[edge]);
    }
    trial_loads_settle(&s->loads, true);
    s->now.has_paths = is_free;
    s->best->congestion = s->best->hop_traffic = INFINITY;
    review(s);
    return true;
}

static void explore(Search *s) {
    double share = s->moves_ranks ? 1 : 0.02, effort = s->problem->effort,
           last_step = s->loads.steps + EFFORT * effort * share,
           moves = MOVES_PER_RANK * s->problem->job->ranks * share;
    for (int i = 0, fruitless = 0;
         i < ANNEALINGS * effort && fruitless < PATIENCE * effort && s->loads.steps < last_step;
         i++) {
        double before = s->best->congestion;
        if (!anneal(s, i == 0 ? WARM : HOT, moves, last_step))
            return;
        fruitless = s->best->congestion < before ? 0 : fruitless + 1;
    }
}

/* Ever longer annealings that keep the shape of the start, for as long as they gain. */
static void polish(Search *s) {
    double before = INFINITY;
    for (int share = 64; share >= 1 && s->best->congestion < before; share /= 4) {
        before = s->best->congestion;
        if (!anneal(s, WARM, MOVES_PER_RANK * s->problem->job->ranks,
                    s->loads.steps + 1 + EFFORT * s->problem->effort / share))
            return;
    }
}

/* There a hot annealing never gets back to the compact parts that it melts. */
static bool is_large_fabric(const MappingProblem *problem) {
    const Network *network = problem->job->network;
    bool is_tree = network->graph.edge_count < network->graph.vertices;
    return network->switches > 0 && problem->job->ranks > FEW_RANKS &&
           (is_tree || problem->job->ranks > 2 * job_hosts(problem->job));
}

static bool search(const MappingProblem *problem, bool moves_ranks, Mapping *mapping,
                   Error *error) {
    Search s = {
        .problem = problem, .best = mapping, .moves_ranks = moves_ranks, .random = {problem->seed}};
    bool ok = mapping_create(problem, &s.now, error) && mapping_create(problem, &s.trial, error);
    if (ok)
        mapping_copy(problem, mapping, &s.now);
    ok = ok && list_logical_edges(&s, error) && seat_ranks(&s, error) &&
         router_create(problem->job->network, &s.router, error) && load_start(&s, error);

    if (ok && s.edges.edge_count > 0)
        (moves_ranks && is_large_fabric(problem) ? polish : explore)(&s);
    router_free(&s.router);
    graph_free(&s.edges);
    pool_free(&s.pool);
    mapping_free(&s.trial);
    mapping_free(&s.now);
    return ok;
}

static bool search_as_rival(const MappingProblem *problem, int index, const void *context,
                            Mapping *mapping, Error *error) {
    (void)context;
    MappingProblem own = rival_problem(problem, index);
    return search(&own, true, mapping, error);
}

bool map_search(const MappingProblem *problem, Mapping *mapping, Error *error) {
    return rivals_run(problem, rivals_for_effort(problem), search_as_rival, NULL, mapping, error);
}

bool route_freely(const MappingProblem *problem, Mapping *mapping, Error *error) {
    return search(problem, false, mapping, error);
}
