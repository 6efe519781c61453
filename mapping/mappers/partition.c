/* Cuts the pattern along the network's tiers, from the top down, so that the busiest links of each
 * tier carry the least. The parts may differ in size and in capacity.
 *
 * Each tier is a tournament. Many starts are smoothed briefly, and the better half goes on to a
 * longer round. A tier whose links are far from the busiest gets one start and one round. */
#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/parallel.h"
#include "mapping/growth.h"
#include "mapping/mappers/mapper.h"
#include "mapping/partition/tiered.h"

#define EFFORT 1.2e9 /* ranks times their neighbours, over the sweeps of one round */
#define FIRST_SWEEPS 150
#define IDLE 0.7 /* of the busiest tier's load: a tier below this does not matter */
enum { STARTS = 16, FEWEST_SWEEPS = 30 };

typedef struct {
    int *part;
    double *cut, load;
    Random random;
} Entry;

typedef struct {
    Partitioning partitioning;
    const int *parent_of; /* by rank */
    bool shuffled, fenced;
    int round, sweeps;
    Entry entry[STARTS];
} Tournament;

static bool play(void *context, int index, Error *error) {
    Tournament *t = context;
    Entry *entry = &t->entry[index];
    Random random = entry->random; /* a copy, since the entries share cache lines */
    bool ok = true;
    if (t->round == 0) {
        memcpy(entry->part, t->parent_of, (size_t)t->partitioning.graph->vertices * sizeof(int));
        ok = parts_by_halving(&t->partitioning, index % 4 != 1, t->shuffled && index > 0, &random,
                              entry->part, error);
    }
    ok = ok && parts_smooth(&t->partitioning, 0.6 + 0.6 * random_unit(&random), t->sweeps,
                            t->fenced, &random, entry->part, error);
    entry->load = parts_weigh(&t->partitioning, entry->part, entry->cut);
    entry->random = random;
    return ok;
}

static void rank_entries(Tournament *t, int count) {
    for (int i = 1; i < count; i++) {
        Entry entry = t->entry[i];
        int at = i;
        for (; at > 0 && entry.load < t->entry[at - 1].load; at--)
            t->entry[at] = t->entry[at - 1];
        t->entry[at] = entry;
    }
}

/* The winner is entry 0. It ends early at a load of `enough`, or after two rounds with no gain. */
static bool hold(Tournament *t, const MappingProblem *problem, bool matters, double enough,
                 Error *error) {
    const Graph *graph = t->partitioning.graph;
    double sweeps =
               fmin(STARTS * FIRST_SWEEPS, EFFORT / (graph->vertices + 2 * graph->edge_count)) *
               problem->effort,
           before = INFINITY;
    int players = matters ? (int)fmax(2, fmin(STARTS, sweeps / FIRST_SWEEPS)) : 1;
    sweeps = fmin(matters ? sweeps : fmin(sweeps / 4, FIRST_SWEEPS), 1e8);
    for (int round = 0, fruitless = 0; fruitless < 2; round++) {
        t->round = round;
        t->sweeps = (int)fmax(FEWEST_SWEEPS, sweeps / players);
        if (!parallel_run(players, play, t, error))
            return false;
        rank_entries(t, players);
        double load = t->entry[0].load;
        if (players <= 2 || load <= enough || !problem_goes_on(problem, "partition", load))
            break;
        fruitless = load < before ? 0 : fruitless + 1;
        before = load;
        players = max_int(2, players / 2);
    }
    return true;
}

/* A guess at the busiest load of a tier. */
static double guess_load(const Parts *parts, const double *cut_guess) {
    double most = 0;
    for (int i = 0; i < parts->count; i++)
        most = fmax(most, cut_guess[parts->size[i]] / parts->capacity[i]);
    return most;
}

/* A tier that is much busier than those above it may move ranks across their borders too. */
static bool cut_tiers(const MappingProblem *problem, const TieredParts *tiered, Tournament *t,
                      const double *cut_guess, int *part, Error *error) {
    double highest_guess = 0, guess_above = 0, load_above = 0;
    for (int tier = 0; tier < tiered->count; tier++)
        highest_guess = fmax(highest_guess, guess_load(&tiered->tier[tier], cut_guess));
    for (int tier = 0; tier < tiered->count; tier++) {
        double guess = guess_load(&tiered->tier[tier], cut_guess);
        t->partitioning.parts = &tiered->tier[tier];
        t->fenced = guess_above >= IDLE * guess;
        if (!hold(t, problem, guess >= IDLE * highest_guess, load_above, error))
            return false;
        memcpy(part, t->entry[0].part, (size_t)problem->job->ranks * sizeof *part);
        guess_above = fmax(guess_above, guess);
        load_above = fmax(load_above, t->entry[0].load);
    }
    return true;
}

static bool partition(const MappingProblem *problem, const TieredParts *tiered, Graph *graph,
                      const Shape *shape, int *placement, Error *error) {
    Pool *pool = &graph->pool;
    int ranks = problem->job->ranks, *point = POOL_ARRAY(pool, int, ranks),
        *part = POOL_ARRAY(pool, int, ranks);
    double *cut_guess = POOL_ARRAY(pool, double, ranks + 1);
    Tournament t = {
        {graph, &shape->grid, point, NULL}, part, .shuffled = problem->job->network->switches > 0};
    for (int i = 0; i < STARTS; i++)
        t.entry[i] = (Entry){POOL_ARRAY(pool, int, ranks), POOL_ARRAY(pool, double, ranks),
                             .random = {random_mix(problem->seed) + (uint64_t)i}};
    if (!pool_ready(pool, error))
        return false;
    for (int at = 0; shape->grid.kind != GRID_NONE && at < ranks; at++)
        point[shape->rank_at[at]] = at;
    if (!cuts_by_growth(graph, cut_guess, error) ||
        !cut_tiers(problem, tiered, &t, cut_guess, part, error))
        return false;
    for (int rank = 0; rank < ranks; rank++)
        placement[rank] = tiered->host[part[rank]];
    return true;
}

bool map_partition(const MappingProblem *problem, Mapping *mapping, Error *error) {
    const Job *job = problem->job;
    TieredParts tiered = {0};
    Graph graph = {0};
    Shape shape = {0};
    bool ok = slots_in_network_order(job, mapping->placement, error) &&
              tiered_parts_create(job, mapping->placement, &tiered, error);
    if (ok && tiered.count == 1 && tiered.tier[0].count == job->ranks && job->ranks > 2)
        ok = FAIL_INPUT(error, "it needs several ranks on a host, or hosts that share a switch");
    ok = ok && pattern_graph(problem->pattern, &graph, error) &&
         shape_find(problem->pattern, &shape, error) &&
         partition(problem, &tiered, &graph, &shape, mapping->placement, error);
    shape_free(&shape);
    graph_free(&graph);
    pool_free(&tiered.pool);
    return ok;
}
