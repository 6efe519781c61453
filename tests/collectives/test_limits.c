/* The bounds of allgather, reduce-scatter and allreduce against brute force, and the algorithms
 * against the bounds. */
#include <math.h>

#include "tests/support/planning.h"

enum { MOST_HOSTS = 7 };

static const Operation *const OF_BLOCKS[] = {&ALLGATHER, &REDUCE_SCATTER, &ALLREDUCE};

static double bound_of(Setting *setting, const Operation *operation) {
    Error error;
    CollectiveBounds bounds;
    setting->collective.operation = operation;
    SUCCEEDS(collective_bounds_find(&setting->job, &setting->collective, &bounds, &error));
    double bound = bounds.bound;
    collective_bounds_free(&bounds);
    return bound;
}

/* In blocks: those of every set of nodes must leave it, if a rank is outside. */
static double by_every_cut(const Job *job) {
    const Graph *graph = &job->network->graph;
    double most = 0;
    for (unsigned set = 1; set < 1U << graph->vertices; set++) {
        double capacity = 0;
        int blocks = 0;
        for (const Edge *e = graph->edges; e < graph->edges + graph->edge_count; e++)
            capacity += (set >> e->from & 1) != (set >> e->to & 1) ? e->weight : 0;
        for (int host = 0; host < job->network->hosts; host++)
            blocks += set >> host & 1 ? job->slots[host] : 0;
        if (blocks > 0 && blocks < job->ranks)
            most = fmax(most, blocks / capacity);
    }
    return most;
}

/* Without switches, spanning trees can be packed up to the worst partition's (groups - 1) over the
 * capacity between them, by Tutte and Nash-Williams. `group` is given for the first `placed`. */
static double by_every_partition(const Graph *graph, int *group, int placed, int groups) {
    double most = 0, capacity = 0;
    if (placed == graph->vertices) {
        for (const Edge *e = graph->edges; e < graph->edges + graph->edge_count; e++)
            capacity += group[e->from] != group[e->to] ? e->weight : 0;
        return groups > 1 ? (groups - 1) / capacity : 0;
    }
    for (group[placed] = 0; group[placed] <= groups; group[placed]++)
        most = fmax(
            most, by_every_partition(graph, group, placed + 1, max_int(groups, group[placed] + 1)));
    return most;
}

TEST(the_bound_of_blocks_is_the_worst_of_all_cuts) {
    Random random = {151};
    for (int trial = 0; trial < 80; trial++) {
        Setting setting;
        int hosts = 2 + trial % 6, per_host = 1 + trial % 3;
        setting_create(&setting,
                       random_network(&random, hosts, trial % 7 % 4, trial % 11, 1 + trial % 4),
                       hosts * per_host - random_below(&random, per_host), per_host);
        setting.collective.count = (int64_t)1000 * setting.job.ranks;
        double expected = by_every_cut(&setting.job), gather = bound_of(&setting, &ALLGATHER),
               scatter = setting.job.ranks * bound_of(&setting, &REDUCE_SCATTER);
        REQUIRE(fabs(gather - expected) < 1e-6 && fabs(scatter - expected) < 1e-6,
                "trial %d: %g and %g against %g", trial, gather, scatter, expected);
        setting_free(&setting);
    }
}

TEST(the_allreduce_bound_is_within_2_percent_of_the_worst_of_all_partitions) {
    Random random = {152};
    for (int trial = 0; trial < 80; trial++) {
        Setting setting;
        int group[MOST_HOSTS];
        setting_create(
            &setting,
            random_network(&random, 2 + trial % (MOST_HOSTS - 1), 0, trial % 11, 1 + trial % 4), 0,
            1 + trial % 3);
        double expected = by_every_partition(&setting.network.graph, group, 0, 0),
               bound = bound_of(&setting, &ALLREDUCE);
        REQUIRE(bound <= expected + 1e-9 && bound >= 0.98 * expected, "trial %d: %g against %g",
                trial, bound, expected);
        setting_free(&setting);
    }
}

TEST(no_algorithm_of_blocks_beats_its_bound) {
    Random random = {153};
    for (int trial = 0; trial < 60; trial++) {
        Setting setting;
        int hosts = 2 + trial % 5, per_host = 1 + trial % 4;
        setting_create(&setting,
                       random_network(&random, hosts, trial % 7 % 3, trial % 11, 1 + trial % 4),
                       hosts * per_host - random_below(&random, per_host), per_host);
        random_shuffle(&random, setting.job.identity, setting.job.ranks);
        const Operation *operation = setting.collective.operation = OF_BLOCKS[trial % 3];
        setting.collective.count = 1 + random_below(&random, 1 << trial % 17);
        for (const Algorithm *a = operation->algorithms; a->kind == ALGORITHM_SCHEDULE; a++) {
            Figures figures = figures_of(a->name, &setting);
            REQUIRE(figures.routed >= figures.bound - 1e-9, "trial %d: %s has %g, below %g", trial,
                    a->name, figures.routed, figures.bound);
        }
        setting_free(&setting);
    }
}

/* Twice the allgather's bound is none for allreduce, as the mesh shows. */
TEST(packed_trees_come_within_5_percent_of_the_worked_bounds) {
    static const struct {
        const char *network;
        double gather, allreduce;
    } cases[] = {{"ring:16", 15. / 32, 15. / 16},        {"torus:4x4", 15. / 64, 15. / 32},
                 {"mesh:3x4", 11. / 24, 11. / 17},       {"hypercube:4", 15. / 64, 15. / 32},
                 {"leafspine:4x4x1", 15. / 16, 15. / 8}, {"leafspine:4x4x2", 15. / 16, 15. / 8},
                 {"leafspine:1x16x1", 15. / 16, 15. / 8}};
    for (int i = 0; i < 3 * COUNT_OF(cases); i++) {
        Setting setting;
        setting_create(&setting, network_of(cases[i / 3].network), 0, 1);
        const Operation *operation = setting.collective.operation = OF_BLOCKS[i % 3];
        int blocks = operation == &ALLGATHER ? setting.job.ranks : 1;
        setting.collective.count = (48 << 20) / blocks;
        Figures figures = figures_of("packed-trees", &setting);
        double worked = operation == &ALLREDUCE ? cases[i / 3].allreduce : cases[i / 3].gather;
        REQUIRE(fabs(figures.bound / blocks - worked) < 1e-6 &&
                    figures.routed <= 1.05 * figures.bound,
                "%s on %s: %g, with a bound of %g", operation->name, cases[i / 3].network,
                figures.routed, figures.bound);
        setting_free(&setting);
    }
}

/* No send may wait for a local copy that could have been made rounds earlier. */
TEST(the_bucket_keeps_a_torus_busy) {
    for (int i = 0; i < COUNT_OF(OF_BLOCKS); i++) {
        Setting setting;
        setting_create(&setting, network_of("torus:4x4"), 0, 1);
        Collective *c = &setting.collective;
        c->operation = OF_BLOCKS[i];
        c->model.bandwidth = 12.5e6; /* so that the links set the time, not the combining */
        c->count = (4 << 20) / (c->operation == &ALLGATHER ? c->ranks : 1);
        Figures figures = figures_of("bucket", &setting);
        double limit = figures.bound * (double)collective_size(c) / c->model.bandwidth;
        REQUIRE(figures.predicted < 1.15 * limit, "%s takes %g times the limit", c->operation->name,
                figures.predicted / limit);
        setting_free(&setting);
    }
}
