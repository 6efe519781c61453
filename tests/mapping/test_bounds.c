#include <math.h>

#include "mapping/load.h"
#include "mapping/mappers/mapper.h"
#include "mapping/solve.h"
#include "tests/support/unit.h"

static double routed(const Pattern *pattern, Loads *loads, const int *placement) {
    Error error;
    loads_restart(loads, 1);
    for (const Edge *arc = pattern->arcs.items; arc < pattern->arcs.items + pattern->arcs.count;
         arc++)
        SUCCEEDS(loads_add(loads, placement[arc->from], placement[arc->to], arc->weight, &error));
    return congestion(loads->router.network, loads->traffic, NULL);
}

/* The least congestion over every way to place the ranks from `rank` on. */
static double optimum(const Pattern *pattern, Job *job, Loads *loads, int *placement, int rank) {
    if (rank == job->ranks)
        return routed(pattern, loads, placement);
    double least = INFINITY;
    for (int host = 0; host < job->network->hosts; host++) {
        if (job->slots[host] == 0)
            continue;
        placement[rank] = host;
        job->slots[host]--;
        least = fmin(least, optimum(pattern, job, loads, placement, rank + 1));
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

static void require_paths_join_their_hosts(const MappingProblem *problem, const Mapping *mapping,
                                           Router *router) {
    const Network *network = problem->job->network;
    for (int64_t arc = 0; arc < problem->pattern->arcs.count; arc++) {
        int node = mapping->placement[problem->pattern->arcs.items[arc].from];
        Flow flow = mapping_flow(problem, mapping, arc, router);
        if (flow.links > flow.hops)
            continue;
        for (int hop = 0; hop < flow.hops;
             node = direction_head(&network->graph, flow.direction[hop++]))
            assert_true(direction_tail(&network->graph, flow.direction[hop]) == node &&
                        (hop == 0 || node >= network_first_relay(network)));
        assert_int_equal(node, mapping->placement[problem->pattern->arcs.items[arc].to]);
    }
}

static void require_sound_mappers(const MappingProblem *problem, double best, int trial) {
    for (const Mapper *mapper = MAPPERS; mapper->name; mapper++) {
        Error error;
        RoutedMapping solved;
        const Mapping *mapping = &solved.mapping;
        int used[8] = {0};
        if (mapping_solve(mapper->name, problem, &solved, &error)) {
            for (int rank = 0; rank < problem->job->ranks; rank++)
                REQUIRE(++used[mapping->placement[rank]] <=
                            problem->job->slots[mapping->placement[rank]],
                        "trial %d: %s", trial, mapper->name);
            require_paths_join_their_hosts(problem, mapping, &solved.loads.router);
            REQUIRE(mapping->congestion >= problem->bounds->best - 1e-9,
                    "trial %d: %s beats the bound", trial, mapper->name);
            if (problem->routing == ROUTING_FIXED &&
                (mapper->map == map_best || mapper->map == map_exact))
                REQUIRE(fabs(mapping->congestion - best) < 1e-6, "trial %d: %s gives %g, not %g",
                        trial, mapper->name, mapping->congestion, best);
        } else {
            REQUIRE(error.kind == ERROR_INPUT &&
                        (strstr(error.message, "is a grid") || strstr(error.message, "fixed") ||
                         strstr(error.message, "lacks") || strstr(error.message, "it needs")),
                    "%s", error.message);
        }
        routed_mapping_free(&solved);
    }
}

/* It splits flows, or has a background, or both. */
static void share_network(Network *network, Random *random, int trial) {
    network->multipath = trial % 23 < 16 ? MULTIPATH_EVEN : MULTIPATH_NONE;
    if (trial % 23 < 8)
        return;
    network->background = POOL_ARRAY(&network->pool, double, network_directions(network));
    for (int d = 0; d < network_directions(network); d++)
        network->background[d] = random_below(random, 3) == 0 ? 4 * random_unit(random) : 0;
}

TEST(bounds_and_mappers_hold_against_every_placement) {
    Random random = {5};
    int tight = 0, plain = usual_or_exhaustive(200, 400),
        trials = plain + usual_or_exhaustive(50, 120);
    for (int trial = 0; trial < trials; trial++) {
        Error error;
        int hosts = 2 + trial % 4, per_host = 1 + trial % 7 / 4,
            ranks = hosts * per_host - (trial % 11 < 3), placement[6];
        ranks = ranks > 6 ? 6 : ranks;
        Network network = random_network(&random, hosts, trial % 3, trial % 5, 1 + trial % 13 / 6);
        if (trial >= plain)
            share_network(&network, &random, trial);
        Pattern pattern = random_pattern(&random, ranks, trial);
        Job job;
        Bounds bounds;
        Loads loads;
        SUCCEEDS(job_fill(&network, ranks, per_host, trial % 17 < 8, &job, &error) &&
                 bounds_compute(&pattern, &job, &bounds, &error) &&
                 loads_create(&network, &loads, &error));
        double best = optimum(&pattern, &job, &loads, placement, 0);
        REQUIRE(bounds.best <= best + 1e-9, "trial %d: the %s bound %g is above %g", trial,
                bounds.best_name, bounds.best, best);
        assert_true(bounds.no_bisection || bounds.bisection <= bounds.best);
        tight += best > 0 && bounds.best > best - 1e-9;
        require_sound_mappers(&(MappingProblem){&pattern, &job, &bounds, (uint64_t)trial, 0.01,
                                                trial % 19 < 5 ? ROUTING_FREE : ROUTING_FIXED,
                                                NULL},
                              best, trial);
        loads_free(&loads);
        bounds_free(&bounds);
        job_free(&job);
        pattern_free(&pattern);
        network_free(&network);
    }
    REQUIRE(tight > trials / 4, "only %d bounds were tight", tight);
}

/* Up to 9 ranks on hosts with 1 to 4 slots each, of which some are spare. */
TEST(bounds_hold_on_hosts_with_uneven_slots) {
    Random random = {16};
    int tight = 0, trials = usual_or_exhaustive(120, 2000);
    for (int trial = 0; trial < trials; trial++) {
        Error error;
        int hosts = 3 + trial % 2, placement[9];
        Network network = random_network(&random, hosts, trial % 5, trial % 3, 1 + trial % 7 / 2);
        Job job;
        SUCCEEDS(job_fill(&network, hosts, 1, false, &job, &error));
        job.slot_count = 0;
        for (int host = 0; host < hosts; host++)
            job.slot_count += job.slots[host] = 2 + random_below(&random, 3) - (host > 1);
        job.ranks = (int)min_int64(9, job.slot_count - trial % 11 / 4);
        Pattern pattern = random_pattern(&random, job.ranks, trial);
        Bounds bounds;
        Loads loads;
        SUCCEEDS(bounds_compute(&pattern, &job, &bounds, &error) &&
                 loads_create(&network, &loads, &error));
        double best = optimum(&pattern, &job, &loads, placement, 0);
        REQUIRE(bounds.best <= best + 1e-9, "trial %d: the %s bound %g is above %g", trial,
                bounds.best_name, bounds.best, best);
        tight += best > 0 && bounds.best > best - 1e-9;
        loads_free(&loads);
        bounds_free(&bounds);
        job_free(&job);
        pattern_free(&pattern);
        network_free(&network);
    }
    REQUIRE(tight > trials / 5, "only %d bounds were tight", tight);
}
