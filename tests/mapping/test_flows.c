/* Flows that split, and loads that start from a background, through all that loads links. */
#include <math.h>

#include "mapping/solve.h"
#include "tests/support/planning.h"
#include "topo/failure.h"
#include "topo/families/family.h"
#include "topo/route_census.h"

#define REQUIRE_NEAR(found, expected)                                                              \
    REQUIRE(fabs((found) - (expected)) < 1e-9, "%s is %.12g", #found, (double)(found))

static Network split(Network network) {
    network.multipath = MULTIPATH_EVEN;
    return network;
}

static int direction_of(const Network *network, const char *from, const char *to) {
    return graph_direction(&network->graph, network_find_node(network, from),
                           network_find_node(network, to));
}

static void add_background(Network *network, const char *from, const char *to, double messages) {
    if (!network->background)
        network->background = POOL_ARRAY(&network->pool, double, network_directions(network));
    network->background[direction_of(network, from, to)] += messages;
}

/* All of the message leaves one host and reaches the other, by as many hops as the fixed route. */
static void require_conserved_flows(Network network) {
    Error error;
    Router router;
    SUCCEEDS(router_create(&network, &router, &error));
    const Graph *graph = &network.graph;
    double *held = POOL_ARRAY(&network.pool, double, graph->vertices);
    for (int from = 0; from < network.hosts; from += 1 + network.hosts / 8) {
        for (int to = 0; to < network.hosts; to++) {
            int hops = router_path(&router, from, to);
            Flow flow = router_flow(&router, from, to);
            double shares = 0;
            held[from] += 1;
            for (int i = 0; i < flow.links; i++) {
                int tail = direction_tail(graph, flow.direction[i]);
                assert_true(tail == from || tail >= network_first_relay(&network));
                assert_true((held[tail] -= flow.share[i]) > -1e-9);
                held[direction_head(graph, flow.direction[i])] += flow.share[i];
                shares += flow.share[i];
            }
            REQUIRE_NEAR(held[to], 1);
            REQUIRE_NEAR(shares, hops);
            assert_int_equal(flow.hops, hops);
            held[to] = 0;
        }
    }
    router_free(&router);
    network_free(&network);
}

TEST(a_split_flow_is_conserved_on_shortest_paths) {
    for (const Family *family = FAMILIES; family->name; family++)
        require_conserved_flows(split(network_of(family->example)));
    Random random = {1};
    for (int i = 0; i < 100; i++)
        require_conserved_flows(split(random_network(&random, 2 + i % 9, i % 5, i % 7, 2)));
}

TEST(each_node_splits_what_reaches_it_evenly) {
    Error error;
    Loads loads;
    Network mesh = split(network_of("mesh:3x2"));
    SUCCEEDS(loads_create(&mesh, &loads, &error) && loads_add(&loads, 0, 5, 8, &error));
    REQUIRE_NEAR(loads.traffic[direction_of(&mesh, "0", "3")], 4);
    REQUIRE_NEAR(loads.traffic[direction_of(&mesh, "1", "2")], 2);
    REQUIRE_NEAR(loads.traffic[direction_of(&mesh, "4", "5")], 6);
    assert_true(loads.dilation == 3 && loads.hop_traffic == 24);
    loads_free(&loads);
    network_free(&mesh);

    Network apart;
    SUCCEEDS(network_from_text("SwitchName=l Nodes=a,b\nSwitchName=r Nodes=b,c", &apart, &error));
    apart = split(apart);
    SUCCEEDS(loads_create(&apart, &loads, &error));
    FAILS_WITH(loads_add(&loads, 0, 2, 1, &error), "from host 'a' to host 'c'");
    loads_free(&loads);
    network_free(&apart);
}

/* Each leaf sends 4 x 12 messages up its 3 links. Destination mod 3 is less even. */
TEST(the_census_counts_shares) {
    Error error;
    RouteCensus fixed, even;
    Network network = network_of("leafspine:4x4x3");
    SUCCEEDS(route_census(&network, &fixed, &error));
    network = split(network);
    SUCCEEDS(route_census(&network, &even, &error));
    assert_true(fixed.load > 16 && even.diameter == 4);
    REQUIRE_NEAR(even.load, 16);
    network_free(&network);
}

typedef struct {
    double congestion, hop_traffic, bound, fractional;
} Outcome;

static Outcome map(const char *mapper, const char *pattern_name, const Network *network) {
    Error error;
    Pattern pattern;
    Job job;
    Bounds bounds;
    RoutedMapping routed;
    MappingProblem problem = {&pattern, &job, &bounds, .seed = 1, .effort = 0.01};
    SUCCEEDS(pattern_load(pattern_name, &pattern, &error) &&
             job_fill(network, pattern.ranks, 1, true, &job, &error) &&
             bounds_compute(&pattern, &job, &bounds, &error) &&
             mapping_solve(mapper, &problem, &routed, &error));
    Outcome outcome = {routed.mapping.congestion, routed.mapping.hop_traffic, bounds.best,
                       bounds.fractional};
    routed_mapping_free(&routed);
    bounds_free(&bounds);
    job_free(&job);
    pattern_free(&pattern);
    return outcome;
}

/* Each half sends 9 messages over 2 links: 4.5 on each if they split, and else 5 or more on one. */
TEST(a_bound_is_rounded_up_only_for_single_paths) {
    Network network = network_of("ring:6");
    Outcome fixed = map("identity", "alltoall:6", &network);
    network = split(network);
    Outcome even = map("identity", "alltoall:6", &network);
    assert_true(fixed.congestion == 6 && fixed.bound == 5 && fixed.fractional == 4.5);
    assert_true(even.congestion == 4.5 && even.bound == 4.5);
    network_free(&network);
}

TEST(mappers_keep_away_from_the_background) {
    Network network = network_of("leafspine:2x4x1");
    add_background(&network, "1", "leaf0", 1.5);
    Outcome identity = map("identity", "ring:4", &network);
    assert_true(identity.congestion == 3.5 && identity.hop_traffic == 16);
    for (int i = 0; i < 2; i++)
        REQUIRE_NEAR(map(i ? "exact" : "search", "ring:4", &network).congestion, 2);
    add_background(&network, "1", "leaf0", 5);
    Outcome swamped = map("best", "ring:4", &network);
    assert_true(swamped.congestion == 6.5 && swamped.bound == 6.5);
    network_free(&network);
}

TEST(failures_keep_the_routing_and_each_links_background) {
    Error error;
    Failure failure;
    Network network = split(network_of("ring:6")), rest;
    add_background(&network, "4", "3", 2);
    SUCCEEDS(failure_create(&network, &failure, &error) &&
             failure_read("0:1", &network, &failure, &error) &&
             network_without(&network, &failure, &rest, &error));
    assert_int_equal(rest.multipath, MULTIPATH_EVEN);
    for (int d = 0; d < network_directions(&rest); d++)
        REQUIRE_NEAR(rest.background[d], d == direction_of(&rest, "4", "3") ? 2 : 0);
    failure_free(&failure);
    network_free(&rest);
    network_free(&network);
}

/* One message between opposite corners of a square. */
TEST(the_cost_model_takes_shares_and_the_background) {
    Error error;
    Setting setting;
    setting_create(&setting, network_of("mesh:2x2"), 0, 1);
    job_free(&setting.job);
    SUCCEEDS(job_occupy(&setting.network, 2, (const int[]){0, 3}, &setting.job, &error));
    Collective *collective = &setting.collective;
    collective->ranks = 2;
    collective->placement = setting.job.identity;
    collective->model.costs.overhead = 0;
    double alone = (double)collective_size(collective) / collective->model.bandwidth;
    const struct {
        Multipath multipath;
        double background, contention, congestion;
    } cases[] = {{MULTIPATH_NONE, 0, 1, 1},
                 {MULTIPATH_EVEN, 0, 0.5, 0.5},
                 {MULTIPATH_NONE, 3, 1, 4},
                 {MULTIPATH_EVEN, 3, 0.5, 3.5}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        setting.network.multipath = cases[i].multipath;
        setting.network.background = NULL;
        if (cases[i].background > 0)
            add_background(&setting.network, "1", "3", cases[i].background);
        Figures figures = figures_of("flat", &setting);
        REQUIRE_NEAR(figures.contention, cases[i].contention);
        REQUIRE_NEAR(figures.routed, cases[i].congestion);
        REQUIRE_NEAR((figures.predicted - collective->model.latency) / alone,
                     cases[i].contention * (1 + cases[i].background));
    }
    setting_free(&setting);
}
