/* Floors from a flow with local demands (after Leighton, and Sensen).
 *
 * In a sweep, every rank sends one unit to each of the K ranks nearest to it. Of those, at most m
 * are in its own set of m, so m (K - m) units leave the set, and the edges that it cuts carry them.
 * The cut weighs at least as much as the busiest edges that carry so much together.
 *
 * Any flow proves a bound. So the search for a good one, which makes busy edges long and routes
 * again, needs no proof of its own. */
#include <math.h>

#include "base/arithmetic.h"
#include "base/random.h"
#include "mapping/floors/methods.h"
#include "topo/path_tree.h"

#define FIRST_EFFORT 2.5e8 /* edges scanned, for the first sweep */
#define EFFORT 4e7         /* within which further sweeps begin */
#define HEAP_STEPS 12      /* what a vertex costs besides its edges */
#define GAIN 0.25          /* the exponent by which one sweep's mean load lengthens an edge */
#define LONGEST 200.0      /* the most that such an exponent may differ from the busiest edge's */
enum { FEWEST_SWEEPS = 12, TREES = 200 /* more, for a pattern with few sources */, PILOTS = 8 };

/* Edges are the orbits of directions, and sources the leaders of ranks. */
typedef struct {
    Floors *floors;
    int reach, edges, sources;
    double *weight, *size, *load,
        *length; /* by edge; the load is of each member, over its weight */
    double steepness, peak;
    int *source, *followers, *ones;
    int stranded;     /* ranks with fewer than `reach` in their component, which send nothing */
    int sweeps;       /* that are complete */
    double senders;   /* ranks that have sent, summed over the sweeps */
    double *received; /* by leader: summed over its followers */
    double steps;
    PathTree tree;
    Pool pool;
} Spreader;

static int leader_of(const Spreader *s, int rank) {
    return s->tree.kind ? s->floors->orbits.leader[rank] : rank;
}

static int edge_to(const Spreader *s, int rank) {
    return s->tree.kind ? s->tree.kind[s->tree.arrival[rank]] : s->tree.arrival[rank];
}

static void set_length(Spreader *s, int edge) {
    double exponent =
        min_real(max_real(s->steepness * (s->load[edge] - s->peak), -LONGEST), LONGEST);
    s->length[edge] = s->weight[edge] > 0 ? exp(exponent) / s->weight[edge] : INFINITY;
}

/* Returns whether the source reaches enough ranks. */
static bool grow(Spreader *s, int source) {
    const Graph *graph = &s->floors->graph;
    path_tree_grow_near(&s->tree, source, s->length, s->reach);
    path_tree_carry(&s->tree, s->ones);
    s->steps += s->tree.reached * (HEAP_STEPS + 2.0 * graph->edge_count / graph->vertices);
    return s->tree.reached == s->reach;
}

static void send_from(Spreader *s, int source) {
    int copies = s->followers[source];
    if (!grow(s, source)) {
        s->stranded += s->sweeps == 0 ? copies : 0;
        return;
    }
    s->senders += copies;
    s->received[source] += copies;
    for (int i = 1; i < s->reach; i++) {
        int rank = s->tree.order[i], edge = edge_to(s, rank);
        s->received[leader_of(s, rank)] += copies;
        s->load[edge] += copies * s->tree.carried[rank] / (s->size[edge] * s->weight[edge]);
    }
    for (int i = 1; i < s->reach && s->sources > 1; i++)
        set_length(s, edge_to(s, s->tree.order[i]));
}

/* About what one sweep adds to an edge's load. */
static double sweep_load(Spreader *s) {
    double used = 0, room = 0;
    int pilots = min_int(PILOTS, s->sources);
    for (int edge = 0; edge < s->edges; edge++) {
        set_length(s, edge);
        room += s->weight[edge] > 0 ? s->size[edge] : 0;
    }
    for (int pilot = 0; pilot < pilots; pilot++) {
        grow(s, s->source[pilot]);
        for (int i = 1; i < s->tree.reached; i++)
            used += s->tree.carried[s->tree.order[i]] / s->weight[edge_to(s, s->tree.order[i])];
    }
    return used > 0 ? used / pilots * s->floors->ranks / room : 1;
}

static void spread(Spreader *s, double effort) {
    Random random = {0};
    random_shuffle(&random, s->source, s->sources);
    double gain = GAIN * log2(1 + fmin(s->sources, 64)) / sweep_load(s);
    int sweeps = FEWEST_SWEEPS + TREES / s->sources;
    for (; s->sweeps < sweeps && (s->sweeps == 0 || s->steps < effort * EFFORT); s->sweeps++) {
        s->steepness = gain / sqrt(1 + s->sweeps);
        for (int edge = 0; edge < s->edges; edge++)
            s->peak = max_real(s->peak, s->load[edge]);
        for (int edge = 0; edge < s->edges; edge++)
            set_length(s, edge);
        for (int i = 0; i < s->sources; i++) {
            if (s->sweeps == 0 && s->steps > effort * FIRST_EFFORT)
                return;
            send_from(s, s->source[i]);
        }
        random_shuffle(&random, s->source, s->sources);
    }
}

/* The edges from the busiest down, with the flow and the weight of all those before each. */
typedef struct {
    int count, *edge;
    double *flow, *weight;
} Ladder;

/* The least weight of directions that carry this much between them. */
static double weight_to_carry(const Spreader *s, const Ladder *ladder, double flow) {
    int low = 0;
    for (int high = ladder->count; low + 1 < high;) {
        int middle = low + (high - low) / 2;
        *(ladder->flow[middle] < flow ? &low : &high) = middle;
    }
    double load = s->load[ladder->edge[low]];
    return flow > 0 && load > 0 ? fmin(ladder->weight[low + 1],
                                       ladder->weight[low] + (flow - ladder->flow[low]) / load)
                                : 0;
}

/* Where the first sweep is not complete, a set may hold no source. But with t sources in it, t (K -
 * m) units leave, and all but m t of those that its ranks receive come from outside. */
static void prove(Spreader *s, const Ladder *ladder, double *receipts) {
    Floors *floors = s->floors;
    for (int rank = 0; rank < floors->ranks; rank++)
        receipts[rank] = s->received[leader_of(s, rank)] / s->followers[leader_of(s, rank)];
    sort_reals(receipts, floors->ranks);
    double received = 0;
    for (int size = 1; size < s->reach; size++) {
        double beyond = s->reach - size;
        received += receipts[size - 1];
        raise_leaving(floors, size,
                      s->sweeps > 0
                          ? weight_to_carry(s, ladder, beyond * s->sweeps * (size - s->stranded))
                          : weight_to_carry(s, ladder, received * fmin(1, beyond / size)) / 2,
                      "a flow");
        raise_parted(floors, size, weight_to_carry(s, ladder, beyond * s->senders) / 2, "a flow");
    }
}

static bool conclude(Spreader *s, Error *error) {
    Ladder ladder = {s->edges, POOL_ARRAY(&s->pool, int, s->edges),
                     POOL_ARRAY(&s->pool, double, s->edges + 1),
                     POOL_ARRAY(&s->pool, double, s->edges + 1)};
    double *receipts = POOL_ARRAY(&s->pool, double, s->floors->ranks), *idleness = s->length;
    if (!pool_ready(&s->pool, error))
        return false;
    for (int edge = 0; edge < s->edges; edge++)
        idleness[edge] = -s->load[edge];
    if (!sort_by_key(idleness, s->edges, ladder.edge, error))
        return false;
    for (int i = 0; i < s->edges; i++) {
        double weight = s->weight[ladder.edge[i]] * s->size[ladder.edge[i]];
        ladder.flow[i + 1] = ladder.flow[i] + weight * s->load[ladder.edge[i]];
        ladder.weight[i + 1] = ladder.weight[i] + weight;
    }
    prove(s, &ladder, receipts);
    return true;
}

bool floors_by_flow(Floors *floors, int reach, double effort, Error *error) {
    const Orbits *orbits = &floors->orbits;
    Spreader s = {.floors = floors,
                  .reach = reach,
                  .edges = orbits->of_direction ? orbits->count : 2 * floors->graph.edge_count};
    if (s.edges == 0)
        return true;
    double **by_edge[] = {&s.weight, &s.size, &s.load, &s.length};
    for (int i = 0; i < COUNT_OF(by_edge); i++)
        *by_edge[i] = POOL_ARRAY(&s.pool, double, s.edges);
    s.source = POOL_ARRAY(&s.pool, int, floors->ranks);
    s.followers = POOL_ARRAY(&s.pool, int, floors->ranks);
    s.ones = pool_ints(&s.pool, floors->ranks, 1);
    s.received = POOL_ARRAY(&s.pool, double, floors->ranks);
    s.tree = path_tree_create(&s.pool, &floors->graph);
    s.tree.kind = orbits->of_direction;
    if (!pool_ready(&s.pool, error))
        return false;

    for (int edge = 0; edge < s.edges; edge++) {
        s.weight[edge] =
            s.tree.kind ? orbits->weight[edge] : direction_weight(&floors->graph, edge);
        s.size[edge] = s.tree.kind ? orbits->size[edge] : 1;
    }
    for (int rank = 0; rank < floors->ranks; rank++)
        if (s.followers[leader_of(&s, rank)]++ == 0)
            s.source[s.sources++] = leader_of(&s, rank);
    spread(&s, effort);
    bool ok = conclude(&s, error);
    pool_free(&s.pool);
    return ok;
}
