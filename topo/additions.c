#include "topo/additions.h"

#include "base/text.h"

static bool read_link(const Network *network, const char *word, EdgeVector *edges, Error *error) {
    int ends[2];
    if (network_find_ends(network, word, ends) && ends[0] != ends[1])
        return VECTOR_PUSH(edges, error, (Edge){ends[0], ends[1], 1});
    return FAIL_INPUT(error, "'%.60s' is not A:B, for two hosts or switches of %s", word,
                      network->name.text);
}

bool network_add_links(Network *network, const char *list, Error *error) {
    if (network->forwarding)
        return FAIL_INPUT(error, "the forwarding tables know no new link; leave out --routes");
    EdgeVector edges = {0};
    Graph graph;
    char *cursor = pool_format(&network->pool, "%s", list);
    bool ok = cursor || FAIL_RUN(error, "out of memory");
    for (int e = 0; ok && e < network->graph.edge_count; e++)
        ok = VECTOR_PUSH(&edges, error, network->graph.edges[e]);
    for (char *word; ok && (word = next_word(&cursor, ","));)
        ok = read_link(network, trim(word), &edges, error);
    ok = ok && chars_print(&network->notes, error, "Added: %s.\n", list) &&
         graph_create(network->graph.vertices, edges.items, edges.count, &graph, error);
    free(edges.items);
    if (!ok)
        return false;
    graph_free(&network->graph);
    network->graph = graph;
    network->grid = (Grid){0};
    network->family = (Label){""};
    network->node_symmetric = false;
    network->cable_count = 0;
    return true;
}
