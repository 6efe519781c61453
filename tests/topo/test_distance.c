#include "tests/support/unit.h"
#include "topo/distance.h"

/* Holds both the closed forms and the bit-parallel search to one plain search per host. */
static void require_plain_search_agrees(Network network) {
    int nodes = network.graph.vertices;
    Distances truth = {.histogram = POOL_ARRAY(&network.pool, int64_t, nodes)};
    int *distance = POOL_ARRAY(&network.pool, int, nodes),
        *order = POOL_ARRAY(&network.pool, int, nodes);
    for (int from = 0; from < network.hosts; from++) {
        memset(distance, -1, (size_t)nodes * sizeof *distance);
        graph_search(&network.graph, from, network_first_relay(&network), distance, order);
        for (int to = 0; to < network.hosts; to++)
            if (network.allocated[from] && network.allocated[to] && distance[to] >= 0)
                truth.histogram[distance[to]]++;
    }
    distances_summarise(&truth, nodes);

    for (int way = 0; way < 3; way++) {
        Error error;
        Distances found;
        SUCCEEDS(way == 2 ? distances_by_search(&network, &found, &error)
                          : distances_measure(&network, way, &found, &error));
        REQUIRE(found.sum == truth.sum && found.pairs == truth.pairs &&
                    found.diameter == truth.diameter,
                "%s by %s", network.name.text, found.method);
        if (way > 0)
            assert_memory_equal(found.histogram, truth.histogram,
                                (size_t)(truth.diameter + 1) * sizeof(int64_t));
        distances_free(&found);
    }
    network_free(&network);
}

TEST(grid_distances_match_search) {
    const char *const kinds[] = {"mesh", "torus"};
    for (int kind = 0; kind < COUNT_OF(kinds); kind++)
        for (int shape = 0; shape < 5 * 5 * 5; shape++)
            require_plain_search_agrees(
                network_of(label_format("%s:%dx%dx%d", kinds[kind], 1 + shape % 5,
                                        1 + shape / 5 % 5, 1 + shape / 25)
                               .text));
    require_plain_search_agrees(network_of("complete:9"));
    require_plain_search_agrees(network_of("torus:31x20"));
}

TEST(distances_on_trees_fabrics_and_allocations_match_search) {
    Random random = {4};
    for (int trial = 0; trial < 120; trial++) {
        int hosts = trial < 110 ? 2 + trial : 700;
        Network network = random_network(&random, hosts, trial % 3 * 4, trial % 2 * hosts / 2, 1);
        for (int host = 1; trial % 5 == 0 && host < hosts; host++)
            network.allocated[host] = random_below(&random, 2);
        require_plain_search_agrees(network);
    }
}
