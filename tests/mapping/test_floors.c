/* No floor of a pattern's cuts may exceed the lightest cut that brute force finds. */
#include <math.h>

#include "base/arithmetic.h"
#include "mapping/floors/floors.h"
#include "tests/support/unit.h"

enum { MOST = 18, MOST_PARTED = 12 /* ranks */ };

static double leaving[1 << MOST]; /* by set of ranks */

static void weigh_all_sets(const Graph *graph) {
    for (int set = 1; set < 1 << graph->vertices; set++) {
        int rank = __builtin_ctz((unsigned)set), rest = set & (set - 1);
        leaving[set] = leaving[rest];
        for (int i = graph->first[rank]; i < graph->first[rank + 1]; i++)
            leaving[set] += direction_weight(graph, graph->direction[i]) *
                            (rest >> graph->peer[i] & 1 ? -1 : 1);
    }
}

static double lightest_parting(int ranks, int size) {
    static double least[1 << MOST_PARTED];
    for (int set = 1; set < 1 << ranks; set++) {
        least[set] = INFINITY;
        for (int part = set; part; part = (part - 1) & set)
            if (part & set & -set && __builtin_popcount((unsigned)part) <= size)
                least[set] = min_real(least[set], least[set ^ part] + leaving[part] / 2);
    }
    return least[(1 << ranks) - 1];
}

/* Returns the floors' sum over that of the lightest cuts. */
static double check_floors(const Pattern *pattern, int trial) {
    Error error;
    Floors floors;
    int ranks = pattern->ranks;
    double lightest[MOST + 1] = {0}, proven = 0, real = 0;
    SUCCEEDS(floors_create(pattern, &floors, &error));
    for (int size = 1; size <= ranks / 2; size++)
        SUCCEEDS(floors_refine(&floors, size, trial % 2, &error));
    weigh_all_sets(&floors.graph);
    for (int size = 1; size <= ranks; size++)
        lightest[size] = INFINITY;
    for (int set = 1; set < 1 << ranks; set++) {
        double *least = &lightest[__builtin_popcount((unsigned)set)];
        *least = min_real(*least, leaving[set]);
    }
    for (int size = 1; size <= ranks; size++) {
        Floor one = floors.leaving[size], all = floors.parted[size];
        REQUIRE(one.traffic <= lightest[size] + 1e-9, "%s, trial %d: %s gives %g for %d, above %g",
                pattern->name.text, trial, one.method, one.traffic, size, lightest[size]);
        REQUIRE(ranks > MOST_PARTED || all.traffic <= lightest_parting(ranks, size) + 1e-9,
                "%s, trial %d: %s gives %g for parts of %d", pattern->name.text, trial, all.method,
                all.traffic, size);
        proven += one.traffic;
        real += lightest[size];
    }
    floors_free(&floors);
    return real > 0 ? proven / real : 1;
}

static Pattern pattern_of(const char *name) {
    Error error;
    Pattern pattern;
    SUCCEEDS(pattern_load(name, &pattern, &error));
    return pattern;
}

TEST(the_floors_of_cubes_and_small_grids_are_exact) {
    const char *names[] = {"hypercube:4", "torus:4x4", "ring:11", "mesh:3x4", "alltoall:9"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        Pattern pattern = pattern_of(names[i]);
        double share = check_floors(&pattern, 0);
        REQUIRE(share > 1 - 1e-9, "%s: %g", names[i], share);
        pattern_free(&pattern);
    }
}

/* With other labels, and by turns with whole weights, any weights, or some arcs missing. */
static Pattern disguise(const Pattern *pattern, Random *random, int trial) {
    Error error;
    int label[MOST] = {0};
    for (int rank = 0; rank < pattern->ranks; rank++)
        label[rank] = rank;
    random_shuffle(random, label, pattern->ranks);
    Draft draft = {.hosts = pattern->ranks, .edge_kind = EDGES_ARCS};
    for (int64_t i = 0; i < pattern->arcs.count; i++) {
        Edge arc = pattern->arcs.items[i];
        double weight = trial % 5 == 1   ? 20 + random_below(random, 3)
                        : trial % 5 == 2 ? 0.1 + random_unit(random)
                                         : 1;
        if (trial % 5 < 3 || random_below(random, trial % 5 == 3 ? 12 : 2) > 0)
            SUCCEEDS(draft_edge(&draft, label[arc.from], label[arc.to], weight, &error));
    }
    Pattern disguised;
    SUCCEEDS(pattern_from_draft(&draft, pattern->name.text, &disguised, &error));
    return disguised;
}

TEST(no_floor_of_a_stencil_is_above_its_lightest_cut) {
    const char *names[] = {"stencil:3x4",
                           "stencil:4x4",
                           "stencil:2x3x3",
                           "periodic-stencil:3x4",
                           "periodic-stencil:4x4",
                           "periodic-stencil:2x6",
                           "torus:3x5",
                           "mesh:2x2x3",
                           "mesh:3x5",
                           "petersen",
                           "transpose:3",
                           "periodic-stencil:2x3x3"};
    Random random = {16};
    double shares = 0;
    for (int i = 0; i < COUNT_OF(names); i++) {
        Pattern pattern = pattern_of(names[i]);
        shares += check_floors(&pattern, 1);
        for (int trial = 0; trial < usual_or_exhaustive(5, 60); trial++) {
            Pattern other = disguise(&pattern, &random, trial);
            check_floors(&other, trial);
            pattern_free(&other);
        }
        pattern_free(&pattern);
    }
    REQUIRE(shares > 0.75 * COUNT_OF(names), "the floors are loose: %g", shares / COUNT_OF(names));
}
