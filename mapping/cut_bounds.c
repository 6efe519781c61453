/* Each division of the network gives two bounds, from the floors of the pattern's cuts.
 *
 * At a congestion c, a part can hold m ranks only if their floor is at most c times its capacity,
 * and the parts must hold all the ranks. With every slot taken, that is just the worst part's floor
 * over its capacity. And the traffic between parts, all together, must fit their links together. */
#include "mapping/cut_bounds.h"

#include <math.h>

#include "base/arithmetic.h"
#include "base/units.h"
#include "mapping/divisions.h"
#include "mapping/floors/floors.h"
#include "mapping/growth.h"
#include "topo/cuts/cut.h"

enum { SMALL = 64 /* ranks, up to which every size is searched */, LARGE = 1024, HALVINGS = 48 };

/* Shares of the highest guess, from which a division is worth a quick flow and a thorough one. */
#define POSSIBLE 0.5
#define LIKELY 0.9

typedef struct {
    const Job *job;
    Bounds *bounds;
    Floors floors;
    double *guess, highest_guess; /* see growth.h */
    bool *is_searched;            /* by size */
    int64_t *slots;               /* by part of the division at hand, as far as ranks can fill it */
    double *capacity;
} Cutter;

/* A part that must hold at least so many ranks, or one like it must. */
typedef struct {
    int part, ranks;
    double ratio;
} Witness;

/* Returns the part whose links look the busiest, and that guess. */
static Witness measure(Cutter *c, const Division *division) {
    grouping_measure(c->job->network, division->parts, c->job->slots, c->slots, c->capacity);
    Witness worst = {0};
    for (int part = 0; part < division->parts.count; part++) {
        int ranks = (int)(c->slots[part] = min_int64(c->slots[part], c->job->ranks));
        if (c->guess[ranks] > worst.ratio * c->capacity[part] && c->capacity[part] > 0)
            worst = (Witness){part, ranks, c->guess[ranks] / c->capacity[part]};
    }
    return worst;
}

static bool survey(void *context, const Division *division, Error *error) {
    (void)error;
    Cutter *c = context;
    c->highest_guess = fmax(c->highest_guess, measure(c, division).ratio);
    return true;
}

/* The most ranks that a part can hold at this congestion. */
static int room_in(const Cutter *c, int part, double congestion) {
    int ranks = (int)c->slots[part];
    while (c->floors.leaving[ranks].traffic > congestion * c->capacity[part] &&
           c->capacity[part] > 0)
        ranks--;
    return ranks;
}

static bool all_fit(const Cutter *c, int parts, double congestion) {
    int64_t room = 0;
    for (int part = 0; part < parts && room < c->job->ranks; part++)
        room += room_in(c, part, congestion);
    return room >= c->job->ranks;
}

/* Where the ranks do not fit at some congestion, a part holds more than its room there. */
static Witness find_witness(const Cutter *c, int parts) {
    bool is_full = c->job->slot_count == c->job->ranks;
    double low = 0, high = 1;
    if (all_fit(c, parts, 0))
        return (Witness){0};
    while (!is_full && !all_fit(c, parts, high))
        high *= 2;
    for (int i = 0; !is_full && i < HALVINGS; i++)
        *(all_fit(c, parts, (low + high) / 2) ? &high : &low) = (low + high) / 2;

    Witness witness = {.ratio = is_full ? 0 : INFINITY};
    for (int part = 0; part < parts; part++) {
        int most = (int)c->slots[part];
        for (int ranks = is_full ? most : room_in(c, part, low) + 1;
             ranks <= most && c->capacity[part] > 0; ranks++) {
            double ratio = c->floors.leaving[ranks].traffic / c->capacity[part];
            if (is_full ? ratio > witness.ratio : ratio < witness.ratio)
                witness = (Witness){part, ranks, ratio};
        }
    }
    return witness;
}

/* Whether whole messages cross links of capacity 1, out of this part or, for -1, out of any. */
static bool is_whole(const Cutter *c, const Division *division, int part) {
    const Graph *graph = &c->job->network->graph;
    const int *group = division->parts.group;
    for (const Edge *e = graph->edges; e < graph->edges + graph->edge_count; e++)
        if (e->weight != 1 && group[e->from] != group[e->to] &&
            (part < 0 || group[e->from] == part || group[e->to] == part))
            return false;
    return c->bounds->is_whole;
}

/* A node of the part that has a link out of it. */
static int gateway(const Graph *graph, const int *group, int part) {
    int d = 0;
    while (group[direction_tail(graph, d)] != part || group[direction_head(graph, d)] == part)
        d++;
    return direction_tail(graph, d);
}

/* Keeps the cut round one part, or for -1 between them all. */
static void keep_cut(const Cutter *c, const Division *division, int part) {
    const Network *network = c->job->network;
    const int *group = division->parts.group;
    Bounds *bounds = c->bounds;
    for (int node = 0; node < network->graph.vertices; node++)
        bounds->side[node] = part < 0 ? group[node] : group[node] == part;
    bounds->is_many_way = part < 0;
    bounds->cut = label_format("%s", division->name);
    if (part < 0 || !division->is_tier)
        return;
    int node = gateway(&network->graph, group, part), hosts = 0;
    for (int host = 0; host < network->hosts; host++)
        hosts += group[host] == part && c->job->slots[host] > 0;
    Label name = network_node_name(network, node);
    bounds->cut = node < network->hosts ? label_format("the links of host %s", name.text)
                                        : label_format("the uplinks of %s, at %s",
                                                       count_label(hosts, "host").text, name.text);
}

static void offer_part(const Cutter *c, const Division *division, Witness witness) {
    Bounds *bounds = c->bounds;
    Floor floor = c->floors.leaving[witness.ranks];
    bool is_full = c->job->slot_count == c->job->ranks;
    double before = bounds->best, capacity = c->capacity[witness.part];
    Label argument =
        is_full ? label_format("A cut of capacity %.6g has %d of the %d ranks on one side",
                               capacity, witness.ranks, c->job->ranks)
                : label_format("The %d ranks fit only if some cut is as loaded as one of capacity "
                               "%.6g with %d of them on one side",
                               c->job->ranks, capacity, witness.ranks);
    double bound = bounds_offer(
        bounds, division->is_bisection ? "bisection" : "cut", floor.traffic, capacity,
        is_whole(c, division, is_full ? witness.part : -1),
        label_format("%s, and by %s any such ranks have traffic of at least %.6g with the rest",
                     argument.text, floor.method, floor.traffic));
    if (division->is_bisection) {
        bounds->bisection = bound;
        bounds->no_bisection = NULL;
    }
    if (bound > before)
        keep_cut(c, division, witness.part);
}

static void offer_all_parts(const Cutter *c, const Division *division) {
    int parts = 0, largest = 0;
    double capacity = 0, before = c->bounds->best;
    for (int part = 0; part < division->parts.count; part++) {
        parts += c->slots[part] > 0;
        capacity += c->slots[part] > 0 ? c->capacity[part] : 0;
        largest = max_int(largest, (int)c->slots[part]);
    }
    Floor floor = c->floors.parted[largest];
    if (parts > 2 && 2 * floor.traffic > c->bounds->fractional * capacity &&
        bounds_offer(c->bounds, "many-way", 2 * floor.traffic, capacity, is_whole(c, division, -1),
                     label_format("Links of capacity %.6g leave %d parts of up to %s, and by %s "
                                  "any such parts send each other at least %.6g",
                                  capacity, parts, count_label(largest, "rank").text, floor.method,
                                  2 * floor.traffic)) > before)
        keep_cut(c, division, -1);
}

static bool search_size(Cutter *c, int size, Error *error) {
    int ranks = c->job->ranks, smaller = min_int(size, ranks - size);
    bool was_searched = c->is_searched[smaller];
    c->is_searched[smaller] = true;
    return was_searched ||
           floors_search(&c->floors, smaller, CUT_EFFORT / (smaller == ranks / 2 ? 4 : 50), error);
}

static bool try_division(void *context, const Division *division, Error *error) {
    Cutter *c = context;
    Witness guess = measure(c, division);
    int ranks = c->job->ranks, spare = (int)min_int64(c->job->slot_count - ranks, ranks);
    bool ok = true;
    double promise = c->highest_guess > 0 ? guess.ratio / c->highest_guess : guess.ratio;
    if (division->is_bisection)
        guess = (Witness){0, ranks / 2, INFINITY};
    if (division->is_bisection || promise >= POSSIBLE)
        ok = floors_refine(&c->floors, guess.ranks, promise >= LIKELY, error);
    if (division->is_bisection && ranks <= LARGE)
        ok = ok && search_size(c, ranks / 2, error);
    for (int size = guess.ranks; ok && ranks <= SMALL && size >= max_int(1, guess.ranks - spare);
         size--)
        ok = search_size(c, size, error);

    Witness witness = division->is_bisection ? guess : find_witness(c, division->parts.count);
    if (witness.ratio > 0)
        offer_part(c, division, witness);
    offer_all_parts(c, division);
    return ok;
}

bool bound_by_cuts(const Pattern *pattern, const Job *job, Bounds *bounds, Error *error) {
    bounds->no_bisection =
        job->slot_count > job->ranks
            ? "with spare slots a cut need not halve the ranks; name the hosts with --nodes"
            : "no cut between hosts halves the job's ranks";
    Pool pool = {0};
    int nodes = job->network->graph.vertices;
    Cutter c = {.job = job,
                .bounds = bounds,
                .guess = POOL_ARRAY(&pool, double, job->ranks + 1),
                .is_searched = POOL_ARRAY(&pool, bool, job->ranks),
                .slots = POOL_ARRAY(&pool, int64_t, nodes + 1),
                .capacity = POOL_ARRAY(&pool, double, nodes + 1)};
    bounds->side = POOL_ARRAY(&bounds->pool, int, nodes);
    bool ok = pool_ready(&pool, error) && pool_ready(&bounds->pool, error) &&
              floors_create(pattern, &c.floors, error) &&
              cuts_by_growth(&c.floors.graph, c.guess, error) &&
              divisions_visit_regular(job, survey, &c, error) &&
              divisions_visit_found(job, try_division, &c, error) &&
              divisions_visit_regular(job, try_division, &c, error);
    floors_free(&c.floors);
    pool_free(&pool);
    return ok;
}
