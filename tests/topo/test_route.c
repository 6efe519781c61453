#include "tests/support/unit.h"
#include "topo/families/family.h"
#include "topo/route.h"

static Label route_of(const char *spec, int from, int to) {
    Error error;
    Network network = network_of(spec);
    Router router;
    SUCCEEDS(router_create(&network, &router, &error));
    Label nodes = {""};
    for (int hop = 0, hops = router_path(&router, from, to); hop < hops; hop++)
        label_list(
            &nodes,
            network_node_name(&network, direction_head(&network.graph, router.path[hop])).text);
    router_free(&router);
    network_free(&network);
    return nodes;
}

TEST(routes_follow_the_stated_rules) {
    assert_string_equal(route_of("mesh:3x3", 8, 0).text, "7, 6, 3, 0");
    assert_string_equal(route_of("ring:8", 1, 7).text, "0, 7");
    assert_string_equal(route_of("ring:8", 6, 2).text, "7, 0, 1, 2");
    assert_string_equal(route_of("hypercube:3", 0, 7).text, "1, 3, 7");
    assert_string_equal(route_of("leafspine:2x4x3", 0, 5).text, "leaf0, spine2, leaf1, 5");
}

static void require_shortest_routes(Network network) {
    Error error;
    Router router;
    SUCCEEDS(router_create(&network, &router, &error));
    const Graph *graph = &network.graph;
    for (int from = 0; from < network.hosts; from++) {
        int *distance = pool_ints(&network.pool, graph->vertices, -1);
        graph_search(graph, from, network_first_relay(&network), distance,
                     pool_ints(&network.pool, graph->vertices, 0));
        for (int to = 0; to < network.hosts; to++) {
            int hops = router_path(&router, from, to);
            REQUIRE(hops == distance[to], "%s: %d to %d", network.name.text, from, to);
            for (int hop = 1; hop < hops; hop++)
                assert_true(direction_tail(graph, router.path[hop]) >=
                            network_first_relay(&network));
        }
    }
    router_free(&router);
    network_free(&network);
}

TEST(every_route_is_a_shortest_path) {
    for (const Family *family = FAMILIES; family->name; family++)
        require_shortest_routes(network_of(family->example));
    Random random = {1};
    for (int i = 0; i < 200; i++)
        require_shortest_routes(random_network(&random, 2 + i % 9, i % 5, i % 7, 2));
}

TEST(a_host_on_two_leaves_does_not_forward) {
    Error error;
    Network network;
    Router router;
    SUCCEEDS(
        network_from_text("SwitchName=l Nodes=a,b\nSwitchName=r Nodes=b,c", &network, &error) &&
        router_create(&network, &router, &error));
    assert_int_equal(router_path(&router, 1, 2), 2);
    FAILS_WITH(router_require_path(&router, 0, 2, &(int){0}, &error), "from host 'a' to host 'c'");
    router_free(&router);
    network_free(&network);
}
