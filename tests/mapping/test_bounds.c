#include <math.h>

#include "mapping/load.h"
#include "mapping/mappers/mapper.h"
#include "tests/support/unit.h"

static double routed(const Pattern *pattern, const Network *network, const int *placement) {
    Error error;
    Loads loads;
    SUCCEEDS(loads_create(network, &loads, &error) &&
             loads_add_pattern(&loads, pattern, placement, &error));
    double result = congestion(network, loads.traffic, NULL);
    loads_free(&loads);
    return result;
}

/* The least congestion over every way to place the ranks from `rank` on. */
static double optimum(const Pattern *pattern, Job *job, int *placement, int rank) {
    if (rank == job->ranks)
        return routed(pattern, job->network, placement);
    double least = INFINITY;
    for (int host = 0; host < job->network->hosts; host++) {
        if (job->slots[host] == 0)
            continue;
        placement[rank] = host;
        job->slots[host]--;
        least = fmin(least, optimum(pattern, job, placement, rank + 1));
        job->slots[host]++;
    }
    return least;
}

static Pattern random_pattern(Random *random, int ranks, int trial) {
    Error error;
    Draft draft = {.hosts = ranks, .edge_kind = trial % 2 ? EDGES_ARCS : EDGES_SIMPLE};
    for (int i = 0; i < ranks * (1 + trial % 3); i++) {
        double weight =
            trial % 5 == 0 ? 0.1 + random_unit(random) : 1 + random_below(random, 1 + trial % 3);
        SUCCEEDS(draft_edge(&draft, random_below(random, ranks), random_below(random, ranks),
                            weight, &error));
    }
    Pattern pattern;
    SUCCEEDS(pattern_from_draft(&draft, "random", &pattern, &error));
    return pattern;
}

TEST(no_bound_is_above_the_best_placement_and_no_mapper_overfills) {
    Random random = {5};
    int tight = 0, trials = 400;
    for (int trial = 0; trial < trials; trial++) {
        Error error;
        int hosts = 2 + trial % 4, per_host = 1 + trial % 7 / 4,
            ranks = hosts * per_host - (trial % 11 < 3), placement[6];
        ranks = ranks > 6 ? 6 : ranks;
        Network network = random_network(&random, hosts, trial % 3, trial % 5, 1 + trial % 13 / 6);
        Pattern pattern = random_pattern(&random, ranks, trial);
        Job job;
        Bounds bounds;
        SUCCEEDS(job_fill(&network, ranks, per_host, trial % 17 < 8, &job, &error) &&
                 bounds_compute(&pattern, &job, &bounds, &error));
        double best = optimum(&pattern, &job, placement, 0);
        REQUIRE(bounds.best <= best + 1e-9, "trial %d: the %s bound %g is above %g", trial,
                bounds.best_name, bounds.best, best);
        assert_true(bounds.no_bisection || bounds.bisection <= bounds.best);
        tight += best > 0 && bounds.best > best - 1e-9;

        for (const Mapper *mapper = MAPPERS; mapper->name; mapper++) {
            int used[8] = {0};
            SUCCEEDS(mapper_run(mapper->name,
                                &(MappingTask){&pattern, &job, &bounds, .seed = (uint64_t)trial},
                                placement, &error));
            for (int rank = 0; rank < ranks; rank++)
                REQUIRE(++used[placement[rank]] <= job.slots[placement[rank]], "trial %d: %s",
                        trial, mapper->name);
            if (mapper->map == map_best)
                assert_true(routed(&pattern, &network, placement) <=
                            routed(&pattern, &network, job.identity));
        }
        job_free(&job);
        pattern_free(&pattern);
        network_free(&network);
    }
    REQUIRE(tight > trials / 4, "only %d bounds were tight", tight);
}
